/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * A bus-exact NMOS 6502 or 2A03. The caller owns the struct, and zeroes what it does not set;
 * nothing here allocates.
 */

#include <stdint.h>

#include "lib/cpu/m6502/values.h"
#include "lib/cpu/step.h"

struct m6502;

/* Every cycle is one call. The core counts it in `cpu->cycles` afterwards. */
struct m6502_bus {
	uint8_t (*read)(struct m6502 *cpu, uint16_t address);
	void (*write)(struct m6502 *cpu, uint16_t address, uint8_t data);
};

struct m6502 {
	uint16_t pc;
	uint8_t s;
	struct m6502_values values;
	bool is_irq_masked;
	uint64_t cycles;
	bool has_decimal_mode;
	bool jammed;   /* By a JAM opcode, until a reset. */
	bool irq, nmi; /* The pins, true when asserted; the bus sets them. */
	struct m6502_bus bus;
	/*
	 * If no cycle of the last `period` had any effect, lets up to `most` such periods pass in
	 * which no device acts either, and returns how many. May be NULL.
	 */
	uint64_t (*pass_idly)(struct m6502 *cpu, uint64_t period, uint64_t most);
	void *context;		   /* For the bus. */
	struct step_stream *steps; /* If set, it gets every step. */
	/* As steps have them: without what the bus added, and without wrapping at 256. */
	uint32_t own_cycles, stack;

	/* The rest is the core's own. */
	uint32_t code;	 /* The bytes that were fetched, with the latest on top. */
	bool nmi_before; /* The pin a cycle ago: NMI acts on an edge. */
	bool nmi_pending;
	bool interrupt_due; /* As polled before the latest cycle. */
};

/* P, as an interrupt pushes it. */
uint8_t m6502_status(const struct m6502 *cpu);
void m6502_set_status(struct m6502 *cpu, uint8_t status);

/* Runs the seven cycles of a reset. */
void m6502_reset(struct m6502 *cpu);
/* Runs one instruction or interrupt entry. A jammed CPU makes one more read. */
void m6502_step(struct m6502 *cpu);
/* Steps until `cpu->cycles` reaches `cycles`. */
void m6502_run(struct m6502 *cpu, uint64_t cycles);
