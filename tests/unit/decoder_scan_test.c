/* SPDX-License-Identifier: MIT */
/* The AVX2 loops must give the portable loops' bits, on input that no console would make too. */

#include "lib/bus/scan.h"
#include "tests/unit/decoder_log.h"

static void fill(GRand *random, void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((uint8_t *)bytes)[i] = (uint8_t)g_rand_int(random);
}

/* From none to one at every sample. */
static struct plane draw_edges(GRand *random)
{
	unsigned least = 1 + roll(random, 1U << roll(random, 10)), spread = 1 + roll(random, 16);
	struct plane edges = { 0 };

	for (unsigned at = roll(random, 4 * least); at < BLOCK_SAMPLES;
	     at += least + roll(random, spread))
		plane_set(&edges, at);
	return edges;
}

struct inputs {
	uint8_t samples[2 * (BLOCK_SAMPLES + WORD_SAMPLES)];
	uint16_t values[BLOCK_SAMPLES];
	struct wave wave;
	struct plane edges, starts;
	struct pattern pattern;
	struct rounding rounding;
	struct cycle_rule rule;
};

struct outputs {
	uint8_t clean[BLOCK_SAMPLES];
	struct plane narrow, wide;
	struct phasor phasor;
	struct edge_list list;
	int16_t clocks[EDGE_LIST_ROOM], periods[EDGE_LIST_ROOM];
	uint16_t lines[EDGE_LIST_ROOM], picked[BLOCK_SAMPLES + PICK_SLACK];
	unsigned picked_count;
	bool usual, legal;
	int32_t sum;
};

static void draw_inputs(GRand *random, struct inputs *in)
{
	fill(random, in, sizeof(*in));
	in->edges = draw_edges(random);
	FOR_EACH_WORD (word)
		in->starts.words[word] = in->edges.words[word] & ~(in->edges.words[word] << 1);
	in->pattern.mask &= (uint16_t)g_rand_int(random);
	in->pattern.levels &= in->pattern.mask;
	in->rounding.max_residual = (int16_t)(INT16_MAX - roll(random, 1U << roll(random, 14)));
	in->rounding.previous = (int16_t)-roll(random, 40);
	in->rule.previous = (int16_t)(-1 - (int)roll(random, 8));
	in->rule.periods[CYCLE_LENGTHS - 1] = 0;
	for (unsigned i = 0; i < 2; i++) {
		in->rounding.origin[i] %= 4 * CLOCK_ONE;
		in->rounding.shortest[i] = (int16_t)(roll(random, 8) - 6);
		in->rounding.usual_most[i] = (int16_t)roll(random, 200);
	}
}

static void scan(const struct scanner *scanner, const struct inputs *in, struct outputs *out)
{
	const uint8_t *block = in->samples + WORD_SAMPLES;
	struct pattern narrow = { in->pattern.mask & 0xff, in->pattern.levels & 0xff };

	scanner->despike(block, BLOCK_WORDS, out->clean);
	scanner->match8(block, BLOCK_WORDS, narrow, out->narrow.words);
	scanner->match16(block, BLOCK_WORDS, in->pattern, out->wide.words);
	out->phasor = scanner->correlate(&in->edges, &in->wave);
	scanner->list(&in->edges, &out->list);
	out->picked_count = scanner->pick(&in->starts, in->values, out->picked);
	out->usual = scanner->round(&out->list, &in->rounding, out->clocks);
	out->legal = scanner->read_cycles(block, &out->list, &in->rule, out->lines, out->periods);
	out->sum = scanner->sum(out->clocks, out->list.count, in->rounding.shortest);
}

#define assert_same(member, size) assert_memory_equal(&vector.member, &portable.member, size)

static void scanners_agree(GRand *random)
{
	struct inputs in;
	struct outputs portable, vector;
	size_t list_size;

	draw_inputs(random, &in);
	scan(&scanner_portable, &in, &portable);
	scan(scanner_avx2(), &in, &vector);
	list_size = portable.list.count * sizeof(uint16_t);
	assert_same(clean, sizeof(vector.clean));
	assert_same(narrow, sizeof(vector.narrow));
	assert_same(wide, sizeof(vector.wide));
	assert_same(phasor, sizeof(vector.phasor));
	assert_same(list, offsetof(struct edge_list, positions) + list_size);
	assert_same(clocks, list_size);
	assert_same(periods, list_size);
	assert_same(lines, list_size);
	assert_int_equal(vector.picked_count, portable.picked_count);
	assert_same(picked, portable.picked_count * sizeof(uint16_t));
	assert_int_equal(vector.usual, portable.usual);
	assert_int_equal(vector.legal, portable.legal);
	assert_int_equal(vector.sum, portable.sum);
}

static void test_avx2_gives_the_portable_bits(void **state)
{
	(void)state;
	if (!scanner_avx2())
		skip();
	for_seeds(2000, scanners_agree);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		property_test(test_avx2_gives_the_portable_bits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
