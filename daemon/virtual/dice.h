/* SPDX-License-Identifier: MIT */
#pragma once

/* Seeded chance (SplitMix64). GRand is too slow for a console's start-up and for its bus cycles. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct dice {
	uint64_t state;
};

static inline uint64_t dice_roll(struct dice *dice)
{
	uint64_t bits = dice->state += 0x9e3779b97f4a7c15U;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
	return bits ^ bits >> 31;
}

static inline unsigned dice_below(struct dice *dice, unsigned limit)
{
	return (unsigned)((dice_roll(dice) >> 32) * limit >> 32);
}

static inline bool dice_one_in(struct dice *dice, unsigned chances)
{
	return dice_below(dice, chances) == 0;
}

/* Even between 0 and 1, and never 1. */
static inline double dice_fraction(struct dice *dice)
{
	return (double)(dice_roll(dice) >> 11) * 0x1p-53;
}

/* Decoders break at the corners, so each end of the range gets a quarter of the draws. */
static inline double dice_range(struct dice *dice, double low, double high)
{
	double share = 2 * dice_fraction(dice) - 0.5;

	return low + (high - low) * CLAMP(share, 0, 1);
}

/* `size` is a multiple of 8. */
static inline void dice_fill(struct dice *dice, uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
		uint64_t bits = dice_roll(dice);

		memcpy(bytes + i, &bits, sizeof(bits));
	}
}
