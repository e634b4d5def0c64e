/* SPDX-License-Identifier: MIT */
#pragma once

/* A One ROM Fire with its USB plugin: a 27C400 in an Amiga, or a 27128 in a BBC Micro. */

#include "tests/devices/station.h"
#include "tests/devices/usb.h"

/* The header pad that is wired to the console's reset line. */
#define ONE_ROM_RESET_GPIO 38

void one_rom_plug(struct usb_host *host, const char *port, struct station *station);
