/* SPDX-License-Identifier: MIT */
#include "lib/bus/scan.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,popcnt")))

AVX2 static __m256i load(const void *bytes)
{
	return _mm256_loadu_si256(bytes);
}

AVX2 static uint64_t top_bits(__m256i first, __m256i second)
{
	return (uint32_t)_mm256_movemask_epi8(first) |
	       (uint64_t)(uint32_t)_mm256_movemask_epi8(second) << 32;
}

AVX2 static void despike(const uint8_t *samples, size_t words, uint8_t *clean)
{
#pragma GCC unroll 2
	for (size_t i = 0; i < words * WORD_SAMPLES; i += sizeof(__m256i)) {
		__m256i before = load(samples + i - 1), after = load(samples + i + 1);

		_mm256_storeu_si256((void *)(clean + i),
				    (before & after) | (load(samples + i) & (before | after)));
	}
}

AVX2 static void match8(const uint8_t *samples, size_t words, struct pattern pattern,
			uint64_t *bits)
{
	__m256i mask = _mm256_set1_epi8((char)pattern.mask);
	__m256i levels = _mm256_set1_epi8((char)pattern.levels);

	for (size_t word = 0; word < words; word++, samples += WORD_SAMPLES)
		bits[word] = top_bits(_mm256_cmpeq_epi8(load(samples) & mask, levels),
				      _mm256_cmpeq_epi8(load(samples + 32) & mask, levels));
}

/* Makes a byte from each of 32 wide samples. */
AVX2 static __m256i compare16(const uint8_t *samples, __m256i mask, __m256i levels)
{
	__m256i packed = _mm256_packs_epi16(_mm256_cmpeq_epi16(load(samples) & mask, levels),
					    _mm256_cmpeq_epi16(load(samples + 32) & mask, levels));

	/* Packing interleaves the halves of its operands. */
	return _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
}

AVX2 static void match16(const uint8_t *samples, size_t words, struct pattern pattern,
			 uint64_t *bits)
{
	__m256i mask = _mm256_set1_epi16((short)pattern.mask);
	__m256i levels = _mm256_set1_epi16((short)pattern.levels);

	for (size_t word = 0; word < words; word++, samples += 2 * WORD_SAMPLES)
		bits[word] = top_bits(compare16(samples, mask, levels),
				      compare16(samples + 64, mask, levels));
}

AVX2 static int32_t sum16(__m256i lanes)
{
	__m256i pairs = _mm256_madd_epi16(lanes, _mm256_set1_epi16(1));
	__m128i sum =
		_mm_add_epi32(_mm256_castsi256_si128(pairs), _mm256_extracti128_si256(pairs, 1));

	sum = _mm_add_epi32(sum, _mm_srli_si128(sum, 8));
	return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_srli_si128(sum, 4)));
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

AVX2 static void list_edges(const struct plane *edges, struct edge_list *list)
{
	/* A busy bus has 10 or 11 edges in a word. Writing too many costs less than a branch. */
	enum {
		BATCH = 12
	};
	unsigned count = 0;

	for (unsigned word = 0; word < BLOCK_WORDS; word++) {
		uint64_t bits = edges->words[word];
		uint16_t *next = list->positions + count;

		list->word_starts[word] = (uint16_t)count;
		count += (unsigned)_mm_popcnt_u64(bits);
		while (bits) {
#pragma GCC unroll 12
			for (unsigned i = 0; i < BATCH; i++) {
				*next++ = (uint16_t)(word * WORD_SAMPLES + _tzcnt_u64(bits));
				bits = _blsr_u64(bits);
			}
		}
	}
	list->count = count;
}

AVX2 static __m256i alternate(const int32_t pair[2])
{
	return _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)pair));
}

AVX2 static bool round_edges(const struct edge_list *list, const struct rounding *rounding,
			     int32_t *restrict clocks)
{
	const __m256i lane_numbers = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
	const __m256i rotation = _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6);
	const __m256i rate = _mm256_set1_epi32(rounding->rate);
	const __m256i max_residual = _mm256_set1_epi32(rounding->max_residual);
	const __m256i origin = alternate(rounding->origin);
	const __m256i shortest = alternate(rounding->shortest);
	const __m256i usual_most = alternate(rounding->usual_most);
	__m256i carried = _mm256_set1_epi32(rounding->previous);
	__m256i unusual = _mm256_setzero_si256();

	for (unsigned i = 0; i < list->count; i += 8) {
		__m256i listed =
			_mm256_cmpgt_epi32(_mm256_set1_epi32((int)(list->count - i)), lane_numbers);
		__m256i positions =
			_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)(list->positions + i)));
		__m256i time = _mm256_add_epi32(origin, _mm256_mullo_epi32(positions, rate));
		__m256i clock = _mm256_srai_epi32(
			_mm256_add_epi32(time, _mm256_set1_epi32(CLOCK_ONE / 2)), CLOCK_SHIFT);
		__m256i residual = _mm256_sub_epi32(time, _mm256_slli_epi32(clock, CLOCK_SHIFT));
		__m256i rotated = _mm256_permutevar8x32_epi32(clock, rotation);
		__m256i length = _mm256_sub_epi32(clock, _mm256_blend_epi32(rotated, carried, 1));

		unusual |= listed & (_mm256_cmpgt_epi32(_mm256_abs_epi32(residual), max_residual) |
				     _mm256_cmpgt_epi32(shortest, length) |
				     _mm256_cmpgt_epi32(length, usual_most));
		_mm256_storeu_si256((void *)(clocks + i), clock);
		carried = rotated;
	}
	return _mm256_testz_si256(unusual, unusual);
}

const struct scanner *scanner_avx2(void)
{
	static const struct scanner scanner = {
		.despike = despike,
		.match8 = match8,
		.match16 = match16,
		.correlate = correlate,
		.list = list_edges,
		.round = round_edges,
	};

	return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? &scanner : NULL;
}

#else

const struct scanner *scanner_avx2(void)
{
	return NULL;
}

#endif
