/* SPDX-License-Identifier: MIT */
#pragma once

/* Follows the CPU through a stream, finds its place when it has none, and reports to a sink. */

#include "lib/trace/instruction.h"
#include "lib/trace/tracer.h"

/* Finds where instructions start, and where in the program they are, when that is not known. */

/*
 * Where the registers do not say how long an instruction is, or a DMC fetch may be inside it, the
 * bus can be read in several ways. The cycles that follow soon rule out all but one.
 */

/* How far ahead a reading is tried. A few instructions more than this are looked at. */
#define READING_HORIZON 256

struct step_reading {
	struct registers cpu; /* After it. */
	unsigned cycles;
	enum step_kind kind;
	unsigned cut_at, cut; /* Cycles among its own that are a stall. */
	int likelihood;	      /* Decides where the bus rules out neither. Zero with no DMC fetch. */
};

enum reading_outcome {
	READING_FOUND,
	READING_DOUBTFUL,
	READING_NONE,
};

/* Reads the instruction at cycle `at`. If there is no way to, `mismatch` says why. */
enum reading_outcome reading_choose(const struct stream *stream, const struct bus_rules *rules,
				    const struct registers *cpu, unsigned at,
				    struct step_reading *reading, const char **mismatch);

/* Whether some readings from `at` get that many cycles on, or to the capture's end. */
bool reading_lasts(const struct stream *stream, const struct bus_rules *rules,
		   const struct registers *cpu, unsigned at, unsigned cycles);

/* Whether the capture ends before an instruction at `at` is sure to. */
static inline bool reading_meets_end(const struct stream *stream, unsigned at)
{
	return stream->has_ended && at + LONGEST_INSTRUCTION >= stream->count;
}

/* Searches look this far past where they start, and this far back. */
#define SEARCH_AHEAD (READING_HORIZON + 160)
#define SEARCH_BEHIND 32

#define RECENT_INSTRUCTIONS 128

/* The last that were followed before the place was lost. */
struct recent_code {
	unsigned count;
	struct {
		uint16_t address;
		uint32_t bytes;
	} instructions[RECENT_INSTRUCTIONS];
};

struct searcher {
	const struct trace_config *config;
	const struct stream *stream;
	struct bus_rules rules;
	int hold_end; /* The cycle after the latest that was held. */
	struct recent_code recent;
};

struct trace_start {
	unsigned at;
	unsigned pc; /* May be UNKNOWN. */
	bool is_reset;
};

/* Whether instructions can be followed from `at`, or from a place soon after that it leads to. */
bool searcher_try(const struct searcher *searcher, unsigned at, struct trace_start *place);

/* The steps that have been followed, and are not yet handed over. */
struct step_log {
	unsigned count, turn_count;
	struct trace_step steps[STREAM_CYCLES + 1];
	uint16_t turns[STREAM_CYCLES];
};

SPECIALISED struct trace_step step_at(unsigned at, const struct registers *cpu)
{
	return (struct trace_step){ (uint16_t)cpu->pc, (uint16_t)at, cpu->stack, STEP_PLAIN };
}

/*
 * The hot loop: follows instructions while nothing about them is unusual. Starts at cycle `at`,
 * with a known PC, and returns where it stopped. Only a flag can stop it, so the caller must have
 * put CYCLE_BROKEN somewhere ahead.
 */
unsigned follow_fast(const struct stream *stream, const struct bus_rules *rules,
		     struct registers *cpu, unsigned at, struct step_log *log);

/* The same, up to the instruction that cycle `limit` is in, and quicker through idle loops. */
unsigned follow_loops(struct stream *stream, const struct bus_rules *rules, struct registers *cpu,
		      unsigned at, unsigned limit, struct step_log *log);

struct follower {
	struct trace_totals totals;
	struct stream *stream;
	struct trace_sink sink;
	struct searcher searcher;
	unsigned at;

	bool is_following;
	struct registers cpu;
	/* While it is not following. */
	bool is_held;
	uint64_t gap_clock;

	struct step_log log;
	struct trace_stall stalls[STREAM_CYCLES];
};

/* The follower must be zeroed. */
void follower_init(struct follower *follower, const struct trace_config *config,
		   struct stream *stream, const struct trace_sink *sink);

/* Goes as far as the settled cycles allow, and drops those that it is done with. */
void follower_run(struct follower *follower);
