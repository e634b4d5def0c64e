/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * The loops that touch every sample or every edge. They work in integers, so that each
 * implementation gives the same bits.
 */

#include <stddef.h>

#include "lib/bus/phasor.h"
#include "lib/bus/plane.h"

/* A list of edges has this much room to spare, which the loops may read and spoil. */
#define EDGE_LIST_ROOM (BLOCK_SAMPLES + 16)
#define PICK_SLACK 4

/* What the loops stream through is aligned to this, for speed alone. */
#define CACHE_LINE 64

/* A sample matches if the channels in `mask` have these levels. */
struct pattern {
	uint16_t mask, levels;
};

/* A cosine and a sine through a block. Sample n is at [n % 8][n / 8], as a plane's bytes lie. */
struct wave {
	_Alignas(CACHE_LINE) int8_t cosine[8][BLOCK_SAMPLES / 8];
	int8_t sine[8][BLOCK_SAMPLES / 8];
};

struct edge_list {
	unsigned count;
	uint16_t word_starts[BLOCK_WORDS]; /* How many edges come before each word of the plane. */
	uint16_t positions[EDGE_LIST_ROOM];
};

/* How to round edges to clocks. The pairs are for the even and the odd edges of a list. */
struct rounding {
	uint16_t rate;	       /* Time for each sample. */
	int32_t origin[2];     /* The time of an edge at position 0. */
	int16_t max_residual;  /* A time. */
	int16_t previous;      /* The clock of the edge before the list. */
	int16_t shortest[2];   /* Clocks since the edge before. */
	int16_t usual_most[2]; /* The same. */
};

/* How to read the bus cycles that end at each fall of a clock, in samples of two bytes. */
#define SHORTEST_CYCLE_SAMPLES 5
#define CYCLE_LENGTHS 16
struct cycle_rule {
	/* These are read one sample before the fall, and the rest two before. */
	uint16_t late_channels;
	int16_t previous; /* The position of the fall before the list. */
	/* Clock periods by length, from the shortest. 0 is illegal, as the last is. */
	uint8_t periods[CYCLE_LENGTHS];
};

struct scanner {
	/* Gives each channel the majority of its three nearest samples; reads one past each end. */
	void (*despike)(const uint8_t *samples, size_t words, uint8_t *clean);
	/* Make a word of bits from each 64 samples, of one byte or of two. */
	void (*match8)(const uint8_t *samples, size_t words, struct pattern pattern,
		       uint64_t *bits);
	void (*match16)(const uint8_t *samples, size_t words, struct pattern pattern,
			uint64_t *bits);
	/* Sums the wave at each edge. */
	struct phasor (*correlate)(const struct plane *edges, const struct wave *wave);
	void (*list)(const struct plane *edges, struct edge_list *list);
	/*
	 * Gathers a block's values at its edges, of which no two are neighbours, and counts them.
	 * Spoils PICK_SLACK more.
	 */
	unsigned (*pick)(const struct plane *edges, const uint16_t *values, uint16_t *picked);
	/* Gives each edge its clock. Returns whether they are all within every limit. */
	bool (*round)(const struct edge_list *list, const struct rounding *rounding,
		      int16_t *clocks);
	/* Gives each cycle its channels and its periods. Returns whether all are legal. */
	bool (*read_cycles)(const uint8_t *block, const struct edge_list *falls,
			    const struct cycle_rule *rule, uint16_t *lines, int16_t *periods);
	/* Weighs even and odd values apart. Reads as far past the end as a list has room. */
	int32_t (*sum)(const int16_t *values, unsigned count, const int16_t weights[2]);
};

extern const struct scanner scanner_portable;

/* NULL if this processor has no AVX2. */
const struct scanner *scanner_avx2(void);

static inline const struct scanner *scanner_fastest(void)
{
	const struct scanner *vector = scanner_avx2();

	return vector ? vector : &scanner_portable;
}

/* Matches up to a block of two-byte samples, read in whole words. The other bits are 0. */
static inline void scan_wide_block(const struct scanner *scanner, const uint16_t *samples,
				   unsigned count, struct pattern pattern,
				   uint64_t bits[BLOCK_WORDS])
{
	unsigned words = (count + WORD_SAMPLES - 1) / WORD_SAMPLES;

	scanner->match16((const uint8_t *)samples, words, pattern, bits);
	if (count % WORD_SAMPLES)
		bits[words - 1] &= (UINT64_C(1) << count % WORD_SAMPLES) - 1;
	for (; words < BLOCK_WORDS; words++)
		bits[words] = 0;
}
