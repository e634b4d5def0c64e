/* SPDX-License-Identifier: MIT */
#pragma once

/* What changes and gates read in the `details` of a scene's result. */

#include "lib/job/result.h"

/* Its own busy clocks in a mean pass. */
#define ROUTINE_LOAD_FIELDS(FIELD) \
	FIELD(TEXT, name)          \
	FIELD(NUMBER, clocks)
ENTRY_RECORD(routine_load, ROUTINE_LOAD_FIELDS)

#define SCENE_FIGURES_FIELDS(FIELD)                                                    \
	FIELD(BYTES, states, .is_optional = true) /* See scene_plays_differently(). */ \
	FIELD(NUMBER, lag_frames)                                                      \
	FIELD(LIST(routine_load), routines) /* The costliest first. */
RECORD(scene_figures, SCENE_FIGURES_FIELDS)

#define ROUTINE_STEP_FIELDS(FIELD) \
	FIELD(TEXT, name)          \
	FIELD(NUMBER, before)      \
	FIELD(NUMBER, after)
RECORD(routine_step, ROUTINE_STEP_FIELDS)

/*
 * By how much two builds that do the same work can differ in a mean pass, or in their worst.
 * `chance_clocks` is what the phase of the stalls can do to the mean time.
 */
double scene_noise(double chance_clocks, bool is_of_cycles, bool is_of_mean);

#define SCENE_STATE_BYTES 3

/*
 * Whether two stored runs are known to have gone through other states, each given as a hash and not
 * repeated. One that lags less starts and ends further on in the game, so most of each need only
 * overlap.
 */
bool scene_plays_differently(struct byte_range one, struct byte_range other);

/* Every routine of either list, with those that moved most first. */
struct routine_step_list routine_steps_between(struct arena *arena, struct routine_load_list old,
					       struct routine_load_list new);

/* What lies behind a step between two results. It is empty unless both are of scenes. */
struct scene_blame {
	struct routine_step_list routines; /* The few that made most of it, if any did. */
	bool plays_differently;
};

struct scene_blame scene_blame_between(struct arena *arena, const char *old_details,
				       const char *new_details);
