/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * The Mega EverDrive X7 and the original EverDrive N8. The menu program on the console serves the
 * host through an FT245R, so a running ROM answers nothing and only a reset brings the menu back.
 */

#include "tests/devices/station.h"
#include "tests/devices/usb.h"

/* The station's machine decides which of the two it is. */
void ftdi_cart_plug(struct usb_host *host, const char *port, struct station *station);
