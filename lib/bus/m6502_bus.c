/* SPDX-License-Identifier: MIT */
#include "lib/bus/m6502_bus.h"

#include <string.h>

/* Counted from the first sample with the clock low. Write data is the last to settle. */
#define ADDRESS_SAMPLE (-2)
#define DATA_SAMPLE (-1)

#define SAMPLE_SIZE ((int)sizeof(uint16_t))

void m6502_bus_init(struct m6502_bus *bus, struct probe *probe, const struct m6502_wiring *wiring)
{
	*bus = (struct m6502_bus){ .probe = probe, .wiring = wiring };
	bus->data_mask = probe_pattern(probe, "11111111").mask;
	grid_init(&bus->grid, probe, &wiring->clock);
}

static uint64_t sample_at(const struct m6502_bus *bus, unsigned index)
{
	return bus->sample + bus->falls.positions[index];
}

void m6502_bus_fault(struct m6502_bus *bus, unsigned index, const char *text)
{
	probe_fault(bus->probe, sample_at(bus, index), "%s", text);
	span_spoil(&bus->span.state);
	bus->first = MAX(bus->first, index + 1);
}

static uint16_t load_sample(const uint8_t *block, int position)
{
	uint16_t sample;

	memcpy(&sample, block + position * SAMPLE_SIZE, sizeof(sample));
	return sample;
}

/* Returns the index of the last cycle of an illegal length, or -1. */
static int read_cycles(struct m6502_bus *bus, const uint8_t *block)
{
	const unsigned count = bus->count, data_mask = bus->data_mask;
	uint64_t periods = bus->periods[END_MARK_CYCLES - 1];
	int previous = bus->last_fall, illegal = -1;

	for (unsigned i = 0; i < count; i++) {
		int fall = bus->falls.positions[i];
		unsigned length = bus->periods_of[MIN(fall - previous, MAX_CYCLE_SAMPLES)];

		if (G_UNLIKELY(length == 0) && (i > 0 || bus->has_last_fall))
			illegal = (int)i;
		periods += length;
		bus->periods[END_MARK_CYCLES + i] = periods;
		bus->lines[END_MARK_CYCLES + i] =
			(uint16_t)((load_sample(block, fall + ADDRESS_SAMPLE) & ~data_mask) |
				   (load_sample(block, fall + DATA_SAMPLE) & data_mask));
		previous = fall;
	}
	bus->last_fall = previous - BLOCK_SAMPLES;
	bus->has_last_fall = true;
	return illegal;
}

/* Returns the position of the sample after the last phase that lasts only one, or -1. */
static int find_spike(const struct trace *clock)
{
	for (unsigned word = BLOCK_WORDS; word-- > 0;) {
		uint64_t middle = trace_earlier(clock, word, 1);
		uint64_t spikes = (middle ^ trace_word(clock, word)) &
				  (middle ^ trace_earlier(clock, word, 2));

		if (spikes)
			return (int)((word + 1) * WORD_SAMPLES) - 1 - __builtin_clzll(spikes);
	}
	return -1;
}

/* The index of the first cycle to end at or after a position, or else of the last. */
static int index_from(const struct m6502_bus *bus, int position)
{
	unsigned index = 0;

	while (index + 1 < bus->count && bus->falls.positions[index] < position)
		index++;
	return (int)index;
}

bool m6502_bus_enter(struct m6502_bus *bus, const uint8_t *block, uint64_t sample)
{
	struct probe *probe = bus->probe;
	/* A spike can cut a stretched cycle into two of a legal length. */
	int spike = bus->wiring->wide_phases ? find_spike(&bus->clock_low) : -1;
	int illegal;

	probe->scanner->list(&bus->next_falls, &bus->falls);
	probe->scanner->match16(block - WORD_SAMPLES * SAMPLE_SIZE,
				G_N_ELEMENTS(bus->clock_low.words),
				probe_low(probe, bus->wiring->clock.signal), bus->clock_low.words);
	trace_find_starts(&bus->clock_low, &bus->next_falls);
	if (!grid_advance(&bus->grid, &bus->next_falls, sample)) {
		span_spoil(&bus->span.state);
		bus->has_last_fall = false;
		bus->last_fall = -1;
		return false;
	}

	bus->sample = sample - BLOCK_SAMPLES;
	bus->first = 0;
	bus->count = bus->falls.count;
	illegal = read_cycles(bus, block - BLOCK_SAMPLES * SAMPLE_SIZE);
	if (spike >= 0)
		illegal = MAX(illegal, index_from(bus, spike));
	if (illegal >= 0)
		m6502_bus_fault(bus, (unsigned)illegal,
				"a clock cycle has an impossible length, so samples were lost or "
				"the clock is noisy; check the analyzer's USB connection, the "
				"clock's probe and its ground");
	return true;
}

unsigned m6502_bus_find(const struct m6502_bus *bus, struct pattern pattern, struct plane *found)
{
	unsigned words = bus->count / WORD_SAMPLES + 1;

	bus->probe->scanner->match16((const uint8_t *)m6502_bus_cycles(bus), words, pattern,
				     found->words);
	found->words[words - 1] &= (UINT64_C(1) << bus->count % WORD_SAMPLES) - 1;
	for (unsigned word = 0; word < bus->first / WORD_SAMPLES; word++)
		found->words[word] = 0;
	found->words[bus->first / WORD_SAMPLES] &= UINT64_MAX << bus->first % WORD_SAMPLES;
	return words;
}

/* Opens the span if its launch ends before the cycle at `index`. */
static void finish_launch(struct m6502_bus *bus, unsigned index)
{
	struct m6502_span *span = &bus->span;

	if (span->state == SPAN_LAUNCHING && span->launch_end < bus->cycle_number + index) {
		span->state = SPAN_OPEN;
		span->start_periods =
			bus->periods[END_MARK_CYCLES + (span->launch_end - bus->cycle_number)];
	}
}

void m6502_bus_leave(struct m6502_bus *bus)
{
	finish_launch(bus, bus->count);
	memmove(bus->lines, bus->lines + bus->count, END_MARK_CYCLES * sizeof(*bus->lines));
	memmove(bus->periods, bus->periods + bus->count, END_MARK_CYCLES * sizeof(*bus->periods));
	bus->cycle_number += bus->count;
}

static bool measure_span(const struct m6502_bus *bus, unsigned mark_index, struct span *figures)
{
	const struct m6502_span *span = &bus->span;
	uint64_t cycles = bus->cycle_number + mark_index - span->launch_end;
	uint64_t others = END_MARK_CYCLES + span->stolen_cycles;

	if (span->state != SPAN_OPEN || cycles < others)
		return false;
	*figures = (struct span){
		/* The layout puts the last cycle before the mark's store at the mark's index. */
		.elapsed = bus->periods[mark_index] - span->start_periods,
		.cycles = span->hidden ? 0 : cycles - others,
		.accesses = cycles - others,
		.cycles_known = !span->hidden,
		.write_digest = span->write_digest,
	};
	return true;
}

void m6502_bus_mark(struct m6502_bus *bus, unsigned index)
{
	struct mark mark = { .sample = sample_at(bus, index) };

	if (m6502_bus_a0(bus, index)) {
		mark.kind = MARK_BYTE;
		mark.byte = m6502_bus_data(bus, index);
		bus->span.state = SPAN_NONE;
	} else if (bus->span.state == SPAN_NONE) {
		mark.kind = MARK_BEGIN;
		bus->span = (struct m6502_span){
			.state = SPAN_LAUNCHING,
			.launch_end =
				bus->cycle_number + index + bus->probe->config.launch_accesses,
		};
	} else {
		mark.kind = MARK_END;
		finish_launch(bus, index);
		if (!measure_span(bus, index, &mark.span))
			span_refuse(bus->probe, bus->span.state, mark.sample);
		bus->span.state = SPAN_NONE;
	}
	probe_emit(bus->probe, &mark);
}
