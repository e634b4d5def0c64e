/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * What one build gave in one scene. A pass of its result is a frame with the lag frames before it,
 * so that work which overruns a frame counts as more, and not as two half-empty frames.
 */

#include "lib/base/error.h"
#include "lib/job/scene_figures.h"
#include "lib/profile/profile.h"

#define FRAME_SPAN_FIELDS(FIELD) \
	FIELD(INTEGER, first)    \
	FIELD(INTEGER, last)
RECORD(frame_span, FRAME_SPAN_FIELDS)

/* Over the part of the game that every build which agrees got through. Clocks are for a turn. */
#define SHARED_PLAY_FIELDS(FIELD)                                        \
	FIELD(INTEGER, turns)                                            \
	FIELD(RECORD(frame_span), frames)                                \
	FIELD(NUMBER, cycles)                                            \
	FIELD(NUMBER, elapsed)                                           \
	FIELD(NUMBER, worst_cycles)                                      \
	FIELD(NUMBER, worst_elapsed)                                     \
	FIELD(NUMBER, lag_frames)                                        \
	/* Of the means, as when the part ends in the middle of work. */ \
	FIELD(NUMBER, error)                                             \
	FIELD(LIST(routine_load), routines)
RECORD(shared_play, SHARED_PLAY_FIELDS)

/* The first turn after which it was unlike the reference, and the frame of that in each. */
#define PARTING_FIELDS(FIELD) \
	FIELD(INTEGER, turn)  \
	FIELD(INTEGER, frame) \
	FIELD(INTEGER, reference_frame)
RECORD(parting, PARTING_FIELDS)

#define SCENE_DETAILS_FIELDS(FIELD)                                                 \
	FIELD(RECORD(figure), frame_cycles)                                         \
	FIELD(RECORD(figure), frame_elapsed)                                        \
	FIELD(POINTER(frame_span), worst_pass)                                      \
	FIELD(NUMBER, frame_clocks) /* Their mean. A program may set it. */         \
	FIELD(FLAG, is_same_declared, .name = "same_declared", .is_optional = true) \
	FIELD(NUMBER, chance_clocks)                                                \
	SCENE_FIGURES_FIELDS(FIELD)                                                 \
	FIELD(POINTER(variant_check), check, .is_optional = true)                   \
	FIELD(POINTER(parting), parting, .is_optional = true)                       \
	FIELD(POINTER(shared_play), shared, .is_optional = true)
RECORD(scene_details, SCENE_DETAILS_FIELDS)

/* The job's `report`. */
#define SCENE_PICTURE_FIELDS(FIELD)                        \
	FIELD(INTEGER, result) /* Its place among them. */ \
	FIELD(INTEGER, frame)                              \
	FIELD(BYTES, png)
RECORD(scene_picture, SCENE_PICTURE_FIELDS)

/* As a result's `profile`, and back. A result with none gives NULL, as does a damaged one. */
const char *scene_profile_pack(struct arena *arena, const struct program_profile *profile);
struct program_profile *scene_profile_of(struct arena *arena, const struct result *result);

/* Each routine's own busy clocks, with every frame's times its weight. The costliest is first. */
struct routine_load_list profile_weigh_routines(struct arena *arena,
						const struct program_profile *profile,
						const double *weights);

static inline bool frame_lags(const struct frame_cost *frame)
{
	return frame->lag && frame->lag->is_set;
}
