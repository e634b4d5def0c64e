/* SPDX-License-Identifier: MIT */
#pragma once

#include "tests/devices/usb.h"

/* Somebody else's device, with the ID and serial number of ours. Opening it is a violation. */
void bystander_plug(struct usb_host *host, const char *port);
