/* SPDX-License-Identifier: MIT */
#include "lib/trace/calls.h"

#include <glib.h>

#include "lib/base/speed.h"

/*
 * Sums since the tracker began. They are put back when a handler ends, so that the calls that it
 * interrupted never see its time.
 */
struct call_clocks {
	uint64_t cycles, stalls;
};

struct call_frame {
	struct call call;
	uint16_t level; /* The stack pointer once the return address is gone. */
	/* Depths: of the innermost handler's frame, and of the routine's next call outward. */
	uint16_t handler_depth, outer_depth;
	struct call_clocks start;
	struct call_clocks interruption; /* A handler's: before the seven cycles that led to it. */
};

struct call_tracker {
	struct call_sink sink;
	uint32_t entry;
	struct call_clocks now;
	uint64_t clock;
	uint16_t last_address; /* Of the batch before. */
	size_t depth;
	/* The first stands for no call, and the second for what runs outside every call. */
	struct call_frame frames[1 + MAX_CALL_DEPTH], *top;
	uint16_t depths[NO_ROUTINE + 1]; /* Of each routine's innermost call, or 0. */
};

/* The present step of a batch, and its next stall. */
struct cursor {
	const struct trace_batch *batch;
	const struct trace_step *steps;
	size_t step, stall;
};

struct call_tracker *call_tracker_new(const struct call_sink *sink, uint32_t entry)
{
	struct call_tracker *tracker = g_new0(struct call_tracker, 1);

	tracker->sink = *sink;
	tracker->entry = entry;
	tracker->top = tracker->frames;
	tracker->top->call.routine = NO_ROUTINE;
	tracker->top->handler_depth = 1;
	return tracker;
}

void call_tracker_free(struct call_tracker *tracker)
{
	g_free(tracker);
}

SPECIALISED void move_to(struct call_tracker *tracker, struct cursor *cursor, size_t step)
{
	const struct trace_batch *batch = cursor->batch;
	unsigned cycles = (unsigned)(cursor->steps[step].cycle - cursor->steps[cursor->step].cycle);

	tracker->now.cycles += cycles;
	tracker->clock += cycles;
	for (; cursor->stall < batch->stall_count && batch->stalls[cursor->stall].step < step;
	     cursor->stall++) {
		tracker->now.stalls += batch->stalls[cursor->stall].clocks;
		tracker->clock += batch->stalls[cursor->stall].clocks;
	}
	cursor->step = step;
}

SPECIALISED void leave(struct call_tracker *tracker, bool is_whole, bool is_buried)
{
	struct call_frame *frame = tracker->top--;
	struct call *call = &frame->call;

	tracker->depth--;
	tracker->depths[call->routine] = frame->outer_depth;
	call->is_whole = is_whole;
	call->is_buried = is_buried;
	call->elapsed = tracker->clock - call->clock;
	call->cycles = tracker->now.cycles - frame->start.cycles;
	call->stalls = tracker->now.stalls - frame->start.stalls;
	if (G_UNLIKELY(call->is_interrupt))
		tracker->now = frame->interruption;
	tracker->sink.on_call(tracker->sink.context, call);
}

static void abandon_calls(struct call_tracker *tracker)
{
	size_t deepest = tracker->depth;

	while (tracker->depth > 1)
		leave(tracker, false, deepest - tracker->depth >= MAX_CALL_DEPTH / 2);
}

/* The stack holds half as many return addresses, so these calls were never going to end. */
SPECIALISED void make_room(struct call_tracker *tracker)
{
	if (G_UNLIKELY(tracker->depth == MAX_CALL_DEPTH))
		abandon_calls(tracker);
}

SPECIALISED struct call_frame *enter(struct call_tracker *tracker, uint32_t routine, uint16_t site,
				     uint16_t level, bool is_interrupt)
{
	make_room(tracker);

	struct call_frame *frame = ++tracker->top;
	uint16_t depth = (uint16_t)++tracker->depth;

	frame->call.routine = routine;
	frame->call.caller = frame[-1].call.routine;
	frame->call.site = site;
	frame->call.is_interrupt = is_interrupt;
	frame->call.clock = tracker->clock;
	frame->level = level;
	frame->start.cycles = tracker->now.cycles;
	frame->start.stalls = tracker->now.stalls;
	frame->handler_depth = is_interrupt ? depth : frame[-1].handler_depth;
	frame->outer_depth = tracker->depths[routine];
	frame->call.is_recursive = frame->outer_depth >= frame->handler_depth;
	tracker->depths[routine] = depth;
	return frame;
}

SPECIALISED void take_interrupt(struct call_tracker *tracker, struct cursor *cursor, size_t index)
{
	const struct trace_step *step = &cursor->steps[index];

	move_to(tracker, cursor, index);
	make_room(tracker);

	struct call_clocks before = tracker->now;

	move_to(tracker, cursor, index + 1);
	enter(tracker, step[1].address, step->address, step->stack, true)->interruption = before;
}

/* How many bytes more than its return address the innermost call has pulled, if any. */
SPECIALISED int bytes_pulled(const struct call_tracker *tracker, uint16_t stack)
{
	return tracker->depth > 1 ? (int16_t)(stack - tracker->top->level) : -1;
}

SPECIALISED void take_turn(struct call_tracker *tracker, struct cursor *cursor, size_t index)
{
	const struct trace_step *step = &cursor->steps[index], *next = step + 1;

	if (step->kind == STEP_CALL || step->kind == STEP_BREAK) {
		move_to(tracker, cursor, index + 1);
		enter(tracker, next->address, step->address, step->stack, false);
	} else if (G_UNLIKELY(step->kind == STEP_INTERRUPT)) {
		take_interrupt(tracker, cursor, index);
	} else if (G_UNLIKELY(step->kind == STEP_STACK_LOST)) {
		move_to(tracker, cursor, index + 1);
		abandon_calls(tracker);
	} else {
		for (int extra; (extra = bytes_pulled(tracker, next->stack)) >= 0;) {
			move_to(tracker, cursor, index + 1);
			leave(tracker, true, false);
			/* Its caller may have pulled its own return address, to put it back. */
			if (extra == 0 && step->kind == STEP_RETURN)
				break;
		}
	}
}

/* Looks among some steps for the entry, which a jump or the code before it may also lead to. */
SPECIALISED void watch_entry(struct call_tracker *tracker, struct cursor *cursor, size_t first,
			     size_t end)
{
	const struct trace_batch *batch = cursor->batch;
	const struct trace_step *steps = batch->steps;

	for (size_t i = first; i < end; i++) {
		if (steps[i].address != tracker->entry || steps[i].kind == STEP_INTERRUPT)
			continue;
		if (tracker->top->call.routine != tracker->entry) {
			move_to(tracker, cursor, i);
			enter(tracker, tracker->entry,
			      i ? steps[i - 1].address : tracker->last_address,
			      (uint16_t)(steps[i].stack + 1), false);
		}
		tracker->top->call.first_bytes =
			trace_instruction_bytes(batch->opcodes, batch->data + steps[i].cycle);
	}
}

void call_tracker_add(struct call_tracker *tracker, const struct trace_batch *batch)
{
	struct cursor cursor = { .batch = batch, .steps = batch->steps };
	bool watches = tracker->entry != NO_ROUTINE;
	size_t watched = 0;

	if (!batch->has_addresses)
		return;
	tracker->clock = batch->clock;
	if (tracker->depth == 0)
		enter(tracker, NO_ROUTINE, 0, 0, false);
	for (const uint16_t *turn = batch->turns, *end = turn + batch->turn_count; turn < end;
	     turn++) {
		if (watches) {
			watch_entry(tracker, &cursor, watched, *turn + 1U);
			watched = *turn + 1U;
		}
		take_turn(tracker, &cursor, *turn);
	}
	if (watches)
		watch_entry(tracker, &cursor, watched, batch->count);
	move_to(tracker, &cursor, batch->count);
	tracker->last_address = batch->steps[batch->count - 1].address;
}

uint64_t call_tracker_entry_clock(const struct call_tracker *tracker)
{
	for (const struct call_frame *frame = tracker->frames + 2; frame <= tracker->top; frame++) {
		if (frame->call.routine == tracker->entry)
			return frame->call.clock;
	}
	return UINT64_MAX;
}
