/* SPDX-License-Identifier: MIT */
#pragma once

/* The words and cells that every table of results shares. */

#include "client/output/table.h"
#include "lib/job/job.h"
#include "lib/job/scene_figures.h"

/* "44", "10..24", or TEXT_UNKNOWN. */
struct short_text figure_range_text(struct figure figure);
/* "44" if every pass took that, and otherwise the mean with one decimal: "45.0". */
struct short_text figure_mean_text(struct figure figure);
/* The range of a result's cycles, after a ~ when its passes were not checked against each other. */
struct short_text result_cycles_text(const struct result *result);
/* Likewise, the mean of its elapsed. */
struct short_text result_elapsed_text(const struct result *result);

/* "ok", "broken" for a declared failure, and capitals for what fails the run: "WRONG". */
struct short_text result_verdict_text(const struct result *result);
enum table_tone result_tone(const struct result *result);

/* "a=127, x=3", or nothing for NULL. The caller frees it. */
char *input_text(const struct sweep_input *input);

/* Code, RAM and zero-page bytes. A column in which nothing is known is left out. */
#define SIZE_COLUMNS ">bytes", ">RAM", ">ZP"

/* "10 -> 12 (+2)". The caller frees it. */
char *step_text(double before, double after);

/* "MoveObjects +808, Draw -96". Likewise. */
char *routine_steps_text(struct routine_step_list steps);

/* The word or the number that a JSON text holds, or NULL. The caller frees it. */
char *value_text(const char *json);
