/* SPDX-License-Identifier: MIT */
#pragma once

/* A program that runs on a virtual console of its own, under a profiler, while a script is played.
 */

#include "kinds/programs/measure/player.h"
#include "lib/profile/profiler.h"

struct model_play {
	/* The caller sets the console, and the player up to its tape. */
	struct console *console;
	struct player player;
	struct profiler *profiler;
};

/* It adds to `config` where the program was loaded. The play must stay where it is. */
bool model_play_start(struct model_play *play, const struct program_files *program,
		      struct profiler_config config, struct error *err);
void model_play_frame(struct model_play *play);
/* Frees the console and the profiler. */
void model_play_clear(struct model_play *play);
