/* SPDX-License-Identifier: MIT */
#include "lib/trace/intake.h"

#include "lib/trace/nes_dma.h"

#define STILL_CYCLES 64

/* Channels 0 to 7 and 8 to 15, apart: a vector holds twice as many bytes as samples. */
struct halves {
	_Alignas(CACHE_LINE) uint8_t low[BLOCK_SAMPLES];
	uint8_t high[BLOCK_SAMPLES];
};

void intake_init(struct intake *intake, const struct trace_config *config, struct stream *stream)
{
	intake->config = config;
	intake->stream = stream;
	latch_init(&intake->latch, config);
}

/* This and the next work in whole vectors, and spoil the rest of the last. */
VECTORISED static void split_lines(const uint16_t *restrict lines, size_t count,
				   struct halves *restrict halves)
{
	for (size_t first = 0; first < count; first += BYTE_LANES) {
		for (size_t i = 0; i < BYTE_LANES; i++) {
			halves->low[first + i] = (uint8_t)lines[first + i];
			halves->high[first + i] = (uint8_t)(lines[first + i] >> 8);
		}
	}
}

/* Sets `bit` in the byte of each cycle in which a pin has that level. The pin may be 0. */
VECTORISED static void mark_level(const struct halves *restrict halves, size_t count, uint16_t pin,
				  bool is_high, uint8_t bit, uint8_t *restrict bytes)
{
	const uint8_t *half = pin > UINT8_MAX ? halves->high : halves->low;
	const uint8_t mask = (uint8_t)(pin | pin >> 8), level = is_high ? mask : 0;

	if (!pin)
		return;
#pragma GCC unroll 4
	for (size_t first = 0; first < count; first += BYTE_LANES) {
		for (size_t i = 0; i < BYTE_LANES; i++)
			bytes[first + i] |= (uint8_t)(half[first + i] & mask) == level ? bit : 0;
	}
}

/* Puts cycles after the stream's last, and does not yet count them. */
static void convert(const uint16_t *pins, const uint16_t *lines, unsigned count,
		    struct stream *stream)
{
	static const uint16_t usual_pins[8] = { 1, 2, 4, 8, 16, 32, 64, 128 };
	uint8_t *data = stream->data + stream->count, *flags = stream->flags + stream->count;
	struct halves halves;

	split_lines(lines, count, &halves);
	if (memcmp(pins + TRACE_D0, usual_pins, sizeof(usual_pins)) == 0) {
		memcpy(data, halves.low, count);
	} else {
		memset(data, 0, count);
		for (unsigned bit = 0; bit < 8; bit++)
			mark_level(&halves, count, pins[TRACE_D0 + bit], true, (uint8_t)(1 << bit),
				   data);
	}
	memset(flags, 0, count);
	mark_level(&halves, count, pins[TRACE_A0], true, CYCLE_A0, flags);
	mark_level(&halves, count, pins[TRACE_RW], false, CYCLE_WRITE, flags);
	mark_level(&halves, count, pins[TRACE_SYNC], true, CYCLE_SYNC, flags);
	mark_level(&halves, count, pins[TRACE_NOT_RESET], false, CYCLE_HELD, flags);
	mark_level(&halves, count, pins[TRACE_A14], true, CYCLE_A14, flags);
}

/* Finds the cycles that RDY holds. An NMOS chip ignores it while writing. */
static void find_waits(const struct intake *intake, const uint16_t *lines, unsigned count,
		       struct plane *waits)
{
	const struct trace_config *config = intake->config;
	uint16_t rdy = config->cpu == TRACE_2A03 ? 0 : config->pins[TRACE_RDY];
	uint16_t read = config->cpu == TRACE_65C02 ? 0 : config->pins[TRACE_RW];

	scan_wide_block(intake->latch.scanner, lines, rdy ? count : 0,
			(struct pattern){ rdy | read, read }, waits->words);
}

/* Makes converted cycles part of the stream. They lie `gap` cycles after its end. */
static void keep_cycles(struct intake *intake, unsigned gap, unsigned count)
{
	struct stream *stream = intake->stream;
	uint8_t *data = stream->data + stream->count, *flags = stream->flags + stream->count;

	if (count == 0)
		return;
	if (intake->waits)
		stream_add_stall(stream, stream->count, intake->waits);
	intake->waits = 0;
	if (gap) {
		memmove(data, data + gap, count);
		memmove(flags, flags + gap, count);
	}
	stream->count += count;
}

static void take_cycles(struct intake *intake, const uint16_t *lines, unsigned count)
{
	const struct oddity *oddity = intake->run.oddities,
			    *oddities_end = oddity + intake->run.oddity_count;
	struct stream *stream = intake->stream;
	unsigned start = 0, gap = 0;
	struct plane waits;

	convert(intake->config->pins, lines, count, stream);
	find_waits(intake, lines, count, &waits);
	for (struct plane_cursor cursor = plane_start(&waits); start < count; gap++) {
		unsigned wait = plane_next(&cursor), end = MIN(wait, count), first = stream->count;

		keep_cycles(intake, gap, end - start);
		for (; oddity < oddities_end && oddity->index < end; oddity++) {
			stream->flags[first + oddity->index - start] |= oddity->flags;
			if (oddity->stretch)
				stream_add_stall(stream, first + oddity->index - start,
						 oddity->stretch);
		}
		if (wait < count)
			intake->waits++;
		if (oddity < oddities_end && oddity->index == wait)
			intake->waits += oddity++->stretch;
		start = end + 1;
	}
	if (intake->config->cpu == TRACE_2A03)
		nes_dma_flag_dmc(intake->config, lines, count, stream);
}

/* Returns the block, or a copy where the loops would read before or after the caller's samples. */
static const uint16_t *pad_block(struct intake *intake, const uint16_t *samples, size_t first,
				 unsigned count, uint16_t copy[LATCH_HISTORY + BLOCK_SAMPLES])
{
	const uint16_t *block = samples + first;

	if (first == 0 || count < BLOCK_SAMPLES) {
		memcpy(copy, intake->history, sizeof(intake->history));
		block = memcpy(copy + LATCH_HISTORY, block, count * sizeof(*block));
		memset(copy + LATCH_HISTORY + count, 0, (BLOCK_SAMPLES - count) * sizeof(*block));
	}
	memcpy(intake->history, block + count - LATCH_HISTORY, sizeof(intake->history));
	return block;
}

size_t intake_feed(struct intake *intake, const uint16_t *samples, size_t first, size_t count)
{
	uint16_t copy[LATCH_HISTORY + BLOCK_SAMPLES];
	struct cycle_run *run = &intake->run;

	while (first < count && run->count <= BLOCK_SAMPLES - MOST_BLOCK_CYCLES) {
		unsigned size = (unsigned)MIN(count - first, BLOCK_SAMPLES);
		const uint16_t *block = pad_block(intake, samples, first, size, copy);

		first += size;
		if (!intake->config->pins[TRACE_CLOCK]) {
			take_cycles(intake, block, size);
			return first;
		}
		latch_read(&intake->latch, block, size, run);
	}
	take_cycles(intake, run->lines + LATCH_HISTORY, run->count);
	memmove(run->lines, run->lines + run->count, LATCH_HISTORY * sizeof(*run->lines));
	run->count = run->oddity_count = 0;
	return first;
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
	const struct m6502_opcode *opcodes = trace_opcodes(intake->config);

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
