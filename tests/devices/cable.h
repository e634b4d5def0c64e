/* SPDX-License-Identifier: MIT */
#pragma once

/* An FT232R serial cable to an Amiga with its OS alive, which FS-UAE plays. */

#include "tests/devices/station.h"
#include "tests/devices/usb.h"

void cable_plug(struct usb_host *host, const char *port, struct station *station);
