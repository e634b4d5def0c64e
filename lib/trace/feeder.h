/* SPDX-License-Identifier: MIT */
#pragma once

/* Turns samples into a stream's cycles, and sets stalls apart. */

#include "lib/base/speed.h"
#include "lib/bus/scan.h"
#include "lib/trace/stream.h"
#include "lib/trace/tracer.h"

/* Reads the bus at each fall of the CPU's clock, which makes one sample of each cycle. */

#define LATCH_HISTORY 4 /* How many samples before a block, or cycles before a run, are read. */
#define MOST_BLOCK_CYCLES (BLOCK_SAMPLES / 2)

/* A cycle that is not one period long. */
struct odd_cycle {
	unsigned index;
	uint8_t flags; /* Of enum cycle_flag. */
	uint64_t stretch;
};

/* The cycles of several blocks. */
struct cycle_run {
	unsigned count, odd_count;
	uint16_t lines[LATCH_HISTORY + BLOCK_SAMPLES + PICK_SLACK];
	struct odd_cycle odd_cycles[BLOCK_SAMPLES];
};

struct latch {
	const struct trace_config *config;
	const struct scanner *scanner;
	unsigned shortest, longest; /* A cycle of one period, in samples. */
	int64_t last_fall;	    /* From the next block's start. */
	bool was_clock_low;
	/* All, those that did not end a cycle of one period, and of those the early ones. */
	uint64_t falls, odd_falls, early_falls;
};

void latch_init(struct latch *latch, const struct trace_config *config);

/*
 * Adds a block's cycles to a run that has room for MOST_BLOCK_CYCLES. It reads the samples in whole
 * words of a plane.
 */
void latch_read(struct latch *latch, const uint16_t *samples, unsigned count,
		struct cycle_run *run);

struct feeder {
	const struct trace_config *config;
	struct stream *stream;
	struct latch latch;
	uint64_t waits;			 /* Clocks that go to the next cycle. */
	uint16_t history[LATCH_HISTORY]; /* The last samples. */
	struct cycle_run run;
};

/* The feeder must be zeroed. */
void feeder_init(struct feeder *feeder, const struct trace_config *config, struct stream *stream);

/*
 * Takes samples from number `first` on, and returns where it stopped. They make BLOCK_SAMPLES
 * cycles at most, for which the stream must have room.
 */
size_t feeder_feed(struct feeder *feeder, const uint16_t *samples, size_t first, size_t count);

/* Settles the cycles that later ones can no longer change. */
void feeder_settle(struct feeder *feeder);

/* Settles the rest, and ends the stream. */
void feeder_finish(struct feeder *feeder);

/* nes_dma.c */
#define NES_DMA_LONGEST 640 /* A sprite DMA with sample fetches inside it, and to spare. */

/*
 * Flags what may be a sample fetch among the stream's newest `count` cycles, whose levels these
 * are. The four levels before them are read too, and a vector's worth after. Some instructions
 * look the same, so the follower decides.
 */
void nes_dma_flag_dmc(const struct trace_config *config, const uint16_t *lines, unsigned count,
		      struct stream *stream);

/* Makes a stall of each sprite DMA that starts in an unsettled cycle, but the last `margin`. */
void nes_dma_cut_sprites(const struct trace_config *config, struct stream *stream, unsigned margin);
