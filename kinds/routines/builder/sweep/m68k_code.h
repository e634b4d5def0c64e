/* SPDX-License-Identifier: MIT */
#pragma once

/* Writes 68000 instructions. Sizes are in bytes. */

#include <glib.h>
#include <stdint.h>

/* The six bits of an effective address, less any register. */
enum code_mode {
	CODE_DATA = 000,
	CODE_ADDRESS = 010,
	CODE_INDIRECT = 020,
	CODE_PUSHED = 040,
	CODE_DISPLACED = 050,
	CODE_INDEXED = 060,
	CODE_ABSOLUTE = 071,
	CODE_RELATIVE = 072,
	CODE_IMMEDIATE = 074,
};

struct m68k_operand {
	enum code_mode mode;
	unsigned number; /* Of its register. */
	uint32_t value;	 /* With CODE_RELATIVE, an address. */
};

/* With no size and no operand. */
enum code_operation {
	CODE_ANDI = 0x0200,
	CODE_ADDI = 0x0600,
	CODE_CMPI = 0x0c00,
	CODE_LEA = 0x41c0,
	CODE_CLR = 0x4200,
	CODE_TST = 0x4a00,
	CODE_MOVE_TO_USP = 0x4e60,
	CODE_RTR = 0x4e77,
	CODE_JMP = 0x4ec0,
	CODE_ADDQ = 0x5000,
	CODE_SUBQ = 0x5100,
	CODE_BRA = 0x6000,
	CODE_BEQ = 0x6700,
	CODE_MOVEQ = 0x7000,
	CODE_EOR = 0xb100,
	CODE_ADD = 0xd000,
	CODE_LSR = 0xe008,
	CODE_LSL = 0xe108,	  /* By a constant, */
	CODE_LSL_BY_DATA = 0xe128 /* or by a register. */
};

struct m68k_code {
	GByteArray *bytes;
	uint32_t origin;
};

static inline struct m68k_operand m68k_register(enum code_mode mode, unsigned number)
{
	return (struct m68k_operand){ mode, number, 0 };
}

static inline struct m68k_operand m68k_value(enum code_mode mode, uint32_t value)
{
	return (struct m68k_operand){ mode, 0, value };
}

/* An address register, plus the low word of a data register, plus up to 127. */
static inline struct m68k_operand m68k_indexed(unsigned base, unsigned index, uint8_t offset)
{
	return (struct m68k_operand){ CODE_INDEXED, base, index << 12 | offset };
}

void m68k_code_add_word(struct m68k_code *code, uint32_t word);
void m68k_code_add_long(struct m68k_code *code, uint32_t value);

/* `first` is the register or small constant that the opcode holds. `size` is 0 if it has none. */
void m68k_code_add(struct m68k_code *code, enum code_operation operation, unsigned size,
		   unsigned first, struct m68k_operand operand);
void m68k_code_add_immediate(struct m68k_code *code, enum code_operation operation, unsigned size,
			     uint32_t value, struct m68k_operand operand);
void m68k_code_add_move(struct m68k_code *code, unsigned size, struct m68k_operand from,
			struct m68k_operand to);

/* MOVEM. The bits of `registers` go from d0 up to a7. */
void m68k_code_add_loads(struct m68k_code *code, unsigned size, struct m68k_operand from,
			 unsigned registers);
void m68k_code_add_saves(struct m68k_code *code, unsigned size, unsigned registers,
			 struct m68k_operand to);

void m68k_code_add_branch(struct m68k_code *code, enum code_operation operation, uint32_t address);
/* Adds a branch forwards, and returns what m68k_code_land() takes to make it end there. */
unsigned m68k_code_skip(struct m68k_code *code, enum code_operation operation);
void m68k_code_land(struct m68k_code *code, unsigned skip);
