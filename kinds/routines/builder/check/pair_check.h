/* SPDX-License-Identifier: MIT */
#pragma once

/* Runs two variants on the same inputs, and gathers where they end alike and where they do not. */

#include "kinds/routines/builder/check/watched_run.h"

/* A variant in a case, linked in a ROM of its own. */
struct entrant {
	struct sources *sources;
	const struct test_case *test_case;
	struct image *image;
	struct linked_variant *linked;
};

/* What is compared besides places. */
enum aspect {
	ASPECT_EXIT,
	ASPECT_WRITES,
	ASPECT_CALLS,
	ASPECT_RESULT, /* Of C. */
	ASPECT_FLAGS,  /* Only those that `same` names. */
	ASPECTS,
};

struct aspect_difference {
	uint32_t trial;
	const char *inputs, *words; /* NULL if there was none. */
};

/* Of the trials with one degree of trust. */
struct trial_tally {
	uint32_t compared;
	struct aspect_difference first[ASPECTS];
	bool has_named_exit, has_writes, has_calls, has_result, flags_differ, starts_blitter;
};

/* How the open inputs change the cycles that both take. */
struct trial_times {
	bool is_wanted, varies;
	uint32_t input; /* The case's own that `as_timed` is of. */
	double as_timed[2];
	struct text_list causes;
	double count, sum, squares; /* Of what side 1 loses to side 0. */
};

struct pair_check {
	struct arena *arena; /* Of the latest pair. */
	struct watched_run *runs[2];
	const struct entrant *entrants[2];
	const struct case_script *case_script; /* Of side 0. */
	struct places *places;
	struct input_values values, found;
	struct boundaries boundaries;
	uint32_t input; /* Of the case's own. */

	/* As each variant has them. If there are any, nothing else is compared but the exit. */
	struct location *same[2];
	size_t same_count;

	GPtrArray *outputs; /* Every place that either wrote. */
	struct trial_tally tallies[TRUSTS];
	struct trial_times times;
	uint32_t trials, skipped_inputs;
	bool has_open_inputs;
	const char *obstacle; /* Why nothing can be said, or NULL. */

	uint64_t instructions, most_instructions; /* So far; for one run. */
	uint64_t boundary_instructions;		  /* Counted apart from those. */
	unsigned searches_left, long_runs_left;
	const char *inputs_text; /* Of this trial, once it has been wanted. */
};

struct pair_check *pair_check_new(struct arena *arena, const struct target *target);
void pair_check_run(struct pair_check *check, struct plan *plan, const struct entrant *against,
		    const struct entrant *entrant);

/* Runs both on the present values. */
void pair_check_run_both(struct pair_check *check, uint64_t most_instructions);

/* trial_time.c: notes the cycles of the latest trial. It may run both again. */
void trial_time_add(struct pair_check *check);
/* NULL if the open inputs changed no time. */
struct open_time *trial_time_report(struct arena *arena, const struct pair_check *check);

/* trial_outcome.c: adds what both variants have just done to the tallies. */
void trial_compare(struct pair_check *check);
enum trust trial_trust(const struct pair_check *check);

/* check_report.c: the outcome, in `arena`. */
struct variant_check check_report(struct arena *arena, const struct pair_check *check);

/* place_names.c. Texts are in the check's arena. */

/* `size` bytes from a place, or the low ones of a register, as `same` and `set` take them. */
const char *place_name(const struct pair_check *check, const struct place *place, uint32_t size);
/* "d0=$12, c=1": the inputs of this trial that are not as usual. `also` may be NULL. */
const char *trial_inputs_text(struct pair_check *check, struct place *also);
