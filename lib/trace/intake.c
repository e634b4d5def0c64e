/* SPDX-License-Identifier: MIT */
#include "lib/trace/intake.h"

#include <math.h>

#include "lib/cpu/m6502/opcodes.h"
#include "lib/trace/nes_dma.h"

enum {
	LANES = 32,
	CONTROL_SKEW = -2, /* The address and its kin are the first to go after the fall. */
	/* An Electron's video stops its CPU for 80 periods. */
	LONGEST_STRETCH_PERIODS = 256,
	STILL_CYCLES = 64,
};

/* A cycle that is not one period long, or in which RDY is low. */
struct oddity {
	unsigned index;
	uint8_t flags;
	uint64_t stretch;
};

static double length_tolerance(const struct trace_config *config)
{
	return 1 + config->clock_samples / 25;
}

void intake_init(struct intake *intake, const struct trace_config *config, struct stream *stream)
{
	const struct scanner *vector = scanner_avx2();

	*intake = (struct intake){
		.config = config,
		.scanner = vector ? vector : &scanner_portable,
		.stream = stream,
		.shortest =
			(unsigned)fmax(ceil(config->clock_samples - length_tolerance(config)), 1),
		.longest = (unsigned)(config->clock_samples + length_tolerance(config)),
		.was_clock_low = true,
	};
}

#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

static inline uint16_t flag_if(uint16_t lines, uint16_t pin, uint16_t flag)
{
	return (uint16_t)(lines & pin) ? flag : 0;
}

/* Both conversions work in whole vectors, and spoil the rest of the last. */
VECTORISED static void convert_flags(const uint16_t *pins, const uint16_t *restrict lines,
				     unsigned count, uint8_t *restrict flags)
{
	const uint16_t a0 = pins[TRACE_A0], rw = pins[TRACE_RW], sync = pins[TRACE_SYNC],
		       reset = pins[TRACE_NOT_RESET], a14 = pins[TRACE_A14];

	for (size_t first = 0; first < count; first += LANES) {
		for (size_t i = 0; i < LANES; i++) {
			uint16_t high = lines[first + i], low = (uint16_t)~high;

			flags[first + i] = (uint8_t)(flag_if(high, a0, CYCLE_A0) |
						     flag_if(low, rw, CYCLE_WRITE) |
						     flag_if(high, sync, CYCLE_SYNC) |
						     flag_if(low, reset, CYCLE_HELD) |
						     flag_if(high, a14, CYCLE_A14));
		}
	}
}

VECTORISED static void convert_data(const uint16_t *restrict pins, const uint16_t *restrict lines,
				    unsigned count, uint8_t *restrict data)
{
	static const uint16_t usual_pins[8] = { 1, 2, 4, 8, 16, 32, 64, 128 };
	bool is_usual = memcmp(pins + TRACE_D0, usual_pins, sizeof(usual_pins)) == 0;

	for (size_t first = 0; first < count && is_usual; first += LANES) {
		for (size_t i = 0; i < LANES; i++)
			data[first + i] = (uint8_t)lines[first + i];
	}
	for (size_t first = 0; first < count && !is_usual; first += LANES) {
		for (size_t i = 0; i < LANES; i++) {
			uint16_t byte = 0;

#pragma GCC unroll 8
			for (unsigned bit = 0; bit < 8; bit++)
				byte |= flag_if(lines[first + i], pins[TRACE_D0 + bit],
						usual_pins[bit]);
			data[first + i] = (uint8_t)byte;
		}
	}
}

static void append(struct intake *intake, const uint16_t *lines, unsigned count)
{
	struct stream *stream = intake->stream;

	if (count == 0)
		return;
	if (intake->waits)
		stream_add_stall(stream, stream->count, intake->waits);
	intake->waits = 0;
	convert_data(intake->config->pins, lines, count, stream->data + stream->count);
	convert_flags(intake->config->pins, lines, count, stream->flags + stream->count);
	stream->count += count;
}

/* Finds the cycles that RDY holds. An NMOS chip ignores it while writing. */
static void find_waits(const struct intake *intake, const uint16_t *lines, unsigned count,
		       struct plane *waits)
{
	const struct trace_config *config = intake->config;
	uint16_t read = config->cpu == TRACE_65C02 ? 0 : config->pins[TRACE_RW];
	unsigned words = (count + WORD_SAMPLES - 1) / WORD_SAMPLES;

	*waits = (struct plane){ 0 };
	if (!config->pins[TRACE_RDY] || config->cpu == TRACE_2A03)
		return;
	intake->scanner->match16((const uint8_t *)lines, words,
				 (struct pattern){ config->pins[TRACE_RDY] | read, read },
				 waits->words);
	if (count % WORD_SAMPLES)
		waits->words[words - 1] &= (UINT64_C(1) << count % WORD_SAMPLES) - 1;
}

/* The oddities are in order, and end with one whose index is BLOCK_SAMPLES. */
static void take_cycles(struct intake *intake, const uint16_t *lines, unsigned count,
			const struct oddity *oddity)
{
	struct stream *stream = intake->stream;
	struct plane waits;
	unsigned start = 0;

	find_waits(intake, lines, count, &waits);
	for (struct plane_cursor cursor = plane_start(&waits); start <= count;) {
		unsigned wait = plane_next(&cursor), end = MIN(wait, count), first = stream->count;

		append(intake, lines + start, end - start);
		for (; oddity->index < MIN(end, BLOCK_SAMPLES); oddity++) {
			stream->flags[first + oddity->index - start] |= oddity->flags;
			if (oddity->stretch)
				stream_add_stall(stream, first + oddity->index - start,
						 oddity->stretch);
		}
		if (wait < MIN(count, BLOCK_SAMPLES))
			intake->waits += 1 + (oddity->index == wait ? oddity++->stretch : 0);
		start = end + 1;
	}
}

static struct oddity judge_length(const struct trace_config *config, unsigned index, int64_t length)
{
	uint64_t periods = MAX((uint64_t)((double)length / config->clock_samples + 0.5), 1);
	double error = fabs((double)length - (double)periods * config->clock_samples);
	struct oddity oddity = { index, .stretch = periods - 1 };

	if (periods > (config->clock_stretches ? LONGEST_STRETCH_PERIODS : 2))
		oddity.flags = CYCLE_HELD;
	else if (!config->clock_stretches || error > length_tolerance(config))
		oddity.flags = CYCLE_BROKEN;
	return oddity;
}

static void find_falls(struct intake *intake, const uint16_t *samples, unsigned count,
		       struct edge_list *falls)
{
	uint16_t clock = intake->config->pins[TRACE_CLOCK];
	unsigned words = (count + WORD_SAMPLES - 1) / WORD_SAMPLES;
	struct trace low = { { intake->was_clock_low ? UINT64_MAX : 0 } };
	struct plane plane;

	intake->scanner->match16((const uint8_t *)samples, words, (struct pattern){ clock, 0 },
				 low.words + 1);
	if (count % WORD_SAMPLES)
		low.words[words] &= (UINT64_C(1) << count % WORD_SAMPLES) - 1;
	trace_find_starts(&low, &plane);
	intake->scanner->list(&plane, falls);
	intake->was_clock_low = !(samples[count - 1] & clock);
}

/* What a cycle would hold if it ended at each sample. That is quicker than picking at the falls. */
VECTORISED static void undo_skew(const struct trace_config *config, const uint16_t *samples,
				 unsigned count, uint16_t *restrict levels)
{
	const uint16_t rw = config->pins[TRACE_RW];
	const uint16_t *controls = samples + CONTROL_SKEW, *reads = samples + config->skew.read,
		       *writes = samples + (rw ? config->skew.write : config->skew.read);
	const uint16_t data = data_pins(config);

	for (size_t first = 0; first < count; first += LANES) {
#pragma GCC unroll 2
		for (size_t i = 0; i < LANES; i++) {
			uint16_t control = controls[first + i], read = reads[first + i],
				 written = writes[first + i];
			uint16_t byte = (uint16_t)(control & rw) ? read : written;

			levels[first + i] = control ^ ((control ^ byte) & data);
		}
	}
}

static void await_late_reads(const struct trace_config *config, const uint16_t *samples,
			     const struct edge_list *falls, uint16_t *levels)
{
	const uint16_t rw = config->pins[TRACE_RW], data = data_pins(config);

	for (unsigned i = 0; i < falls->count; i++) {
		const uint16_t *fall = samples + falls->positions[i];
		uint16_t *level = levels + falls->positions[i];

		if ((*level & rw) == rw && ((fall[-1] ^ fall[-2]) | (fall[-1] ^ fall[-3])) & data)
			*level ^= (*level ^ fall[0]) & data;
	}
}

/* Reads the cycle that ends at each fall, and returns how many there are. */
static unsigned read_cycles(struct intake *intake, const uint16_t *levels,
			    const struct edge_list *falls, struct oddity *oddities)
{
	const int64_t shortest = intake->shortest;
	const uint64_t leeway = intake->longest - intake->shortest;
	uint16_t *first = intake->lines + INTAKE_HISTORY, *lines = first;
	int64_t last_fall = intake->last_fall;

#pragma GCC unroll 4
	for (size_t i = 0, count = falls->count; i < count; i++) {
		int64_t fall = falls->positions[i], length = fall - last_fall;

		if (G_UNLIKELY((uint64_t)(length - shortest) > leeway)) {
			intake->odd_falls++;
			intake->early_falls += length < shortest;
			/* Ringing. If samples were lost instead, the next length shows it. */
			if (length < shortest)
				continue;
			*oddities++ =
				judge_length(intake->config, (unsigned)(lines - first), length);
		}
		*lines++ = levels[fall];
		last_fall = fall;
	}
	oddities->index = BLOCK_SAMPLES;
	intake->last_fall = last_fall;
	intake->falls += falls->count;
	return (unsigned)(lines - first);
}

static unsigned sample_cycles(struct intake *intake, const uint16_t *samples, unsigned count,
			      struct oddity *oddities)
{
	_Alignas(CACHE_LINE) uint16_t levels[BLOCK_SAMPLES];
	struct edge_list falls;
	unsigned cycles;

	find_falls(intake, samples, count, &falls);
	if (!intake->has_fallen && falls.count) {
		intake->has_fallen = true;
		intake->last_fall = (int64_t)falls.positions[0] - intake->shortest;
	}
	undo_skew(intake->config, samples, count, levels);
	if (intake->config->skew.awaits_late_reads)
		await_late_reads(intake->config, samples, &falls, levels);
	cycles = read_cycles(intake, levels, &falls, oddities);
	intake->last_fall -= count;
	return cycles;
}

void intake_feed(struct intake *intake, const uint16_t *samples, unsigned count, bool has_history,
		 bool has_slack)
{
	const struct trace_config *config = intake->config;
	uint16_t copy[INTAKE_HISTORY + BLOCK_SAMPLES + STREAM_SLACK];
	uint16_t *lines = intake->lines + INTAKE_HISTORY;
	struct oddity oddities[BLOCK_SAMPLES / 2 + 1];
	unsigned cycles = count;

	if (!has_history || !has_slack) {
		memcpy(copy, intake->history, sizeof(intake->history));
		samples = memcpy(copy + INTAKE_HISTORY, samples, count * sizeof(*samples));
		memset(copy + INTAKE_HISTORY + count, 0, STREAM_SLACK * sizeof(*samples));
	}
	memcpy(intake->history, samples + count - INTAKE_HISTORY, sizeof(intake->history));

	oddities[0].index = BLOCK_SAMPLES;
	if (config->pins[TRACE_CLOCK]) {
		cycles = sample_cycles(intake, samples, count, oddities);
		samples = lines;
	}
	take_cycles(intake, samples, cycles, oddities);
	if (config->cpu == TRACE_2A03) {
		nes_dma_flag_dmc(config, samples, cycles, intake->stream);
		memmove(intake->lines, samples + cycles - INTAKE_HISTORY, sizeof(intake->history));
	}
}

static bool is_still(const struct stream *stream, unsigned first, unsigned count)
{
	return memcmp(stream->data + first, stream->data + first + 1, count - 1) == 0 &&
	       !((stream->flags[first] ^ stream->flags[first + 1]) & (CYCLE_SYNC | CYCLE_A0));
}

/* A row of NOPs, shifts or such keeps the data bus still too. */
static bool is_sled(const struct m6502_opcode *opcode)
{
	return opcode->is_documented &&
	       (opcode->kind == M6502_INTERNAL || opcode->mode == M6502_IMMEDIATE);
}

/* Without a reset pin, a bus that stands still stands for it. */
static void flag_stillness(const struct intake *intake, unsigned end)
{
	struct stream *stream = intake->stream;
	const struct m6502_opcode *opcodes =
		intake->config->cpu == TRACE_65C02 ? m65c02_opcodes : m6502_opcodes;

	for (unsigned i = stream->settled; i < end && i + STILL_CYCLES <= stream->count;
	     i += STILL_CYCLES / 2) {
		uint8_t byte = stream->data[i];
		unsigned first = i, last = i + STILL_CYCLES - 1;

		if (eight_cycles(stream->data + i) != EVERY_CYCLE(byte) ||
		    !is_still(stream, i, STILL_CYCLES) ||
		    (!intake->config->pins[TRACE_SYNC] && is_sled(&opcodes[byte])))
			continue;
		while (first > 0 && i - first < STILL_CYCLES && stream->data[first - 1] == byte)
			first--;
		while (last + 1 < stream->count && last < i + 2 * STILL_CYCLES &&
		       stream->data[last + 1] == byte)
			last++;
		for (unsigned cycle = first; cycle <= last; cycle++)
			stream->flags[cycle] |= CYCLE_HELD;
	}
}

static void settle(struct intake *intake, unsigned margin)
{
	struct stream *stream = intake->stream;

	if (intake->config->cpu == TRACE_2A03)
		nes_dma_cut_sprites(intake->config, stream, margin);
	if (stream->count < stream->settled + margin)
		return;
	if (!intake->config->pins[TRACE_NOT_RESET])
		flag_stillness(intake, stream->count - margin);
	stream->settled = stream->count - margin;
}

void intake_settle(struct intake *intake)
{
	settle(intake, intake->config->cpu == TRACE_2A03 ? NES_DMA_LONGEST : 3 * STILL_CYCLES);
}

void intake_finish(struct intake *intake)
{
	struct stream *stream = intake->stream;

	memset(stream->data + stream->count, 0, STREAM_SLACK);
	memset(stream->flags + stream->count, CYCLE_BROKEN, STREAM_SLACK);
	stream->has_ended = true;
	settle(intake, 0);
	/* An instruction is known to be whole only once the next has begun. */
	if (stream->count)
		stream->flags[stream->count - 1] |= CYCLE_BROKEN;
}
