/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * What a CPU did, an instruction at a time, in one form for every CPU. It holds only what can be
 * worked out from a capture too, so it has no data and no registers but the stack pointer.
 */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Added to an opcode, or in place of one. */
enum step_code {
	STEP_OPCODE = 0xffff,
	/* The instruction raised the exception whose vector is in `read`. */
	STEP_TRAPPED = 1 << 16,
	/* The way to the handler at `address`, in place of the instruction at `read`. */
	STEP_INTERRUPTED = 2 << 16,
	STEP_STOPPED = 4 << 16,
	STEP_HALTED = 6 << 16,
	STEP_LOCKED_OUT = 8 << 16, /* Its bus never answers. */
	STEP_UNKNOWN = 10 << 16,   /* Time in which the CPU could not be followed. */
	STEP_RESET = 12 << 16,	   /* The same, after which the program starts. */
};

/* A 6502's address has 1 + its page of banked ROM above it, or else 0. */
#define STEP_BANK_SHIFT 16
#define STEP_PAGE_BITS 12
#define STEP_ADDRESS_BITS 28
#define STEP_MOST_ROM 0xfff000
/* Keeps a 68000's two stacks apart. */
#define STEP_SUPERVISOR_STACK (1U << 30)
#define STEP_NO_ADDRESS UINT32_MAX
#define STEP_MOST_AREAS 8

struct cpu_step {
	uint32_t address, code;
	/* As they are after it. Only differences count, so all three may wrap. */
	uint32_t clock, cycles; /* With stalls, and without. */
	uint32_t stack;
	/*
	 * A 68000's operands in memory; the first is stale if it read none. A 6502's two bytes
	 * after the opcode, which are the second too if it stores to them.
	 */
	uint32_t read, written;
	/* The word after a 68000's opcode. In unknown time, 1 + the area that ran, if that shows.
	 */
	uint32_t extension;
};

static inline uint32_t step_bank_of(uint32_t rom_offset)
{
	return (1 + (rom_offset >> STEP_PAGE_BITS)) << STEP_BANK_SHIFT;
}

/* Of the page that a banked address is in. */
static inline uint32_t step_rom_offset(uint32_t address)
{
	return ((address >> STEP_BANK_SHIFT) - 1) << STEP_PAGE_BITS;
}

/* How many steps before this one its instruction last ran, or 0 if not within `most`. */
size_t steps_find_period(const struct cpu_step *step, size_t most);
/*
 * A loop repeats the `period` steps before `steps`, with their time moved on. These two also read
 * the step before those. One makes such steps. The other counts them, perhaps a few short, and
 * whatever their `read` and `extension`.
 */
void steps_repeat(struct cpu_step *steps, size_t count, size_t period);
size_t steps_count_repeated(const struct cpu_step *steps, size_t count, size_t period);

#define STEP_PAUSES 256

/* A source fills in `next` and calls step_stream_add(). */
struct step_stream {
	struct cpu_step *next, *end;
	void (*drain)(struct step_stream *stream); /* Takes the steps, and resets `next`. */
	/*
	 * A source that runs the program drains on coming to these addresses from elsewhere, so
	 * that whoever takes the steps finds the machine as it is there.
	 */
	uint32_t pauses[STEP_PAUSES];
	uint32_t last_pause, pause_clock;
	uint32_t banks[0x10000 >> STEP_PAGE_BITS]; /* What to add to a 6502's addresses. */
};

/* A tight loop comes back sooner, and is not worth a drain each time. */
#define STEP_PAUSE_CLOCKS 256

static inline uint32_t *step_pause_of(struct step_stream *stream, uint32_t address)
{
	return &stream->pauses[address % STEP_PAUSES];
}

/* Tells whether it drained, after which the machine's memory may have been changed. */
static inline bool step_stream_add(struct step_stream *stream)
{
	const struct cpu_step *step = stream->next++;
	bool drains = stream->next == stream->end || step->code > STEP_OPCODE;

	if (*step_pause_of(stream, step->address) == step->address) {
		drains |= step->address != stream->last_pause ||
			  step->clock - stream->pause_clock > STEP_PAUSE_CLOCKS;
		stream->last_pause = step->address;
		stream->pause_clock = step->clock;
	}
	if (drains)
		stream->drain(stream);
	return drains;
}

/* Adds a tight loop's last pass so many times more. It caused no drain, and they must fit. */
static inline void step_stream_repeat(struct step_stream *stream, size_t period, size_t passes)
{
	uint32_t end = stream->next[-1].clock, clocks = end - (stream->next - period)[-1].clock;

	if (end - stream->pause_clock < clocks)
		stream->pause_clock += clocks * (uint32_t)passes;
	steps_repeat(stream->next, period * passes, period);
	stream->next += period * passes;
}
