/* SPDX-License-Identifier: MIT */
#pragma once

#include <stdint.h>

#include "lib/cpu/m6502/opcodes.h"

#define M6502_NO_ADDRESS (-1)

struct m6502_text {
	char text[20]; /* As ca65 takes it: "lda ($12),y". */
	unsigned size; /* Of the instruction, in bytes. */
};

/*
 * `opcodes` is m6502_opcodes or m65c02_opcodes. Only the instruction's own bytes are read. With
 * M6502_NO_ADDRESS, a branch's target is relative: "bne *-3".
 */
struct m6502_text m6502_disassemble(const struct m6502_opcode *opcodes, const uint8_t *bytes,
				    int32_t address);
