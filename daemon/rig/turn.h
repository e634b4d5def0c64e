/* SPDX-License-Identifier: MIT */
#pragma once

/* A capture fills half of a USB 2 bus, so the benches on one bus take turns. */

#include "lib/base/error.h"

/*
 * Waits for the bus of `port`, calling `on_wait` (which may be NULL) every second. Returns a
 * descriptor, or -1. The turn ends when that is closed, or its process dies.
 */
int turn_take(const char *state_dir, const char *port, void (*on_wait)(void *context),
	      void *context, struct error *err);
