/* SPDX-License-Identifier: MIT */
#pragma once

/* What a 6502 did, as the tracer hands it over. Time is in CPU clocks from the capture's start. */

#include <stddef.h>

#include "lib/cpu/m6502/opcodes.h"

#define INTERRUPT_CYCLES 7

enum step_kind {
	STEP_PLAIN,
	/* The rest, called turns, can start or end a call. */
	STEP_CALL,
	STEP_RETURN,
	STEP_JUMP,
	STEP_BREAK,
	STEP_INTERRUPT, /* Seven cycles that are no instruction, at the address of the next one. */
	STEP_STACK_MOVED,
	STEP_STACK_LOST, /* The new stack pointer cannot be compared with the old. */
};

struct trace_step {
	uint16_t address;
	uint16_t cycle; /* Where it starts in the batch's `data`, which leaves out stalls. */
	uint16_t stack; /* S before it, from any base, and without wrapping at 256. */
	uint16_t kind;
};

/* Clocks that DMA, RDY or a stretched clock added to a step. A step may have several. */
struct trace_stall {
	uint32_t step;
	uint64_t clocks;
};

/* Steps with nothing between them. A batch that follows no event continues the one before. */
struct trace_batch {
	const struct trace_step *steps; /* One more than `count`: the last is where they lead. */
	size_t count;
	const uint16_t *turns; /* Indexes of steps. */
	size_t turn_count;
	const struct trace_stall *stalls;
	size_t stall_count;
	const uint8_t *data; /* The data bus, a byte a cycle. */
	const struct m6502_opcode *opcodes;
	uint64_t clock;
	bool has_addresses; /* False until a jump shows where the program is. */
};

enum trace_event_kind {
	TRACE_CONTRADICTION, /* A skip follows, and may start a little earlier. */
	TRACE_SKIP,
	TRACE_HOLD,  /* Reset is held, or the clock or the whole bus stands still. */
	TRACE_RESET, /* The cycles that lead to the first instruction. */
};

#define TRACE_JAM_CAUSE "the opcode jams an NMOS chip"

struct trace_event {
	enum trace_event_kind kind;
	uint64_t clock, clocks;
	int32_t address;   /* Of the contradicted or the first instruction, or -1. */
	const char *cause; /* Of a contradiction. A constant. */
};

/* Either function may be NULL. What they get is valid during the call. */
struct trace_sink {
	void (*on_batch)(void *context, const struct trace_batch *batch);
	void (*on_event)(void *context, const struct trace_event *event);
	void *context;
};

static inline unsigned trace_step_cycles(const struct trace_step *step)
{
	return (unsigned)(step[1].cycle - step[0].cycle);
}

/* When a step starts. It goes through the stalls before it, so it is not for every step. */
static inline uint64_t trace_batch_clock(const struct trace_batch *batch, size_t step)
{
	uint64_t clock =
		batch->clock + (unsigned)(batch->steps[step].cycle - batch->steps[0].cycle);

	for (size_t i = 0; i < batch->stall_count && batch->stalls[i].step < step; i++)
		clock += batch->stalls[i].clocks;
	return clock;
}

/* An instruction's three bytes at most, from the lowest up, and zeros after them. */
static inline uint32_t trace_instruction_bytes(const struct m6502_opcode *opcodes,
					       const uint8_t *data)
{
	const struct m6502_opcode *opcode = &opcodes[data[0]];
	unsigned last = opcode->operation == M6502_JSR		   ? data[5]
			: opcode->mode == M6502_ZERO_PAGE_RELATIVE ? data[4]
								   : data[2];

	return (data[0] | (unsigned)data[1] << 8 | last << 16) &
	       ((1U << 8 * m6502_mode_size(opcode->mode)) - 1);
}
