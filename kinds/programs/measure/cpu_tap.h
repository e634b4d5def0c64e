/* SPDX-License-Identifier: MIT */
#pragma once

/* Stops a model's CPU after each step, on the way to its profiler, and shows its registers. */

#include "daemon/bench/virtual/model.h"
#include "lib/cpu/m6502.h"
#include "lib/cpu/m68k.h"

#define TAP_MOST_REGISTER_BYTES 66

struct cpu_tap {
	struct step_stream stream; /* First, since the CPU points at it. */
	/* The caller sets these two, and zeroes the rest. */
	void (*on_step)(struct cpu_tap *tap);
	void (*on_cycle)(struct cpu_tap *tap, const struct true_cycle *cycle);

	struct console *console;
	const struct tapped_cpu *cpu;
	struct cpu_step step, previous; /* The latest, and the one before. */
	uint32_t pc;			/* Of the next instruction. */
	uint32_t stacks[2]; /* Their last bytes in use, before the step that is running. */

	struct cpu_step slots[2]; /* The stream's. */
	struct step_stream *onward;
};

struct tapped_cpu {
	uint32_t return_opcode, handler_return_opcode;
	unsigned registers_size, longest_push;
	void (*follow)(struct cpu_tap *tap);
	/* In the order of the harness's workspace. */
	void (*get_registers)(const struct cpu_tap *tap, uint8_t *bytes);
	/* It leaves the stack pointer alone. */
	void (*set_registers)(struct cpu_tap *tap, const uint8_t *bytes);
	uint32_t (*return_address)(const struct cpu_tap *tap);
};

/* After console_profile(). The tap must stay where it is while the console runs. */
void cpu_tap_attach(struct cpu_tap *tap, struct console *console);
/* Whether a write to that address, in the step that is running, could be a push. */
bool cpu_tap_is_push(const struct cpu_tap *tap, uint32_t address);
