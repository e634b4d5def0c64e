/* SPDX-License-Identifier: MIT */
#pragma once

/* Turns samples into a stream's cycles, and sets stalls apart. */

#include "lib/trace/latch.h"
#include "lib/trace/stream.h"

struct intake {
	const struct trace_config *config;
	struct stream *stream;
	struct latch latch;
	uint64_t waits;			 /* Clocks that go to the next cycle. */
	uint16_t history[LATCH_HISTORY]; /* The last samples. */
	struct cycle_run run;
};

/* The intake must be zeroed. */
void intake_init(struct intake *intake, const struct trace_config *config, struct stream *stream);

/*
 * Takes samples from number `first` on, and returns where it stopped. They make BLOCK_SAMPLES
 * cycles at most, for which the stream must have room.
 */
size_t intake_feed(struct intake *intake, const uint16_t *samples, size_t first, size_t count);

/* Settles the cycles that later ones can no longer change. */
void intake_settle(struct intake *intake);

/* Settles the rest, and ends the stream. */
void intake_finish(struct intake *intake);
