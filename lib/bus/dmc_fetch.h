/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * How a 2A03's DMC shows when it fetches a sample: it halts a read, repeats it once or twice, reads
 * the cartridge, and lets the read go on. A few sequences of instructions look the same.
 */

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/speed.h"

/* Bits of a cycle's lines, or 0 for what is not wired. */
struct dmc_masks {
	uint16_t rw, romsel, a13, a14;
	uint16_t address;    /* Those, and the other address lines. */
	uint16_t everything; /* Those, and the data. */
};

/* A device may answer each read differently. */
SPECIALISED bool dmc_repeats(const struct dmc_masks *masks, uint16_t lines, uint16_t earlier)
{
	bool is_device =
		((uint16_t)(lines & masks->romsel) != 0) &
		(((uint16_t)(lines & masks->a13) == 0) ^ ((uint16_t)(lines & masks->a14) == 0));
	uint16_t changes = lines ^ earlier;

	return ((uint16_t)(changes & masks->everything) == 0) |
	       (is_device & ((uint16_t)(changes & masks->address) == 0));
}

/* Whether a cycle is the read that goes on. It looks at the three before it. */
SPECIALISED bool dmc_ends_fetch(const struct dmc_masks *masks, const uint16_t *lines)
{
	return dmc_repeats(masks, lines[0], lines[-2]) & dmc_repeats(masks, lines[0], lines[-3]) &
	       ((uint16_t)(lines[0] & lines[-1] & masks->rw) == masks->rw) &
	       ((uint16_t)(lines[-1] & masks->romsel) == 0);
}

/* The same for any of SAMPLE_LANES cycles, in a few vector instructions. */
SPECIALISED bool dmc_has_fetch(const struct dmc_masks *masks, const uint16_t *lines)
{
	uint16_t found = 0;

	for (int i = 0; i < SAMPLE_LANES; i++)
		found |= dmc_ends_fetch(masks, lines + i);
	return found;
}
