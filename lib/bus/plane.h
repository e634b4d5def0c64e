/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Samples are decoded a block at a time, as planes: one bit for each sample, the earliest lowest.
 * Blocks start at fixed places in the capture, which is why its cuts cannot change the marks.
 */

#include <stdbool.h>
#include <stdint.h>

enum {
	WORD_SAMPLES = 64,
	BLOCK_WORDS = 16,
	BLOCK_SAMPLES = BLOCK_WORDS * WORD_SAMPLES,
};

struct plane {
	uint64_t words[BLOCK_WORDS];
};

/* A line's level through a block. The first word is the end of the block before. */
struct trace {
	uint64_t words[1 + BLOCK_WORDS];
};

static inline uint64_t trace_word(const struct trace *trace, unsigned word)
{
	return trace->words[1 + word];
}

/* For each sample of a word, the level 1 to 63 samples earlier. */
static inline uint64_t trace_earlier(const struct trace *trace, unsigned word, unsigned samples)
{
	return trace->words[1 + word] << samples | trace->words[word] >> (WORD_SAMPLES - samples);
}

static inline void plane_set(struct plane *plane, unsigned position)
{
	plane->words[position / WORD_SAMPLES] |= UINT64_C(1) << position % WORD_SAMPLES;
}

/* The position of the lowest of `bits`, which are some of a plane's `word`. */
static inline unsigned plane_position(unsigned word, uint64_t bits)
{
	return word * WORD_SAMPLES + (unsigned)__builtin_ctzll(bits);
}

static inline int count_bits(uint64_t bits)
{
	return __builtin_popcountll(bits);
}

static inline bool plane_is_empty(const struct plane *plane)
{
	uint64_t any = 0;

	for (unsigned word = 0; word < BLOCK_WORDS; word++)
		any |= plane->words[word];
	return any == 0;
}

/* Finds the samples at which a trace turns to 1. */
static inline void trace_find_starts(const struct trace *trace, struct plane *restrict starts)
{
	for (unsigned word = 0; word < BLOCK_WORDS; word++)
		starts->words[word] = trace_word(trace, word) & ~trace_earlier(trace, word, 1);
}
