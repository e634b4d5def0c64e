/* SPDX-License-Identifier: MIT */
#include "lib/bus/scan.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <string.h>

#include "lib/base/speed.h"

#define AVX2 __attribute__((target("avx2,bmi,popcnt")))
#define LANES 16 /* Of 16 bits. */

AVX2 static __m256i load(const void *bytes)
{
	return _mm256_loadu_si256(bytes);
}

AVX2 static void store(void *bytes, __m256i lanes)
{
	_mm256_storeu_si256(bytes, lanes);
}

AVX2 static void store_top_bits(uint64_t *word, __m256i first, __m256i second)
{
	/* Two stores cost less than joining the halves, which the compiler would otherwise do. */
	typedef volatile __attribute__((may_alias)) int half_word;

	((half_word *)word)[0] = _mm256_movemask_epi8(first);
	((half_word *)word)[1] = _mm256_movemask_epi8(second);
}

AVX2 static void despike(const uint8_t *samples, size_t words, uint8_t *clean)
{
#pragma GCC unroll 4
	for (size_t i = 0; i < words * WORD_SAMPLES; i += sizeof(__m256i)) {
		__m256i before = load(samples + i - 1), after = load(samples + i + 1);

		store(clean + i, (before & after) | (load(samples + i) & (before | after)));
	}
}

AVX2 static void match8(const uint8_t *samples, size_t words, struct pattern pattern,
			uint64_t *bits)
{
	__m256i mask = _mm256_set1_epi8((char)pattern.mask);
	__m256i levels = _mm256_set1_epi8((char)pattern.levels);

#pragma GCC unroll 4
	for (size_t word = 0; word < words; word++, samples += WORD_SAMPLES)
		store_top_bits(bits + word, _mm256_cmpeq_epi8(load(samples) & mask, levels),
			       _mm256_cmpeq_epi8(load(samples + 32) & mask, levels));
}

/* Packing interleaves the halves of its operands. */
AVX2 static __m256i in_order(__m256i packed)
{
	return _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
}

/* Makes a byte from each of 32 wide samples. */
AVX2 static __m256i compare16(const uint8_t *samples, __m256i mask, __m256i levels)
{
	return in_order(_mm256_packs_epi16(_mm256_cmpeq_epi16(load(samples) & mask, levels),
					   _mm256_cmpeq_epi16(load(samples + 32) & mask, levels)));
}

AVX2 static void match16(const uint8_t *samples, size_t words, struct pattern pattern,
			 uint64_t *bits)
{
	__m256i mask = _mm256_set1_epi16((short)pattern.mask);
	__m256i levels = _mm256_set1_epi16((short)pattern.levels);

#pragma GCC unroll 4
	for (size_t word = 0; word < words; word++, samples += 2 * WORD_SAMPLES)
		store_top_bits(bits + word, compare16(samples, mask, levels),
			       compare16(samples + 64, mask, levels));
}

AVX2 static int32_t sum32(__m256i lanes)
{
	__m128i sum =
		_mm_add_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));

	sum = _mm_add_epi32(sum, _mm_srli_si128(sum, 8));
	return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_srli_si128(sum, 4)));
}

AVX2 static int32_t sum16(__m256i lanes)
{
	return sum32(_mm256_madd_epi16(lanes, _mm256_set1_epi16(1)));
}

AVX2 static struct phasor correlate(const struct plane *edges, const struct wave *wave)
{
	/* A lane adds 64 values of the wave at most, so 16 bits hold it. */
	__m256i cosine = _mm256_setzero_si256(), sine = cosine;
	unsigned count = 0;

	for (unsigned byte = 0; byte < sizeof(*edges); byte += sizeof(__m256i)) {
		__m256i bits = load((const uint8_t *)edges + byte);

#pragma GCC unroll 8
		for (int bit = 0; bit < 8; bit++) {
			__m256i ones = _mm256_srli_epi16(bits, bit) & _mm256_set1_epi8(1);

			cosine = _mm256_add_epi16(
				cosine, _mm256_maddubs_epi16(ones, load(&wave->cosine[bit][byte])));
			sine = _mm256_add_epi16(
				sine, _mm256_maddubs_epi16(ones, load(&wave->sine[bit][byte])));
		}
	}
#pragma GCC unroll 16
	for (unsigned word = 0; word < BLOCK_WORDS; word++)
		count += (unsigned)_mm_popcnt_u64(edges->words[word]);
	return (struct phasor){ sum16(cosine), sum16(sine), count };
}

/* Fails if a word has more than `most` edges. Finding too many costs less than a branch. */
AVX2 SPECIALISED bool find_offsets(const struct plane *edges, unsigned most,
				   uint8_t offsets[BLOCK_WORDS][LANES])
{
	for (unsigned word = 0; word < BLOCK_WORDS; word++) {
		volatile uint8_t *next = offsets[word]; /* Merging these stores is slower. */
		uint64_t bits = edges->words[word];

#pragma GCC unroll 12
		for (unsigned i = 0; i < most; i++, bits = _blsr_u64(bits))
			next[i] = (uint8_t)_tzcnt_u64(bits);
		if (bits)
			return false;
	}
	return true;
}

AVX2 static void list_edges(const struct plane *edges, struct edge_list *list)
{
	/* In a word: of a 2 MHz clock at 24 MS/s, and of any working bus. */
	enum {
		FEW_EDGES = 6,
		MOST_EDGES = 12
	};
	uint8_t offsets[BLOCK_WORDS][LANES];
	unsigned count = 0;

	if (!find_offsets(edges, FEW_EDGES, offsets) && !find_offsets(edges, MOST_EDGES, offsets)) {
		scanner_portable.list(edges, list);
		return;
	}
#pragma GCC unroll 16
	for (unsigned word = 0; word < BLOCK_WORDS; word++) {
		__m256i wide = _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)offsets[word]));

		store(list->positions + count,
		      _mm256_add_epi16(wide, _mm256_set1_epi16((short)(word * WORD_SAMPLES))));
		list->word_starts[word] = (uint16_t)count;
		count += (unsigned)_mm_popcnt_u64(edges->words[word]);
	}
	list->count = count;
}

/* For each byte of a plane, the shuffle that gathers the lanes of its bits. */
static _Alignas(CACHE_LINE) uint16_t gatherings[256][PICK_SLACK];

__attribute__((constructor)) static void make_gatherings(void)
{
	for (unsigned byte = 0; byte < 256; byte++) {
		uint16_t *next = gatherings[byte];

		for (unsigned bits = byte & ~(byte << 1); bits; bits &= bits - 1)
			*next++ = (uint16_t)(0x0100 + 0x0202 * __builtin_ctz(bits));
	}
}

AVX2 static unsigned pick_values(const struct plane *edges, const uint16_t *values,
				 uint16_t *picked)
{
	const uint8_t *bytes = (const uint8_t *)edges->words;
	size_t count = 0;

	for (; bytes < (const uint8_t *)(edges + 1); bytes += 8, values += WORD_SAMPLES) {
#pragma GCC unroll 8
		for (size_t i = 0; i < 8; i++) {
			size_t byte = bytes[i];
			__m128i lanes = _mm_loadu_si128((const void *)(values + 8 * i));

			lanes = _mm_shuffle_epi8(lanes,
						 _mm_loadl_epi64((const void *)gatherings[byte]));
			_mm_storel_epi64((void *)(picked + count), lanes);
			count += (size_t)_mm_popcnt_u64(byte);
		}
	}
	return (unsigned)count;
}

AVX2 static __m256i alternate(int even, int odd)
{
	return _mm256_set1_epi32((int)((uint16_t)even | (uint32_t)odd << 16));
}

AVX2 static __m256i first_lanes(unsigned count)
{
	return _mm256_cmpgt_epi16(
		_mm256_set1_epi16((short)count),
		_mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

/* Each lane less the one before it, the first taking the last of `earlier`. */
AVX2 static __m256i differences(__m256i earlier, __m256i lanes)
{
	__m256i straddling = _mm256_permute2x128_si256(earlier, lanes, 0x21);

	return _mm256_sub_epi16(lanes, _mm256_alignr_epi8(lanes, straddling, 14));
}

/* A time is two lanes here, a clock and a signed residual, which is how it is wanted. */
AVX2 static bool round_edges(const struct edge_list *list, const struct rounding *rounding,
			     int16_t *restrict clocks)
{
	const int32_t *origin = rounding->origin;
	const __m256i origin_clock = alternate((origin[0] + CLOCK_ONE / 2) >> CLOCK_SHIFT,
					       (origin[1] + CLOCK_ONE / 2) >> CLOCK_SHIFT);
	const __m256i origin_residual = alternate(origin[0], origin[1]);
	const __m256i rate = _mm256_set1_epi16((short)rounding->rate);
	const __m256i max_residual = _mm256_set1_epi16(rounding->max_residual);
	const __m256i shortest = alternate(rounding->shortest[0], rounding->shortest[1]);
	const __m256i usual_most = alternate(rounding->usual_most[0], rounding->usual_most[1]);
	__m256i earlier = _mm256_set1_epi16(rounding->previous), unusual = _mm256_setzero_si256();

	for (unsigned i = 0; i < list->count; i += LANES) {
		__m256i positions = load(list->positions + i);
		__m256i residual =
			_mm256_add_epi16(origin_residual, _mm256_mullo_epi16(positions, rate));
		__m256i carry = _mm256_cmpgt_epi16(origin_residual, residual); /* As -1. */
		__m256i clock = _mm256_add_epi16(_mm256_mulhi_epu16(positions, rate),
						 _mm256_sub_epi16(origin_clock, carry));
		__m256i length = differences(earlier, clock);

		unusual |= first_lanes(list->count - i) &
			   (_mm256_subs_epu16(_mm256_abs_epi16(residual), max_residual) |
			    _mm256_cmpgt_epi16(shortest, length) |
			    _mm256_cmpgt_epi16(length, usual_most));
		store(clocks + i, clock);
		earlier = clock;
	}
	return _mm256_testz_si256(unusual, unusual);
}

/* Makes a 32-bit lane's pair of samples into one. */
AVX2 static __m256i merge_pairs(__m256i pairs, __m256i wanted)
{
	pairs &= wanted;
	return _mm256_srli_epi32(pairs | _mm256_slli_epi32(pairs, 16), 16);
}

AVX2 static bool read_cycles(const uint8_t *block, const struct edge_list *falls,
			     const struct cycle_rule *rule, uint16_t *restrict lines,
			     int16_t *restrict periods)
{
	const __m256i table =
		_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)rule->periods));
	const __m256i wanted = alternate(~rule->late_channels, rule->late_channels);
	__m256i earlier = _mm256_set1_epi16(rule->previous), illegal = _mm256_setzero_si256();
	uint32_t pairs[EDGE_LIST_ROOM];

	/* Plain loads beat the gather instruction on most processors. */
#pragma GCC unroll 8
	for (unsigned i = 0; i < falls->count; i++)
		memcpy(&pairs[i], block + falls->positions[i] * sizeof(*lines) - sizeof(*pairs),
		       sizeof(*pairs));
	memset(pairs + falls->count, 0, LANES * sizeof(*pairs));
	for (unsigned i = 0; i < falls->count; i += LANES) {
		__m256i positions = load(falls->positions + i);
		__m256i length = _mm256_sub_epi16(differences(earlier, positions),
						  _mm256_set1_epi16(SHORTEST_CYCLE_SAMPLES));
		__m256i index = _mm256_min_epu16(length, _mm256_set1_epi16(CYCLE_LENGTHS - 1));
		__m256i found = _mm256_shuffle_epi8(table, index) & _mm256_set1_epi16(UINT8_MAX);

		illegal |= first_lanes(falls->count - i) &
			   _mm256_cmpeq_epi16(found, _mm256_setzero_si256());
		store(periods + i, found);
		store(lines + i, in_order(_mm256_packus_epi32(
					 merge_pairs(load(pairs + i), wanted),
					 merge_pairs(load(pairs + i + LANES / 2), wanted))));
		earlier = positions;
	}
	return _mm256_testz_si256(illegal, illegal);
}

AVX2 static int32_t sum_values(const int16_t *values, unsigned count, const int16_t weights[2])
{
	const __m256i factors = alternate(weights[0], weights[1]);
	__m256i sum = _mm256_setzero_si256();

	for (; count > LANES; count -= LANES, values += LANES)
		sum = _mm256_add_epi32(sum, _mm256_madd_epi16(load(values), factors));
	return sum32(_mm256_add_epi32(
		sum, _mm256_madd_epi16(load(values) & first_lanes(count), factors)));
}

const struct scanner *scanner_avx2(void)
{
	static const struct scanner scanner = {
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

	return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? &scanner : NULL;
}

#else

const struct scanner *scanner_avx2(void)
{
	return NULL;
}

#endif
