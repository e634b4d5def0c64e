/* SPDX-License-Identifier: MIT */
#pragma once

/* Decides which channel carries each signal: as the user says, or else by the channels' names. */

#include "lib/capture/signals.h"

/* Fills in a channel, or CHANNEL_NONE, for each signal of the request. */
bool channels_match(const struct capture_layout *layout, const struct signal_request *request,
		    int channels[WIRING_MAX_CHANNELS], struct error *err);
