/* SPDX-License-Identifier: MIT */
#include "lib/trace/calls.h"

#include <glib.h>

/* Sums since the tracker began. */
struct moment {
	uint64_t cycles, stalls;
};

struct frame {
	struct call call;
	uint16_t level; /* The stack pointer once the return address is gone. */
	struct moment start;
	struct moment entry;	   /* What an interrupt took to reach its handler. */
	struct moment interrupted; /* By handlers, their entries included. */
	uint64_t callee_cycles;
	/* Depths: of the innermost handler's frame, and of the routine's next call outward. */
	uint16_t handler_depth, outer_depth;
};

struct call_tracker {
	struct call_sink sink;
	uint32_t entry;
	struct moment now;
	uint64_t clock_offset; /* From the sum of a moment to its clock. */
	uint16_t last_address; /* Of the batch before. */
	unsigned depth;
	struct frame frames[MAX_CALL_DEPTH];
	uint16_t depths[NO_ROUTINE + 1]; /* Of each routine's innermost call, or 0. */
};

/* The present step of a batch. */
struct cursor {
	const struct trace_batch *batch;
	size_t step, stall;
};

struct call_tracker *call_tracker_new(const struct call_sink *sink, uint32_t entry)
{
	struct call_tracker *tracker = g_new0(struct call_tracker, 1);

	tracker->sink = *sink;
	tracker->entry = entry;
	return tracker;
}

void call_tracker_free(struct call_tracker *tracker)
{
	g_free(tracker);
}

static inline struct frame *top(struct call_tracker *tracker)
{
	return &tracker->frames[tracker->depth - 1];
}

static inline struct moment since(const struct call_tracker *tracker, struct moment earlier)
{
	return (struct moment){ tracker->now.cycles - earlier.cycles,
				tracker->now.stalls - earlier.stalls };
}

static inline void move_to(struct call_tracker *tracker, struct cursor *cursor, size_t step)
{
	const struct trace_batch *batch = cursor->batch;

	if (tracker->sink.on_steps && step > cursor->step)
		tracker->sink.on_steps(tracker->sink.context, top(tracker)->call.routine, batch,
				       cursor->step, step);
	tracker->now.cycles +=
		(unsigned)(batch->steps[step].cycle - batch->steps[cursor->step].cycle);
	while (cursor->stall < batch->stall_count && batch->stalls[cursor->stall].step < step)
		tracker->now.stalls += batch->stalls[cursor->stall++].clocks;
	cursor->step = step;
}

static inline void leave(struct call_tracker *tracker, bool is_whole)
{
	struct frame *frame = top(tracker);
	struct moment taken = since(tracker, frame->start);
	struct call *call = &frame->call;

	tracker->depths[call->routine] = frame->outer_depth;
	call->is_whole = is_whole;
	call->elapsed = taken.cycles + taken.stalls;
	call->cycles = taken.cycles - frame->interrupted.cycles;
	call->stalls = taken.stalls - frame->interrupted.stalls;
	call->exclusive_cycles = call->cycles - frame->callee_cycles;
	if (tracker->sink.on_call)
		tracker->sink.on_call(tracker->sink.context, call);
	if (--tracker->depth == 0)
		return;

	struct frame *parent = top(tracker);

	if (call->is_interrupt) {
		parent->interrupted.cycles += frame->entry.cycles + taken.cycles;
		parent->interrupted.stalls += frame->entry.stalls + taken.stalls;
	} else {
		parent->interrupted.cycles += frame->interrupted.cycles;
		parent->interrupted.stalls += frame->interrupted.stalls;
		parent->callee_cycles += call->cycles;
	}
}

static void abandon_calls(struct call_tracker *tracker, unsigned depth)
{
	while (tracker->depth > depth)
		leave(tracker, false);
}

static inline struct frame *enter(struct call_tracker *tracker, uint32_t routine, uint16_t site,
				  uint16_t level, bool is_interrupt)
{
	/* The stack holds half as many return addresses, so these calls were never going to end. */
	if (G_UNLIKELY(tracker->depth == MAX_CALL_DEPTH))
		abandon_calls(tracker, 1);

	struct frame *frame = &tracker->frames[tracker->depth];

	frame->call.routine = routine;
	frame->call.caller = tracker->depth ? frame[-1].call.routine : NO_ROUTINE;
	frame->call.site = site;
	frame->call.is_interrupt = is_interrupt;
	frame->call.clock = tracker->now.cycles + tracker->now.stalls + tracker->clock_offset;
	frame->level = level;
	frame->start = tracker->now;
	frame->interrupted = (struct moment){ 0 };
	frame->callee_cycles = 0;
	frame->handler_depth =
		(uint16_t)(is_interrupt || tracker->depth == 0 ? tracker->depth + 1
							       : frame[-1].handler_depth);
	frame->outer_depth = tracker->depths[routine];
	frame->call.is_recursive = frame->outer_depth >= frame->handler_depth;
	tracker->depths[routine] = (uint16_t)++tracker->depth;
	return frame;
}

/* How many bytes more than its return address the innermost call has pulled, if any. */
static inline int overdraft(struct call_tracker *tracker, uint16_t stack)
{
	return tracker->depth > 1 ? (int16_t)(stack - top(tracker)->level) : -1;
}

static inline void take_turn(struct call_tracker *tracker, struct cursor *cursor, size_t index)
{
	const struct trace_step *step = &cursor->batch->steps[index], *next = step + 1;

	if (G_UNLIKELY(step->kind == STEP_INTERRUPT)) {
		move_to(tracker, cursor, index);

		struct moment before = tracker->now;

		move_to(tracker, cursor, index + 1);
		enter(tracker, next->address, step->address, step->stack, true)->entry =
			since(tracker, before);
		return;
	}
	move_to(tracker, cursor, index + 1);
	switch (step->kind) {
	case STEP_CALL:
	case STEP_BREAK:
		enter(tracker, next->address, step->address, step->stack, false);
		break;
	case STEP_RETURN:
		while (overdraft(tracker, next->stack) > 0)
			leave(tracker, true);
		/* Only one: its caller may have pulled its own return address, to put it back
		 * later. */
		if (overdraft(tracker, next->stack) == 0)
			leave(tracker, true);
		break;
	case STEP_STACK_LOST:
		abandon_calls(tracker, 1);
		break;
	default:
		while (overdraft(tracker, next->stack) >= 0)
			leave(tracker, true);
	}
}

/* Looks up to step `end` for the entry, which a jump or the code before it may also lead to. */
static void watch_entry(struct call_tracker *tracker, struct cursor *cursor, size_t end)
{
	const struct trace_batch *batch = cursor->batch;
	const struct trace_step *steps = batch->steps;

	for (size_t i = cursor->step; i < end; i++) {
		if (steps[i].address != tracker->entry || steps[i].kind == STEP_INTERRUPT)
			continue;
		if (top(tracker)->call.routine != tracker->entry) {
			move_to(tracker, cursor, i);
			enter(tracker, tracker->entry,
			      i ? steps[i - 1].address : tracker->last_address,
			      (uint16_t)(steps[i].stack + 1), false);
		}
		top(tracker)->call.first_bytes =
			trace_instruction_bytes(batch->opcodes, batch->data + steps[i].cycle);
	}
}

void call_tracker_add(struct call_tracker *tracker, const struct trace_batch *batch)
{
	struct cursor cursor = { .batch = batch };
	bool watches = tracker->entry != NO_ROUTINE;

	if (!batch->has_addresses)
		return;
	tracker->clock_offset = batch->clock - tracker->now.cycles - tracker->now.stalls;
	if (tracker->depth == 0)
		enter(tracker, NO_ROUTINE, 0, 0, false);
	for (size_t i = 0; i < batch->turn_count; i++) {
		if (watches)
			watch_entry(tracker, &cursor, batch->turns[i] + 1U);
		take_turn(tracker, &cursor, batch->turns[i]);
	}
	if (watches)
		watch_entry(tracker, &cursor, batch->count);
	move_to(tracker, &cursor, batch->count);
	tracker->last_address = batch->steps[batch->count - 1].address;
}

void call_tracker_break(struct call_tracker *tracker)
{
	abandon_calls(tracker, 0);
}

uint64_t call_tracker_entry_clock(const struct call_tracker *tracker)
{
	for (unsigned i = 1; i < tracker->depth; i++) {
		if (tracker->frames[i].call.routine == tracker->entry)
			return tracker->frames[i].call.clock;
	}
	return UINT64_MAX;
}
