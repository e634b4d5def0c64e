/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * The loop of a plain sweep as machine code, which sends what its script would in a fraction of the
 * time. The script stays, for crashes and for passing over cases (docs/internals/harness.md).
 */

#include "kinds/routines/builder/script.h"
#include "lib/job/plan.h"

struct sweep_loop {
	GArray *pass;	/* Restores RAM, and then ends with the timed launch. */
	GArray *report; /* Sends the outputs. */
	unsigned passes;
	size_t axis_count;
	uint8_t axes[PLAN_MAX_AXES * AXIS_SIZE];
};

/* Where things ended up. */
struct sweep_loop_places {
	uint32_t code; /* Even. */
	uint32_t shared;
	uint32_t workspace;
	uint32_t tables[PLAN_MAX_AXES]; /* Zero for an axis that only counts. */
	uint32_t next_op;		/* Follows the script's loop. */
};

/* The code is entered here, after the address of the code that it times. */
static inline uint32_t sweep_loop_entry(const struct target *target,
					const struct sweep_loop_places *places)
{
	return places->code + target->cpu->address_size;
}

/* What all the loops of a ROM share, wherever it lies. It may be empty. */
GByteArray *sweep_loop_shared(const struct target *target);

/* Its size does not depend on the places. Returns NULL if a pass moves too many bytes. */
GByteArray *sweep_loop_compile(const struct sweep_loop *loop, const struct target *target,
			       const struct sweep_loop_places *places);
