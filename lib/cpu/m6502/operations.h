/* SPDX-License-Identifier: MIT */
#pragma once

/* What instructions do to registers and values. Nothing here touches the bus. */

#include "lib/cpu/m6502.h"
#include "lib/cpu/m6502/opcodes.h"

enum flag {
	FLAG_C = 0x01,
	FLAG_Z = 0x02,
	FLAG_I = 0x04,
	FLAG_D = 0x08,
	FLAG_B = 0x10, /* Exists only on the stack, where it tells BRK from IRQ. */
	FLAG_ONE = 0x20,
	FLAG_V = 0x40,
	FLAG_N = 0x80,
};

/* One for each m6502_kind that works on data. */
void m6502_operate_internal(struct m6502 *cpu, enum m6502_operation operation);
void m6502_operate_read(struct m6502 *cpu, enum m6502_operation operation, uint8_t value);
/* These two return the byte to write. */
uint8_t m6502_operate_write(struct m6502 *cpu, enum m6502_operation operation);
uint8_t m6502_operate_modify(struct m6502 *cpu, enum m6502_operation operation, uint8_t value);
