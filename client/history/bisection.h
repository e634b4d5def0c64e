/* SPDX-License-Identifier: MIT */
#pragma once

/* Chooses which commit to try next, among those that lead from a good one to a bad one. */

#include "lib/base/error.h"

enum finding {
	FINDING_GOOD,
	FINDING_BAD,
	FINDING_SKIPPED,
};

/* Both are full hashes in the checkout that holds `folder`. */
struct bisection *bisection_new(const char *folder, const char *good, const char *bad,
				struct error *err);
void bisection_free(struct bisection *bisection); /* Accepts NULL. */

/* NULL when there is none left to try. It lasts until the next bisection_mark(). */
const char *bisection_next(const struct bisection *bisection);
bool bisection_mark(struct bisection *bisection, const char *commit, enum finding finding,
		    struct error *err);

/* Those that may be the first bad one, newest first. Ends with NULL. */
char **bisection_suspects(const struct bisection *bisection);
