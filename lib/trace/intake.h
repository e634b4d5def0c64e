/* SPDX-License-Identifier: MIT */
#pragma once

/* Turns samples into a stream's cycles: finds the clock's falls, and sets stalls apart. */

#include "lib/bus/scan.h"
#include "lib/trace/config.h"
#include "lib/trace/stream.h"

#define INTAKE_HISTORY 4 /* Samples, and also cycles, that are kept from one block to the next. */

struct intake {
	const struct trace_config *config;
	const struct scanner *scanner;
	struct stream *stream;
	uint64_t waits; /* Clocks that go to the next cycle. */

	unsigned shortest, longest; /* A cycle of one period, in samples. */
	int64_t last_fall;	    /* From the block's start. */
	bool has_fallen, was_clock_low;
	/* All, those that did not end a cycle of one period, and of those the early ones. */
	uint64_t falls, odd_falls, early_falls;
	uint16_t history[INTAKE_HISTORY];
	/* Each cycle's levels, as one sample. */
	uint16_t lines[INTAKE_HISTORY + BLOCK_SAMPLES + STREAM_SLACK];
};

void intake_init(struct intake *intake, const struct trace_config *config, struct stream *stream);

/*
 * Takes up to BLOCK_SAMPLES, for which the stream must have room as cycles. `has_history` says that
 * the samples before these are the capture's own, and `has_slack` that 64 more can be read.
 */
void intake_feed(struct intake *intake, const uint16_t *samples, unsigned count, bool has_history,
		 bool has_slack);

/* Settles the cycles that later ones can no longer change. */
void intake_settle(struct intake *intake);

/* Settles the rest, and ends the stream. */
void intake_finish(struct intake *intake);
