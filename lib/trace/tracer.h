/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Turns the samples of a 6502's bus into instructions. It streams in constant memory and does no
 * I/O. What it reports trails the input by up to STREAM_CYCLES.
 */

#include "lib/trace/config.h"
#include "lib/trace/trace.h"

struct trace_totals {
	uint64_t clocks; /* Of the whole capture, once it has ended. */
	uint64_t steps, unplaced_steps;
	uint64_t contradictions, resets;
	uint64_t skipped_clocks, held_clocks;
};

struct tracer *tracer_new(const struct trace_config *config, const struct trace_sink *sink);
void tracer_free(struct tracer *tracer); /* Accepts NULL. */

void tracer_feed(struct tracer *tracer, const uint16_t *samples, size_t count);

/* Reports the rest. Fails if the clock pin shows no clock, or one at another rate. */
bool tracer_finish(struct tracer *tracer, struct error *err);

/* How many samples have come since the clock last fell. */
uint64_t tracer_idle_samples(const struct tracer *tracer);

const struct trace_totals *tracer_totals(const struct tracer *tracer);
