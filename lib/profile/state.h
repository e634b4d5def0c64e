/* SPDX-License-Identifier: MIT */
#pragma once

/* What the parts of the profiler share. Addresses are as steps have them. */

#include "lib/machine/ports.h"
#include "lib/profile/code_map.h"
#include "lib/profile/node_costs.h"

#define BATCH_STEPS 3456
#define KEPT_STEPS 640 /* Of the batch before, to look back on a loop. */
#define MAX_TAKEN_STEPS 128
#define MAX_DEPTH 256
#define MAX_PARKED_STACKS 16
#define MAX_NODES 0x10000
#define PAGE_SITES (1U << STEP_PAGE_BITS)
#define PAGE_COUNT (1U << (STEP_ADDRESS_BITS - STEP_PAGE_BITS))

/*
 * Where a routine may start. Whether one does is only settled at the end, since it may be reached
 * by a jump long before its first call. Those that are no routines then merge into their callers.
 */
struct routine_entry {
	uint32_t address;
	const struct map_label *label;
	const char *name; /* Of one that is inlined, or stands for no code. */
	bool is_routine;  /* For certain. */
	bool is_called, is_handler, is_inlined, is_idle;
	bool is_stub; /* It has no name, and only jumps to what has. */
	bool is_flowed_into, is_looped_to, is_jumped_far_to, has_returned;
	uint32_t jumped_from, trials;
	uint32_t spare_node; /* A root for it once the tree is full, or 0. */

	/* For the report. */
	size_t row;
	uint64_t sort_key;
	struct routine_entry *twin; /* The same function, where it is inlined or where it is not. */

	struct entry_totals {
		uint64_t calls, inclusive, stalls;
		uint64_t whole_calls, whole_cycles, least;
		struct profiled_call worst;
	} totals;
};

/* Node 0 is the parent of the roots. */
struct node {
	struct routine_entry *entry;
	uint32_t parent, first_child, sibling;
	bool is_recursive;
	struct node_totals {
		uint32_t frame_busy;
		uint64_t calls, cycles, stalls, idle, unknown;
	} totals;
};

/* A chain of inlined functions. */
struct scope {
	struct scope *outer;
	struct routine_entry *entry;
	uint32_t base, node; /* The node that it last had, and under which. */
};

enum site_marks {
	MARK_ENTRY = 1 << 0,
	MARK_WAIT = 1 << 1,
	MARK_INLINED_CALL = 1 << 2,
	/* Each wait has one of the bits above these, which is set in the sites outside it. */
	FIRST_WAIT_BIT = 3,
};

/* The stretch between the starts of known routines that holds an address. */
struct extent {
	uint32_t low, span;
};

/* The instruction at an address. */
struct site {
	uint32_t code, marks;
	struct scope *scope;
	uint16_t patience; /* Jumps back to it, until its loop is looked at. */
	uint8_t flow;
	bool is_poll;
	uint32_t address;
	struct site_totals {
		uint64_t count, cycles, clocks;
	} totals[2]; /* Busy, and idle. */
	uint32_t operand, node, look_clock;
	struct extent extent;
	uint32_t extent_starts; /* How many routines were known when it was found. */
	uint16_t last_patience;
	uint8_t inlined_calls; /* How many of its scopes start here. */
	bool is_inside;	       /* A computed jump to it starts no routine. */
	struct routine_entry *entry;
	struct known_wait *wait; /* That it is the head of. */
};

struct known_wait {
	struct site *head;
	uint32_t mark, retries;
	enum port_kind port;
	bool is_endless, is_left_by_poll;
	bool ends_turns;
	bool is_after_start_up;
	int64_t beam_votes; /* How much more often it ended with the blank than otherwise. */
};

struct waiting {
	struct known_wait *wait; /* NULL when busy. */
	uint64_t since;
};

/* Running sums. They are put back when a handler ends, so that what it interrupted never sees it.
 */
struct spent {
	uint64_t cycles, stalls;
	uint64_t busy_cycles, busy_stalls; /* Since counting began. */
};

struct open_call {
	struct routine_entry *entry;
	uint32_t node, site;
	uint32_t level; /* The stack pointer once its return address is gone. */
	bool is_tail;	/* Entered with no call, so that it may end with the one below. */
	bool is_handler, is_recursive, is_all_seen, starts_idling;
	const char *fault;
	int64_t frame;
	uint64_t clock;
	struct spent start;
	struct open_call *handler; /* The innermost at or below it. */
	struct spent interrupted;
	struct waiting interrupted_waiting;
};

/* A task's calls. The first never ends. */
struct call_stack {
	struct open_call *top;
	uint32_t base;	  /* The highest that its stack pointer can go. */
	uint32_t highest; /* That it has been outside any call. */
	bool has_base, is_pointer_loaded;
	bool is_uncounted; /* It was parked when counting began. */
	struct spent spent;
	struct waiting parked_waiting;
	struct open_call calls[MAX_DEPTH];
};

struct frame_row {
	struct frame_cost cost;
	struct known_wait *wait; /* In which it ended. */
	bool keeps_pace, is_unknown, has_filing;
};

struct frames {
	uint64_t start, end; /* Of the present one. */
	double exact_end;
	uint64_t blank_clocks, line_clocks;
	int64_t number, blanks;
	struct frame_row row, last;
	GArray *rows, *node_costs;
	struct node_costs_writer *costs;
	uint64_t blank_handled_clock; /* When the blank's interrupt returned, or else `start`. */
	/* A rest is a wait for a frame. */
	struct known_wait *last_rest;
	uint64_t rest_end, long_rest_end;
	uint64_t pace_deadline; /* A rest that ends by then shows that the last frame kept pace. */
	int64_t turn_frame;
	int64_t first_filing, last_filing; /* Of those listed that have such time, or zero. */
	bool is_raster_timed, is_timed_by_blank;
	bool is_last_in_doubt; /* It lags, unless this blank ends the next wait. */
	bool starts_next, is_last_listed, is_closed;
	bool has_returned; /* The program, to its system. */
};

struct profiler {
	struct step_stream stream;
	struct profiler_config config;
	const struct machine_ports *machine;
	const struct instruction_set *instructions;
	uint32_t address_mask, video_start, video_size;
	struct arena *arena;
	struct code_map *map;

	/* As of the latest step. */
	struct site *site;
	uint32_t watched;	   /* The marks that need a closer look. */
	struct extent extent;	   /* So does an address outside these. */
	const struct scope *scope; /* And any other scope. */
	bool needs_look;
	enum flow flow, first_turn;
	const char *fault, *halt;
	bool is_ever_interrupted, is_entering_handler, is_filing;

	/* All time up to here is booked. */
	uint64_t clock;
	uint32_t cycles;
	uint32_t node;
	struct waiting waiting;
	uint32_t passes;  /* Of a loop, that the present steps stand for. Totals get so many. */
	bool has_changed; /* See note_change(). */

	struct site ***pages;
	struct site unseen, surplus;
	GPtrArray *sites, *entries, *waits;
	GArray *routine_starts; /* Sorted addresses. */
	GHashTable *inlined, *scopes;
	struct routine_entry *outside, *unknown, *filing, *unknown_by_area[1 + STEP_MOST_AREAS];
	struct node *nodes;
	uint32_t node_count;
	bool is_tree_full;
	struct call_stack *stack; /* NULL while the CPU is not followed. */
	GPtrArray *parked;
	bool is_forwarding; /* The last turn led to a plain jump, as in a table of them. */
	struct known_wait *stop, *named_wait;
	struct frames frames;
	struct program_profile report;
	struct arena *report_arena;

	struct cpu_step *taken;
	struct cpu_step steps[KEPT_STEPS + BATCH_STEPS];
};

static inline uint64_t full_clock(const struct profiler *profiler, uint32_t clock)
{
	return profiler->clock + (uint32_t)(clock - (uint32_t)profiler->clock);
}

/*
 * For whatever does more than add to totals, and so would not come out the same if one pass of a
 * loop stood for many.
 */
static inline void note_change(struct profiler *profiler)
{
	profiler->has_changed = true;
}

/* repeats.c */
void repeats_take(struct profiler *profiler, const struct cpu_step *step,
		  const struct cpu_step *end); /* Any steps of one frame. */

/* steps.c */
void steps_take(struct profiler *profiler, const struct cpu_step *step, size_t count);
void steps_book(struct profiler *profiler, uint32_t clock, uint32_t cycles);

/* sites.c */
void sites_start(struct profiler *profiler);
struct site *site_at(struct profiler *profiler, uint32_t address); /* Makes it if need be. */
struct routine_entry *entry_new(struct profiler *profiler, uint32_t address, const char *name);
struct routine_entry *entry_at(struct profiler *profiler, struct site *site);
void entry_confirm(struct profiler *profiler, struct site *site);
struct extent extent_at(const struct profiler *profiler, uint32_t address);
struct extent site_extent(const struct profiler *profiler,
			  struct site *site); /* The same, sooner. */
void site_take_code(struct profiler *profiler, struct site *site, const struct cpu_step *step);

static inline struct site *site_find(const struct profiler *profiler, uint32_t address)
{
	struct site **page = profiler->pages[(address >> STEP_PAGE_BITS) % PAGE_COUNT];

	return page ? page[address % PAGE_SITES] : NULL;
}

static inline void site_add_runs(struct site *site, size_t is_idle, const struct cpu_step *step,
				 uint64_t runs)
{
	struct site_totals *totals = &site->totals[is_idle];

	totals->count += runs;
	totals->cycles += (step->cycles - step[-1].cycles) * runs;
	totals->clocks += (step->clock - step[-1].clock) * runs;
}

static inline bool is_filing_address(const struct profiler *profiler, uint32_t address)
{
	return profiler->config.filing_bank &&
	       (address & ~profiler->address_mask) == profiler->config.filing_bank;
}

/* tree.c */
uint32_t tree_child(struct profiler *profiler, uint32_t parent, struct routine_entry *entry);
uint32_t tree_scope_node(struct profiler *profiler, uint32_t base, struct scope *scope);

/* calls.c */
void calls_start(struct profiler *profiler, struct site *site, uint32_t stack);
/* Follows the flow of the last step to a site. */
void calls_arrive(struct profiler *profiler, struct site *site, const struct cpu_step *last);
void calls_interrupt(struct profiler *profiler, struct site *handler, uint32_t stack);
void calls_begin_handler(struct profiler *profiler, const struct site *site);
void calls_abandon(struct profiler *profiler);
void calls_restart_totals(struct profiler *profiler);
void calls_add_open_totals(struct profiler *profiler);

/* waits.c */
struct known_wait *wait_new(struct profiler *profiler, enum port_kind port);
bool wait_is_for_frame(const struct known_wait *wait);
void wait_begin(struct profiler *profiler, struct known_wait *wait);
void wait_end(struct profiler *profiler);
void waits_arrive(struct profiler *profiler, struct site *site, const struct cpu_step *step);

/* frames.c */
void frames_start(struct profiler *profiler);
void frames_expect_end(struct frames *frames, double clock);
void frames_end_frame(struct profiler *profiler);
void frames_note_interrupt(struct profiler *profiler);
void frames_note_return(struct profiler *profiler, const struct open_call *handler);
void frames_note_wait(struct profiler *profiler, struct known_wait *wait);
void frames_note_wait_end(struct profiler *profiler, const struct waiting *waiting);
void frames_note_video(struct profiler *profiler, uint64_t clock);
void frames_close(struct profiler *profiler);
bool frame_lags(const struct frame_row *row);
bool frames_have_wait(const struct profiler *profiler);

/* report.c */
void report_make(struct profiler *profiler); /* All but the frames, whose lag may yet change. */
void report_add_frames(struct profiler *profiler);
/* zero_page.c */
void report_variables(struct profiler *profiler);
