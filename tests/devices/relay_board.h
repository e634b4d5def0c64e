/* SPDX-License-Identifier: MIT */
#pragma once

/* A board of eight relays, each of which may work a console's reset button or cut its power. */

#include "tests/devices/station.h"
#include "tests/devices/usb.h"

struct relay_board *relay_board_plug_hid(struct usb_host *host, const char *port);
struct relay_board *relay_board_plug_ftdi(struct usb_host *host, const char *port);

/* Takes the next free relay, and returns its channel. Energising a free one is a violation. */
unsigned relay_board_wire(struct relay_board *board, struct station *station,
			  enum station_line line);
