/* SPDX-License-Identifier: MIT */
#include "lib/bus/m68k_bus.h"

#include <stdlib.h>

enum {
	CYCLE_CLOCKS = 4,
	TAS_CLOCKS = 10,
	/* DIVS, the slowest instruction, leaves the bus for under 160 clocks. STOP has no limit. */
	LONGEST_IDLE_CLOCKS = 200,
	LONG_AGO_CLOCKS = 1 << 20,
	/* Until then the grid cannot tell lost samples from drift. */
	SETTLED_BLOCKS = 4,
	MAX_RESIDUAL = CLOCK_ONE * 35 / 100,
};

void m68k_bus_init(struct m68k_bus *bus, struct probe *probe, const struct grid *grid)
{
	*bus = (struct m68k_bus){ .probe = probe, .grid = grid };
	m68k_calibration_init(&bus->calibration);
}

void m68k_bus_lose_time(struct m68k_bus *bus)
{
	bus->timed = false;
	span_spoil(&bus->span.state);
}

/* A negative index reaches into earlier blocks. */
static struct m68k_edge edge_at(const struct m68k_bus *bus, int index)
{
	if (index < 0)
		return bus->past[END_MARK_EDGES + index];
	return (struct m68k_edge){ bus->sample + bus->edges.positions[index],
				   bus->first_clock + bus->clocks[index] };
}

static int index_at(const struct m68k_bus *bus, unsigned position)
{
	unsigned word = position / WORD_SAMPLES;
	uint64_t earlier = (UINT64_C(1) << position % WORD_SAMPLES) - 1;

	return bus->edges.word_starts[word] +
	       __builtin_popcountll(bus->edge_plane.words[word] & earlier);
}

static struct rounding plan_rounding(const struct m68k_bus *bus)
{
	const unsigned fall = bus->rise_first, rise = !fall;
	int64_t origin = bus->grid->origin - bus->calibration.fall - bus->first_clock * CLOCK_ONE;
	int64_t previous = bus->timed ? edge_at(bus, -1).clock - bus->first_clock : INT64_MIN;
	struct rounding rounding = {
		.rate = bus->grid->rate,
		.max_residual = MAX_RESIDUAL,
		.previous = (int32_t)MAX(previous, -LONG_AGO_CLOCKS),
	};

	rounding.origin[fall] = (int32_t)origin;
	rounding.usual_most[fall] = LONGEST_IDLE_CLOCKS;
	rounding.origin[rise] = (int32_t)origin - bus->calibration.width + CYCLE_CLOCKS * CLOCK_ONE;
	rounding.shortest[rise] = CYCLE_CLOCKS;
	rounding.usual_most[rise] = TAS_CLOCKS - 1;
	return rounding;
}

static void find_long_edges(struct m68k_bus *bus, const struct rounding *rounding)
{
	int32_t previous = rounding->previous;

	for (unsigned i = 0; i < bus->edges.count; previous = bus->clocks[i++]) {
		bool rise = i % 2 != bus->rise_first;

		if (bus->clocks[i] - previous > rounding->usual_most[i % 2])
			plane_set(rise ? &bus->long_cycles : &bus->hidden, bus->edges.positions[i]);
	}
}

static bool time_edges(struct m68k_bus *bus)
{
	struct rounding rounding;
	unsigned flags;

	m68k_calibration_update(&bus->calibration);
	if (!bus->calibration.valid || bus->grid->age < SETTLED_BLOCKS)
		return false;
	bus->first_clock = (bus->grid->origin - bus->calibration.fall) >> CLOCK_SHIFT;
	rounding = plan_rounding(bus);
	flags = bus->probe->scanner->round(&bus->edges, &rounding, bus->clocks);
	if (flags & (ROUNDING_OFF_GRID | ROUNDING_SHORT)) {
		probe_fault(bus->probe, bus->sample,
			    "%s, so samples were lost or /AS is noisy; check the analyzer's USB "
			    "connection, the /AS probe and its ground",
			    flags & ROUNDING_OFF_GRID
				    ? "an edge of /AS is out of step with the clock"
				    : "a bus cycle is shorter than four clocks");
		bus->calibration.valid = false;
		return false;
	}
	if (flags & ROUNDING_LONG)
		find_long_edges(bus, &rounding);
	if (!bus->timed)
		bus->past[END_MARK_EDGES - 1].clock = bus->first_clock - LONG_AGO_CLOCKS;
	return true;
}

void m68k_bus_enter(struct m68k_bus *bus, const struct trace *restrict strobe, uint64_t sample)
{
	for (unsigned word = 0; word < BLOCK_WORDS; word++) {
		uint64_t low = trace_word(strobe, word), was_low = trace_earlier(strobe, word, 1);

		bus->edge_plane.words[word] = low ^ was_low;
		bus->rises.words[word] = was_low & ~low;
		bus->long_cycles.words[word] = 0;
		bus->hidden.words[word] = 0;
	}
	bus->sample = sample;
	bus->rise_first = trace_earlier(strobe, 0, 1) & 1;
	bus->probe->scanner->list(&bus->edge_plane, &bus->edges);
	if (time_edges(bus))
		bus->timed = true;
	else
		m68k_bus_lose_time(bus);
}

bool m68k_bus_has_narrow_gaps(const struct m68k_bus *bus)
{
	/* Three samples, and room for jitter. */
	int32_t safe_gap = bus->grid->rate * 27 / 8;

	return bus->timed && CYCLE_CLOCKS * CLOCK_ONE - bus->calibration.width < safe_gap;
}

static uint64_t find_hidden(const struct m68k_bus *bus, uint64_t after_sample)
{
	for (unsigned word = 0; word < BLOCK_WORDS; word++) {
		for (uint64_t bits = bus->hidden.words[word]; bits; bits &= bits - 1) {
			uint64_t sample = bus->sample + plane_position(word, bits);

			if (sample > after_sample)
				return sample;
		}
	}
	return UINT64_MAX;
}

/* Sums the lengths of the cycles that end at every other edge from `first` to `last`. */
static uint64_t sum_cycles(const struct m68k_bus *bus, int first, int last)
{
	int64_t clocks = 0;
	int rise = first;

	for (; rise <= MIN(last, 0); rise += 2)
		clocks += edge_at(bus, rise).clock - edge_at(bus, rise - 1).clock;
	for (; rise <= last; rise += 2)
		clocks += bus->clocks[rise] - bus->clocks[rise - 1];
	return (uint64_t)clocks;
}

/* Takes the block's edges into the span, up to the one at `index`. */
static void extend_span(struct m68k_bus *bus, int index)
{
	struct m68k_span *span = &bus->span;
	int summed;

	if (span->state == SPAN_LAUNCHING &&
	    (int64_t)(span->first_edge - bus->edge_number) <= index) {
		span->state = SPAN_OPEN;
		span->start = edge_at(bus, (int)(span->first_edge - bus->edge_number));
		span->summed_edge = span->first_edge;
	}
	if (span->state != SPAN_OPEN)
		return;
	summed = (int)(span->summed_edge - bus->edge_number);
	span->bus_clocks += sum_cycles(bus, summed + 2, index);
	span->summed_edge += (unsigned)(index - summed) & ~1U;
	if (span->hidden_sample == UINT64_MAX)
		span->hidden_sample = find_hidden(bus, span->start.sample);
}

void m68k_bus_leave(struct m68k_bus *bus)
{
	int count = (int)bus->edges.count;

	if (bus->timed) {
		extend_span(bus, count - 1);
		for (int i = 0; i < END_MARK_EDGES; i++)
			bus->past[i] = edge_at(bus, count - END_MARK_EDGES + i);
	}
	bus->edge_number += bus->edges.count;
}

void m68k_bus_calibrate(struct m68k_bus *bus, unsigned position)
{
	int index = index_at(bus, position);
	int32_t rate = bus->grid->rate, fall, next_fall;

	/* The few marks that cross into another block are not needed. */
	if (index == 0 || index + 1 == (int)bus->edges.count)
		return;
	fall = bus->edges.positions[index - 1] * rate;
	next_fall = bus->edges.positions[index + 1] * rate;
	if (abs(next_fall - fall - CYCLE_CLOCKS * CLOCK_ONE) < CLOCK_ONE / 2)
		m68k_calibration_add(&bus->calibration, (uint16_t)(bus->grid->origin + fall),
				     (int32_t)position * rate - fall);
}

void m68k_bus_begin(struct m68k_bus *bus, unsigned position)
{
	uint64_t edge = bus->edge_number + (unsigned)index_at(bus, position);

	bus->span = (struct m68k_span){
		.state = bus->timed ? SPAN_LAUNCHING : SPAN_SPOILED,
		.first_edge = edge + 2 * bus->probe->config.launch_accesses,
		.hidden_sample = UINT64_MAX,
	};
	probe_emit(bus->probe,
		   &(struct mark){ .kind = MARK_BEGIN, .sample = bus->sample + position });
}

/* Cuts the span where the first cycle of the end mark's instruction starts. */
static bool measure_span(const struct m68k_bus *bus, int mark_index, struct span *figures)
{
	const struct m68k_span *span = &bus->span;
	int stop_index = mark_index - (END_MARK_EDGES - 1);
	uint64_t edges = span->summed_edge - span->first_edge, bus_clocks;
	struct m68k_edge stop;

	if (span->state != SPAN_OPEN || edges < END_MARK_EDGES)
		return false;
	stop = edge_at(bus, stop_index);
	bus_clocks = span->bus_clocks - sum_cycles(bus, stop_index + 1, mark_index);
	figures->elapsed = (uint64_t)(stop.clock - span->start.clock);
	figures->accesses = (edges - END_MARK_EDGES) / 2;
	figures->cycles_known = span->hidden_sample > stop.sample;
	if (figures->cycles_known)
		figures->cycles = figures->elapsed - bus_clocks + CYCLE_CLOCKS * figures->accesses;
	return true;
}

void m68k_bus_end(struct m68k_bus *bus, unsigned position)
{
	struct mark mark = { .kind = MARK_END, .sample = bus->sample + position };
	int index = index_at(bus, position);

	extend_span(bus, index);
	if (bus->span.state == SPAN_SPOILED && !bus->calibration.valid)
		probe_fault(bus->probe, mark.sample,
			    "a timed pass came before %d steady marks had calibrated /AS; check "
			    "the /AS probe and its ground",
			    CALIBRATION_MARKS);
	else if (!measure_span(bus, index, &mark.span))
		span_refuse(bus->probe, bus->span.state, mark.sample);
	bus->span.state = SPAN_NONE;
	probe_emit(bus->probe, &mark);
}
