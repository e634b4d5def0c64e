/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Makes a profile from a stream of steps, whatever its source. docs/profiling.md has the rules.
 * With a model, which daemon/bench/virtual/play.h then feeds:
 *
 *	console_load(console, program, err);
 *	console_profile(console, profiler);
 *	while (!profiler_status(profiler).is_done)
 *		console_run_frame(console);
 *	profiler_finish(profiler, arena, &profile);
 */

#include "lib/cpu/effect.h"
#include "lib/machine/machine.h"
#include "lib/profile/profile.h"
#include "lib/profile/program_map.h"

/* Addresses are as steps have them. */
struct profiled_call {
	uint32_t routine, caller; /* STEP_NO_ADDRESS stands for what is outside any known call. */
	uint32_t site;		  /* The instruction that led to it. */
	bool is_handler, has_caller;
	bool is_in_handler, is_in_wait; /* A handler is in itself. */
	bool is_whole;			/* Seen from its first instruction through its return. */
	bool is_recursive; /* A call of the same routine, further out, has its cycles too. */
	int64_t frame;	   /* In which it began; 0 is start-up. */
	uint64_t clock, elapsed;
	uint64_t cycles, stalls; /* With its callees and its waiting, and without interrupts. */
};

/* All that it points to must outlive the profiler. */
struct profiler_config {
	const struct machine *machine;
	const struct machine_region *region;
	const struct instruction_set *instructions; /* NULL for the machine's usual CPU. */
	size_t bank_size; /* In which routines' banks are counted; 16 KiB unless given. */
	const struct program_map *map; /* May be NULL. */
	const uint32_t *segment_starts;
	size_t segment_count;
	uint32_t end_address; /* To which the program returns, or 0. That frame is the last. */
	struct map_place_list idle_routines;
	bool has_system; /* Its interrupts run all along, so they do not end start-up. */
	/* If not zero, steps in this bank are our filing system's, and their time is unknown. */
	uint32_t filing_bank;
	/* Frames 1 to `skipped_frames` are left out, and so is all after `frames` more, if given.
	 */
	int64_t skipped_frames, frames;
	/* As suits a capture: the routines' totals take in start-up, and their waiting. */
	bool counts_everything;

	/* Either may be NULL. Both are called in start-up and skipped frames too. */
	void *context;
	/*
	 * The game's loop has come to its wait for the next frame, even if it need not wait. A
	 * model is at that very instruction, except the first time that a wait is found. A loop
	 * that waits for several frames in a row turns once for each.
	 */
	void (*on_turn)(void *context, int64_t frame);
	void (*on_call)(void *context, const struct profiled_call *call); /* As it ends. */
};

struct profiler_status {
	/*
	 * The one that is running, or 0 in start-up. Frame 1 may only be known for what it is when
	 * its interrupt is taken, which is before the program can poll a pad in it.
	 */
	int64_t frame;
	bool is_done;
	bool has_returned;
	bool has_waited; /* For a frame, ever. */
	bool waits_for_input;
	uint32_t address; /* Of the latest instruction. */
	/* Such as "an illegal instruction": the first that the program did not recover from. */
	const char *crash;
	uint32_t crash_address;
};

struct profiler *profiler_new(const struct profiler_config *config);
void profiler_free(struct profiler *profiler); /* Accepts NULL. */

/* `clock`, `cycles` and `stack` are as they stand before the first step. */
struct step_stream *profiler_start(struct profiler *profiler, uint64_t clock, uint32_t cycles,
				   uint32_t stack);
/* Says when the next vertical blank starts, before any step that passes it is added. */
void profiler_expect_blank(struct profiler *profiler, uint64_t clock);

struct profiler_status profiler_status(struct profiler *profiler);
bool profiler_is_outside_calls(struct profiler *profiler);
/* "update+12 ($00A3F2)", or "$00A3F2". It lives as long as the profiler. */
const char *profiler_describe(struct profiler *profiler, uint32_t address);
/* The address that steps have for a place, or STEP_NO_ADDRESS. */
uint32_t profiler_address_of(const struct profiler *profiler, const struct map_place *place);

/* Once only. Leaves the variant and the scene unknown; a frame that has not ended has no row. */
void profiler_finish(struct profiler *profiler, struct arena *arena,
		     struct program_profile *profile);

/* What was spent at an address, with waiting. */
struct address_cost {
	uint32_t address;
	uint32_t routine; /* In which it first ran. */
	uint32_t bytes;	  /* Of a 6502's instruction, from the lowest up. */
	uint64_t count, cycles, stalls;
};

/* A new GArray of those, by address. */
GArray *profiler_list_addresses(const struct profiler *profiler);
