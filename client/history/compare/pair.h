/* SPDX-License-Identifier: MIT */
#pragma once

/* Judges one input of a series, in two sets of results. */

#include "client/history/compare/yardstick.h"

/* In rising order of interest. */
enum standing {
	STANDING_SAME,
	STANDING_GONE,
	STANDING_NEW,
	STANDING_BETTER,
	STANDING_DIFFERENT, /* It takes less, but in a game that goes another way. */
	STANDING_WORSE,
	STANDING_UNMEASURED, /* It should have been compared, and could not be. */
	STANDING_REGRESSED,  /* Worse by more than the gate allows. */
	STANDING_COUNT,
};
CHOICE(standing, "same", "gone", "new", "better", "different play", "worse", "not measured",
       "regressed")

struct pair {
	const struct input_result *old, *new; /* One may be NULL. */
	enum standing standing;
	struct yardstick decider; /* If both are there and they differ. */
	double growth;		  /* Of that, as a fraction; infinite for a verdict. */
	const char *reason;	  /* Why it is not measured. */
};

/* What is needed to judge each input of one series. It borrows the first three. */
struct series_judge {
	const struct gate *gate;
	const struct compared_series *old, *new;
	double noise[YARDSTICK_COUNT]; /* NAN until a figure differs, as few do. */
	bool plays_differently;
};

struct series_judge series_judge_new(const struct gate *gate, const struct compared_series *old,
				     const struct compared_series *new);
struct pair pair_judge(struct series_judge *judge, const struct input_result *old,
		       const struct input_result *new);

/* Orders pairs, the most interesting first. */
int pair_compare(const struct pair *one, const struct pair *other);

static inline bool pair_has_step(const struct pair *pair)
{
	return pair->standing >= STANDING_BETTER && pair->standing != STANDING_UNMEASURED;
}
