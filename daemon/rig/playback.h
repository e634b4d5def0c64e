/* SPDX-License-Identifier: MIT */
#pragma once

/* Gives one run of a kept capture back, as the replies of docs/protocol.md. Calls block. */

#include "lib/protocol/message.h"

/* `run` counts from 1; 0 is the last that has samples. */
struct playback *playback_open(const char *state_dir, int64_t job, unsigned attempt, unsigned run,
			       struct error *err);
void playback_close(struct playback *playback); /* Accepts NULL. */

/* The content of the `capture` reply. */
json_t *playback_describe(const struct playback *playback);

/* Gives the next reply, or NULL after the last. Each call does little work. */
bool playback_next(struct playback *playback, struct message **reply, struct error *err);
