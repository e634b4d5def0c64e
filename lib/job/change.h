/* SPDX-License-Identifier: MIT */
#pragma once

/* A step in a series. */

#include "lib/job/scene_figures.h"

/* Which figure of cycles or elapsed. A verdict, a size and an older release's change have none. */
enum statistic {
	STATISTIC_NONE,
	STATISTIC_MEAN,
	STATISTIC_WORST_PASS,
	STATISTIC_WORST_FRAME,
	STATISTIC_BEST_PASS,
	STATISTIC_LAG_FRAMES, /* Only in gates. In a change, it is a measure of its own. */
};
CHOICE(statistic, NULL, "mean", "worst_pass", "worst_frame", "best_pass", "lag_frames")

/* `before` and `after` are figures, or the words of verdicts. */
#define CHANGE_STEP_FIELDS(FIELD)                                                              \
	FIELD(JSON, before)                                                                    \
	FIELD(JSON, after)                                                                     \
	FIELD(POINTER(sweep_input), input, .is_optional = true) /* That those two are from. */ \
	FIELD(ID, inputs_changed, .is_optional = true)                                         \
	FIELD(LOCAL(enum statistic), statistic)                                                \
	FIELD(LOCAL(bool), has_grown)                                                          \
	FIELD(LOCAL(bool), is_noisy)
RECORD(change_step, CHANGE_STEP_FIELDS)

/* Any statistic but the mean follows the measure's name, as in "elapsed_worst_frame". */
#define MEASURE_STEP_FIELDS(FIELD) \
	FIELD(TEXT, measure)       \
	FIELD(RECORD(change_step), step)
ENTRY_RECORD(measure_step, MEASURE_STEP_FIELDS)

/* A part of the rig, with its values before and after. */
#define RIG_VALUE_FIELDS(FIELD) FIELD(JSON, json)
VALUE_RECORD(rig_value, RIG_VALUE_FIELDS)

#define RIG_CHANGE_FIELDS(FIELD) \
	FIELD(TEXT, part)        \
	FIELD(LIST(rig_value), values)
ENTRY_RECORD(rig_change, RIG_CHANGE_FIELDS)

/* What the client adds for its sheets. */
#define CHANGE_WORDS (1U << 31)
/* What is worked out from the two results. */
#define CHANGE_BLAME (1U << 30)

/* Its origin is the first job at the new level. */
#define CHANGE_FIELDS(FIELD)                                                                  \
	FIELD(ID, id, .column = "change")                                                     \
	ORIGIN_FIELDS(FIELD)                                                                  \
	IDENTITY_FIELDS(FIELD)                                                                \
	FIELD(ID, series)                                                                     \
	FIELD(TEXT, variant)                                                                  \
	FIELD(TEXT, case_name, .name = "case")                                                \
	FIELD(TEXT, measure)                                                                  \
	FIELD(CHOICE(statistic), statistic)                                                   \
	FIELD(JSON, before, .column = "before_json")                                          \
	FIELD(JSON, after, .column = "after_json")                                            \
	FIELD(POINTER(sweep_input), input)                                                    \
	FIELD(ID, inputs_changed)                                                             \
	FIELD(LIST(measure_step), also) /* The other measures that stepped with it. */        \
	FIELD(FLAG, exact)                                                                    \
	FIELD(FLAG, worse)                                                                    \
	FIELD(TEXT, cause) /* code, inputs, rom or rig */                                     \
	FIELD(FLAG, code_changed)                                                             \
	FIELD(FLAG, case_changed)                                                             \
	FIELD(FLAG, rom_changed)                                                              \
	FIELD(LIST(rig_change), rig_changes)                                                  \
	/* Those of a scene that made it. */                                                  \
	FIELD(LIST(routine_step), routines, .parts = CHANGE_BLAME, .is_optional = true)       \
	/* The game went another way than one that was right, so less time is no gain. */     \
	FIELD(FLAG, different_play, .parts = CHANGE_BLAME, .is_optional = true)               \
	FIELD(ID, previous_job)                                                               \
	FIELD(TEXT, previous_commit)                                                          \
	FIELD(ID, found_job)                                                                  \
	FIELD(TEXT, found)                                                                    \
	FIELD(TEXT, step_words, .name = "change", .parts = CHANGE_WORDS, .is_optional = true) \
	FIELD(TEXT, why, .parts = CHANGE_WORDS, .is_optional = true)                          \
	FIELD(TEXT, date, .parts = CHANGE_WORDS, .is_optional = true)
RECORD(change, CHANGE_FIELDS)
