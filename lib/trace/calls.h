/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Finds the calls in a trace. One runs from a routine's first instruction through the return, jump
 * or TXS after which its return address is no longer on the stack. Going by the stack pointer, and
 * not by pairing JSR with RTS, is what makes dispatch through RTS and dropped returns come out
 * right.
 */

#include "lib/trace/trace.h"

/* Stands for whatever runs outside every call that was seen to start. */
#define NO_ROUTINE 0x10000
#define MAX_CALL_DEPTH 256

struct call {
	uint32_t routine, caller;
	uint32_t site;	      /* The address of the instruction that led to it. */
	uint32_t first_bytes; /* Of its first instruction, if it is the tracker's entry. */
	bool is_interrupt;
	bool is_recursive; /* A call of the same routine, further out, has this one's cycles too. */
	uint64_t clock;
	bool is_whole;		 /* False if the trace broke off first. */
	bool is_buried;		 /* Not whole, as deeper calls overwrote its return address. */
	uint64_t elapsed;	 /* With stalls, and with the interrupts that came during it. */
	uint64_t cycles, stalls; /* Its own and its callees', without those interrupts. */
};

struct call_sink {
	void (*on_call)(void *context, const struct call *call); /* As it ends. */
	void *context;
};

/* `entry` is an address that starts a call however it is reached, or NO_ROUTINE. */
struct call_tracker *call_tracker_new(const struct call_sink *sink, uint32_t entry);
void call_tracker_free(struct call_tracker *tracker); /* Accepts NULL. */

void call_tracker_add(struct call_tracker *tracker, const struct trace_batch *batch);

/* When the oldest open call of the entry began, or UINT64_MAX. */
uint64_t call_tracker_entry_clock(const struct call_tracker *tracker);
