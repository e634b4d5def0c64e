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

/* Unrolled, these loops keep their words in registers. */
#define FOR_EACH_WORD(word) \
	_Pragma("GCC unroll 8") for (unsigned(word) = 0; (word) < BLOCK_WORDS; (word)++)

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

static inline void plane_clear(struct plane *plane, unsigned position)
{
	plane->words[position / WORD_SAMPLES] &= ~(UINT64_C(1) << position % WORD_SAMPLES);
}

/* The position of the lowest of `bits`, which are some of a plane's `word`. */
static inline unsigned plane_position(unsigned word, uint64_t bits)
{
	return word * WORD_SAMPLES + (unsigned)__builtin_ctzll(bits);
}

static inline int count_bits(uint64_t bits)
{
	/* The builtin is a slow call unless the whole program is built for a newer processor. */
	bits -= bits >> 1 & 0x5555555555555555;
	bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
	return (int)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

static inline bool plane_is_empty(const struct plane *plane)
{
	uint64_t any = 0;

	FOR_EACH_WORD (word)
		any |= plane->words[word];
	return any == 0;
}

struct plane_cursor {
	const struct plane *plane;
	unsigned word;
	uint64_t bits;
};

static inline struct plane_cursor plane_start(const struct plane *plane)
{
	/* Most planes are empty, and that is quicker to see in one go. */
	return (struct plane_cursor){ plane, plane_is_empty(plane) ? BLOCK_WORDS : 0,
				      plane->words[0] };
}

/* Returns BLOCK_SAMPLES after the last bit. */
static inline unsigned plane_next(struct plane_cursor *cursor)
{
	unsigned position;

	while (!cursor->bits) {
		if (++cursor->word >= BLOCK_WORDS)
			return BLOCK_SAMPLES;
		cursor->bits = cursor->plane->words[cursor->word];
	}
	position = plane_position(cursor->word, cursor->bits);
	cursor->bits &= cursor->bits - 1;
	return position;
}

/* Visits a plane's bits in order. `break` does not work in it. */
#define FOR_EACH_BIT(position, plane)                                                     \
	for (struct plane_cursor cursor = plane_start(plane); cursor.word < BLOCK_WORDS;) \
		for (unsigned(position); ((position) = plane_next(&cursor)) < BLOCK_SAMPLES;)

/* The position of the last bit before `end`, or -1. */
static inline int plane_find_last(const struct plane *plane, unsigned end)
{
	for (unsigned word = (end + WORD_SAMPLES - 1) / WORD_SAMPLES; word-- > 0;) {
		uint64_t bits = plane->words[word];

		if (word == end / WORD_SAMPLES)
			bits &= (UINT64_C(1) << end % WORD_SAMPLES) - 1;
		if (bits)
			return (int)((word + 1) * WORD_SAMPLES) - 1 - __builtin_clzll(bits);
	}
	return -1;
}

/* Finds the samples at which a trace turns to 1. */
static inline void trace_find_starts(const struct trace *trace, struct plane *restrict starts)
{
	FOR_EACH_WORD (word)
		starts->words[word] = trace_word(trace, word) & ~trace_earlier(trace, word, 1);
}
