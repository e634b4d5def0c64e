/* SPDX-License-Identifier: MIT */
#pragma once

/* Writes 6502 instructions. */

#include <glib.h>

#include "lib/cpu/m6502/opcodes.h"

struct m6502_code {
	GByteArray *bytes;
	uint32_t origin;
};

struct code_operand {
	enum m6502_mode mode;
	uint32_t value;
};

static inline struct code_operand m6502_constant(uint32_t value)
{
	return (struct code_operand){ M6502_IMMEDIATE, value & 0xff };
}

static inline struct code_operand m6502_at(uint32_t address)
{
	return (struct code_operand){ address <= 0xff ? M6502_ZERO_PAGE : M6502_ABSOLUTE, address };
}

/* The address of the next instruction. */
static inline uint32_t m6502_code_here(const struct m6502_code *code)
{
	return code->origin + code->bytes->len;
}

void m6502_code_add(struct m6502_code *code, enum m6502_operation operation,
		    struct code_operand operand);
void m6502_code_add_implied(struct m6502_code *code, enum m6502_operation operation);
void m6502_code_add_jump(struct m6502_code *code, uint32_t address);

/* Adds a branch or jump forwards, and returns what m6502_code_land() takes to make it end there. */
unsigned m6502_code_skip(struct m6502_code *code, enum m6502_operation operation);
void m6502_code_land(struct m6502_code *code, unsigned skip);
