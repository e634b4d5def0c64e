/* SPDX-License-Identifier: MIT */
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/speed.h"
#include "lib/bus/scan.h"

/* Samples arrive little-endian, and are taken eight bytes at a time. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static uint64_t load(const uint8_t *bytes)
{
	uint64_t value;

	memcpy(&value, bytes, sizeof(value));
	return value;
}

static void despike(const uint8_t *samples, size_t words, uint8_t *clean)
{
	for (size_t i = 0; i < words * WORD_SAMPLES; i += sizeof(uint64_t)) {
		uint64_t before = load(samples + i - 1), after = load(samples + i + 1);
		uint64_t majority = (before & after) | (load(samples + i) & (before | after));

		memcpy(clean + i, &majority, sizeof(majority));
	}
}

/* Keeps the top bit of each lane that is zero. */
static uint64_t zero_lanes(uint64_t lanes, uint64_t top_bits)
{
	return ~(((lanes & ~top_bits) + ~top_bits) | lanes) & top_bits;
}

/* `ones` has 1 in each lane. Multiplying by `gather` moves their top bits to the word's top. */
SPECIALISED void match(const uint8_t *samples, size_t words, struct pattern pattern, uint64_t *bits,
		       unsigned lanes, uint64_t ones, uint64_t gather)
{
	uint64_t mask = pattern.mask * ones, levels = pattern.levels * ones;

	for (size_t word = 0; word < words; word++) {
		uint64_t matches = 0;

#pragma GCC unroll 16
		for (unsigned i = 0; i < WORD_SAMPLES; i += lanes, samples += sizeof(uint64_t)) {
			uint64_t equal = zero_lanes((load(samples) & mask) ^ levels,
						    ones << (64 / lanes - 1));

			matches |= equal * gather >> (64 - lanes) << i;
		}
		bits[word] = matches;
	}
}

static void match8(const uint8_t *samples, size_t words, struct pattern pattern, uint64_t *bits)
{
	match(samples, words, pattern, bits, 8, 0x0101010101010101, 0x0002040810204081);
}

static void match16(const uint8_t *samples, size_t words, struct pattern pattern, uint64_t *bits)
{
	match(samples, words, pattern, bits, 4, 0x0001000100010001, 0x0000200040008001);
}

static struct phasor correlate(const struct plane *edges, const struct wave *wave)
{
	struct phasor sum = { 0 };

	for (unsigned word = 0; word < BLOCK_WORDS; word++) {
		for (uint64_t bits = edges->words[word]; bits; bits &= bits - 1) {
			unsigned position = plane_position(word, bits);

			sum.cosine += wave->cosine[position % 8][position / 8];
			sum.sine += wave->sine[position % 8][position / 8];
			sum.count++;
		}
	}
	return sum;
}

static void list_edges(const struct plane *edges, struct edge_list *list)
{
	unsigned count = 0;

	for (unsigned word = 0; word < BLOCK_WORDS; word++) {
		list->word_starts[word] = (uint16_t)count;
		for (uint64_t bits = edges->words[word]; bits; bits &= bits - 1)
			list->positions[count++] = (uint16_t)plane_position(word, bits);
	}
	list->count = count;
}

static unsigned pick_values(const struct plane *edges, const uint16_t *values, uint16_t *picked)
{
	unsigned count = 0;

	for (unsigned word = 0; word < BLOCK_WORDS; word++) {
		for (uint64_t bits = edges->words[word]; bits; bits &= bits - 1)
			picked[count++] = values[plane_position(word, bits)];
	}
	return count;
}

static bool round_edges(const struct edge_list *list, const struct rounding *rounding,
			int16_t *restrict clocks)
{
	int32_t previous = rounding->previous;
	bool unusual = false;

#pragma GCC unroll 2
	for (unsigned i = 0; i < list->count; i++) {
		int32_t time = rounding->origin[i % 2] + list->positions[i] * rounding->rate;
		int32_t clock = (time + CLOCK_ONE / 2) >> CLOCK_SHIFT;

		unusual |= abs(time - clock * CLOCK_ONE) > rounding->max_residual;
		unusual |= clock - previous < rounding->shortest[i % 2];
		unusual |= clock - previous > rounding->usual_most[i % 2];
		clocks[i] = (int16_t)clock;
		previous = clock;
	}
	return !unusual;
}

static bool read_cycles(const uint8_t *block, const struct edge_list *falls,
			const struct cycle_rule *rule, uint16_t *restrict lines,
			int16_t *restrict periods)
{
	int previous = rule->previous;
	bool illegal = false;

	for (unsigned i = 0; i < falls->count; previous = falls->positions[i++]) {
		unsigned length =
			(unsigned)(falls->positions[i] - previous - SHORTEST_CYCLE_SAMPLES);
		uint16_t last[2];

		memcpy(last, block + falls->positions[i] * sizeof(*last) - sizeof(last),
		       sizeof(last));
		lines[i] = (uint16_t)((last[0] & ~rule->late_channels) |
				      (last[1] & rule->late_channels));
		periods[i] = rule->periods[MIN(length, CYCLE_LENGTHS - 1)];
		illegal |= periods[i] == 0;
	}
	return !illegal;
}

static int32_t sum_values(const int16_t *values, unsigned count, const int16_t weights[2])
{
	int32_t even = 0, odd = 0;

	for (; count >= 2; count -= 2, values += 2) {
		even += values[0];
		odd += values[1];
	}
	return (even + (count ? values[0] : 0)) * weights[0] + odd * weights[1];
}

const struct scanner scanner_portable = {
	.despike = despike,
	.match8 = match8,
	.match16 = match16,
	.correlate = correlate,
	.list = list_edges,
	.pick = pick_values,
	.round = round_edges,
	.read_cycles = read_cycles,
	.sum = sum_values,
};
