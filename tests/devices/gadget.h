/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Devices that busrig has no driver for, and works through a `command`: a ROM emulator with a reset
 * output, and a single relay. The command is `lab --operate SOCKET VERB [FILE]`.
 */

#include "tests/devices/station.h"

void gadget_add_loader(const char *socket_path, struct station *station);
void gadget_add_relay(const char *socket_path, struct station *station, enum station_line line);

/* The command's side. Returns what to print, or NULL if the gadget refused. */
char *gadget_operate(const char *socket_path, char **words, struct error *err);
