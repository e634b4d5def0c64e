/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * A 68000's bus cycles, from /AS and a grid of CPU clocks, and the spans between its marks. What
 * makes a cycle a mark, and what else can take the bus, is the machine's business.
 *
 * For each block, call m68k_bus_enter(), then the mark functions in order, then m68k_bus_leave().
 * Positions count samples from the block's start, and a cycle's is the first with /AS high again.
 */

#include "lib/bus/grid.h"
#include "lib/bus/m68k_calibration.h"
#include "lib/bus/span_state.h"

/* An end mark's own cycle and the three fetches before it. */
#define END_MARK_EDGES 8

struct m68k_edge {
	uint64_t sample;
	int64_t clock; /* Where the bus cycle starts, for a fall, or ends, for a rise. */
};

struct m68k_span {
	enum span_state state;
	uint64_t first_edge; /* The rise that ends the launch, counted through the capture. */
	struct m68k_edge start;
	uint64_t summed_edge;	/* The last rise that `bus_clocks` includes. */
	uint64_t bus_clocks;	/* Inside bus cycles, with their waits. */
	uint64_t hidden_sample; /* Of the first event that hides `cycles`, or UINT64_MAX. */
};

struct m68k_bus {
	/* Set by m68k_bus_enter(). */
	struct plane rises;
	struct plane long_cycles; /* With enough waits to be a TAS instead. */
	/* Where something hides `cycles`. The machine adds its own before it passes any mark. */
	struct plane hidden;

	struct probe *probe;
	const struct grid *grid;
	struct m68k_calibration calibration;
	struct m68k_span span;

	uint64_t sample;      /* The block's first. */
	uint64_t edge_number; /* Of the block's first. */
	bool timed;	      /* Whether the block's edges have clocks. */
	bool rise_first;
	struct plane edge_plane;
	struct edge_list edges;
	int64_t first_clock;
	int32_t clocks[EDGE_LIST_ROOM]; /* From `first_clock`. */
	struct m68k_edge past[END_MARK_EDGES];
};

void m68k_bus_init(struct m68k_bus *bus, struct probe *probe, const struct grid *grid);

/* Takes where /AS is low, without its spikes. */
void m68k_bus_enter(struct m68k_bus *bus, const struct trace *strobe, uint64_t sample);
void m68k_bus_leave(struct m68k_bus *bus);

/* After a fault, or in place of a block that the grid does not trust. */
void m68k_bus_lose_time(struct m68k_bus *bus);

/* Whether /AS is high so briefly that one spike could leave a single sample between two cycles. */
bool m68k_bus_has_narrow_gaps(const struct m68k_bus *bus);

/* Every mark calibrates. The other two also report theirs. */
void m68k_bus_calibrate(struct m68k_bus *bus, unsigned position);
void m68k_bus_begin(struct m68k_bus *bus, unsigned position);
void m68k_bus_end(struct m68k_bus *bus, unsigned position);
