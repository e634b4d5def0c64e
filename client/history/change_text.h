/* SPDX-License-Identifier: MIT */
#pragma once

/* A change (docs/reference.md) in words. Names are as they are: escape the text for where it goes.
 */

#include "client/history/compare/pair.h"
#include "client/output/text.h"
#include "lib/job/change.h"
#include "lib/protocol/night.h"

/* Worse, better, or different play, as a gate would call it. */
enum standing change_standing(const struct change *change);
/* Its first step and all that went with it, each named as in `also`. */
struct measure_step_list change_steps(struct arena *arena, const struct change *change);
/* A step's `before` or `after`, or NAN if it is no number. */
double change_figure(const char *json);
double change_percent(double before, double after);

/* The caller frees these. */

/* Tells one figure of a series from the others: "cycles_worst_pass a=5". */
char *change_figure_name(const struct measure_step *step);
/* "cycles 10 -> 12 (+2, +20%) at a=5, bytes 4 -> 6 (+2, +50%)" */
char *change_steps_text(struct measure_step_list steps, bool with_percent);
char *change_step_text(const struct change *change, bool with_percent);
/* "the code changed", or "only the rig changed: unit A -> B" */
char *change_cause_text(const struct change *change);

/* "+20%", or nothing for NAN. */
struct short_text percent_text(double percent);
/* What a group of news goes under: "Slower". */
const char *news_heading(const struct news *news);
/* "commit 1a2b3c4", "3 commits, 0f0f0f0..1a2b3c4", or nothing outside git. */
struct short_text news_range_text(const struct news *news);
/* Whether an earlier item has the same commits, whose subjects need not be listed again. */
bool news_repeats_range(const struct news *news, const struct news *first);
