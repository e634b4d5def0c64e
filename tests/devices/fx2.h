/* SPDX-License-Identifier: MIT */
#pragma once

/* A Cypress FX2 board, which becomes a logic analyzer once it is given the fx2lafw firmware. */

#include "tests/devices/station.h"
#include "tests/devices/usb.h"

struct fx2_board {
	uint16_t vendor, product;
	const char *firmware; /* NAME in fx2lafw-NAME.fw, which holds the two below as well. */
	const char *serial;
	unsigned channel_count;
};

extern const struct fx2_board fx2_saleae_clone, fx2_bare_board, fx2_sigrok_8, fx2_sigrok_16;

void fx2_plug(struct usb_host *host, const char *port, const struct fx2_board *board,
	      struct station *station);
