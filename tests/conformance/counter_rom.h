/* SPDX-License-Identifier: MIT */
#pragma once

#include "lib/machine/machine.h"

/*
 * A ROM that marks four bytes for ever: its tag, and a count from zero, high bytes first. A late
 * start, a lost sample and another ROM all show in that stream.
 */
GBytes *counter_rom_new(const struct machine *machine, uint16_t tag);
