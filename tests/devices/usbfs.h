/* SPDX-License-Identifier: MIT */
#pragma once

/* The kernel's side of one node under /dev/bus/usb, from a device's arrival until it leaves. */

#include "tests/devices/usb.h"

struct usbfs {
	struct usb_device *device;
	struct usb_identity identity;
	char path[32];
	int gate_fd;
	bool is_gate_open;
	bool is_gone;
	unsigned handle_count;
	bool has_kernel_driver[USB_MAX_INTERFACES];
	void *claimants[USB_MAX_INTERFACES];
	GQueue reads;	 /* Bulk transfers that wait for the model. */
	GQueue idle;	 /* Interrupt transfers, for which no model has anything. */
	GQueue finished; /* Transfers that wait to be reaped. */
};

/* Creates the node. Handles may outlast the device, so it lives as long as the lab. */
struct usbfs *usbfs_new(struct usb_device *device, const char *path);
void usbfs_disconnect(struct usbfs *node);

/* Transfers, in urb.c. The three ioctls return 0 or a negative errno. */
int urb_submit(struct usbfs *node, UMockdevIoctlClient *client);
int urb_discard(struct usbfs *node, UMockdevIoctlClient *client);
int urb_reap(struct usbfs *node, UMockdevIoctlClient *client);
/* Offers the waiting reads to the model, and lets poll() see whether anything is finished. */
void urb_serve_reads(struct usbfs *node);
void urb_update_poll(struct usbfs *node);
/* Fails all that wait, or with a client only its own. */
void urb_kill(struct usbfs *node, const void *client, int status);
/* Forgets the transfers of a handle that was closed. */
void urb_forget(struct usbfs *node, const void *client);
