/* SPDX-License-Identifier: MIT */
#pragma once

/* What was spent in each routine. All in cycles, without stalls or interrupts, unless named. */

#include <glib.h>

#include "lib/trace/calls.h"

struct routine {
	uint32_t address; /* Or NO_ROUTINE. */
	bool is_handler;
	/* These take in calls that were cut off, and count a recursive routine's time once. */
	uint64_t inclusive, exclusive, inclusive_stalls;
	/* These are of whole calls. */
	uint64_t calls, least, call_cycles;
	struct call worst;
};

static inline double routine_mean(const struct routine *routine)
{
	return (double)routine->call_cycles / (double)routine->calls;
}

struct routines *routines_new(void);
void routines_free(struct routines *routines); /* Accepts NULL. */

void routines_add(struct routines *routines, const struct call *call);

/* A new GArray of struct routine, with the most inclusive cycles first. */
GArray *routines_list(const struct routines *routines);
