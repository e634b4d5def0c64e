/* SPDX-License-Identifier: MIT */
#include <math.h>

#include "lib/trace/feeder.h"

enum {
	CONTROL_SKEW = -2, /* Address and control lines change first after the fall. */
	/* An Electron's video stops its CPU for 80 periods. */
	LONGEST_STRETCH_PERIODS = 256,
	PLANE_PARTS = BLOCK_WORDS / 4, /* That each fill a vector. */
};

static double length_tolerance(const struct trace_config *config)
{
	return 1 + config->clock_samples / 25;
}

void latch_init(struct latch *latch, const struct trace_config *config)
{
	*latch = (struct latch){
		.config = config,
		.scanner = scanner_fastest(),
		.shortest =
			(unsigned)fmax(ceil(config->clock_samples - length_tolerance(config)), 1),
		.longest = (unsigned)(config->clock_samples + length_tolerance(config)),
		.was_clock_low = true,
	};
}

static void find_falls(struct latch *latch, const uint16_t *samples, unsigned count,
		       struct plane *falls)
{
	uint16_t clock = latch->config->pins[TRACE_CLOCK];
	struct trace low;

	low.words[0] = latch->was_clock_low ? UINT64_MAX : 0;
	scan_wide_block(latch->scanner, samples, count, (struct pattern){ clock, 0 },
			low.words + 1);
	trace_find_starts(&low, falls);
	latch->was_clock_low = !(samples[count - 1] & clock);
}

static bool is_one_period(const struct latch *latch, int64_t length)
{
	return length >= latch->shortest && length <= latch->longest;
}

static inline uint16_t all_if(bool condition)
{
	return condition ? UINT16_MAX : 0;
}

/* Whether every fall comes one period after the one before. Of a slow clock, it never says so. */
VECTORISED static bool is_steady(const struct latch *latch, const struct plane *falls)
{
	typedef uint64_t plane_part
		__attribute__((vector_size(sizeof(struct plane) / PLANE_PARTS)));
	plane_part now[PLANE_PARTS], before[PLANE_PARTS], near[PLANE_PARTS] = { 0 }, odd = { 0 };

	if (latch->longest >= WORD_SAMPLES || latch->last_fall < -WORD_SAMPLES ||
	    latch->last_fall >= 0)
		return false;

	const uint64_t *words = falls->words;

	before[0] = (plane_part){ UINT64_C(1) << (WORD_SAMPLES + latch->last_fall), words[0],
				  words[1], words[2] };
#pragma GCC unroll 4
	for (size_t part = 0; part < PLANE_PARTS; part++) {
		memcpy(&now[part], words + 4 * part, sizeof(plane_part));
		if (part)
			memcpy(&before[part], words + 4 * part - 1, sizeof(plane_part));
	}
	for (unsigned back = 1; back <= latch->longest; back++) {
#pragma GCC unroll 4
		for (size_t part = 0; part < PLANE_PARTS; part++) {
			if (back == latch->shortest)
				odd |= now[part] & near[part];
			near[part] |= now[part] << back | before[part] >> (WORD_SAMPLES - back);
		}
	}
#pragma GCC unroll 4
	for (size_t part = 0; part < PLANE_PARTS; part++)
		odd |= now[part] & ~near[part];
	return !(odd[0] | odd[1] | odd[2] | odd[3]);
}

static struct odd_cycle judge_length(const struct trace_config *config, unsigned index,
				     int64_t length)
{
	uint64_t periods = MAX((uint64_t)((double)length / config->clock_samples + 0.5), 1);
	double error = fabs((double)length - (double)periods * config->clock_samples);
	struct odd_cycle odd = { .index = index, .stretch = periods - 1 };

	if (periods > (config->clock_stretches ? LONGEST_STRETCH_PERIODS : 2))
		odd.flags = CYCLE_HELD;
	else if (!config->clock_stretches || error > length_tolerance(config))
		odd.flags = CYCLE_BROKEN;
	return odd;
}

/* Notes the cycles that are too long, and takes out the falls that end no cycle. */
static void judge_falls(struct latch *latch, struct plane *falls, struct cycle_run *run)
{
	int64_t last_fall = latch->last_fall;
	unsigned kept = 0;
	struct edge_list list;

	latch->scanner->list(falls, &list);
	for (unsigned i = 0; i < list.count; i++) {
		int64_t length = list.positions[i] - last_fall;

		if (G_UNLIKELY(!is_one_period(latch, length))) {
			latch->odd_falls++;
			/* Ringing. If samples were lost instead, the next length shows it. */
			if (length < latch->shortest) {
				latch->early_falls++;
				latch->falls++;
				plane_clear(falls, list.positions[i]);
				continue;
			}
			run->odd_cycles[run->odd_count++] =
				judge_length(latch->config, run->count + kept, length);
		}
		last_fall = list.positions[i];
		kept++;
	}
}

/* What a cycle would hold if it ended at each sample. That is quicker than picking at the falls. */
VECTORISED static void undo_skew(const struct trace_config *config, const uint16_t *samples,
				 size_t count, uint16_t *restrict levels)
{
	const uint16_t rw = config->pins[TRACE_RW], data = data_pins(config);
	const uint16_t *controls = samples + CONTROL_SKEW, *reads = samples + config->skew.read,
		       *writes = samples + config->skew.write;

	for (size_t first = 0; first < count; first += WORD_SAMPLES) {
		/* Another core may have read the samples, and they are slow to come from there. */
		__builtin_prefetch(samples + first + 2 * BLOCK_SAMPLES);
		__builtin_prefetch(samples + first + 2 * BLOCK_SAMPLES + WORD_SAMPLES / 2);
#pragma GCC unroll 4
		for (size_t i = 0; i < WORD_SAMPLES; i++) {
			uint16_t control = controls[first + i], read = reads[first + i],
				 written = writes[first + i];
			uint16_t byte = (uint16_t)(control & rw) == rw ? read : written;

			levels[first + i] = control ^ ((control ^ byte) & data);
		}
	}
}

VECTORISED static void await_late_reads(const struct trace_config *config, const uint16_t *samples,
					size_t count, uint16_t *restrict levels)
{
	const uint16_t rw = config->pins[TRACE_RW], data = data_pins(config);

	for (size_t first = 0; first < count; first += WORD_SAMPLES) {
		for (size_t i = 0; i < WORD_SAMPLES; i++) {
			const uint16_t *fall = samples + first + i;
			uint16_t level = levels[first + i];
			uint16_t changes = ((fall[-1] ^ fall[-2]) | (fall[-1] ^ fall[-3])) & data;
			uint16_t late =
				data & all_if((uint16_t)(level & rw) == rw) & all_if(changes);

			levels[first + i] = level ^ ((level ^ fall[0]) & late);
		}
	}
}

/* Returns how many. */
static unsigned read_cycles(const struct latch *latch, const uint16_t *samples, unsigned count,
			    const struct plane *falls, uint16_t *lines)
{
	_Alignas(CACHE_LINE) uint16_t levels[BLOCK_SAMPLES];

	undo_skew(latch->config, samples, count, levels);
	if (latch->config->skew.awaits_late_reads)
		await_late_reads(latch->config, samples, count, levels);
	return latch->scanner->pick(falls, levels, lines);
}

void latch_read(struct latch *latch, const uint16_t *samples, unsigned count, struct cycle_run *run)
{
	struct plane falls;

	find_falls(latch, samples, count, &falls);
	if (!latch->falls) {
		struct plane_cursor cursor = plane_start(&falls);
		unsigned first = plane_next(&cursor);

		if (first < BLOCK_SAMPLES)
			latch->last_fall = (int64_t)first - latch->shortest;
	}
	if (!is_steady(latch, &falls))
		judge_falls(latch, &falls, run);

	unsigned cycles =
		read_cycles(latch, samples, count, &falls, run->lines + LATCH_HISTORY + run->count);

	if (cycles)
		latch->last_fall = plane_find_last(&falls, count);
	latch->falls += cycles;
	run->count += cycles;
	latch->last_fall -= count;
}
