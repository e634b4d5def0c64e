/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/sweep/m68k_code.h"

#define MOVEM_SAVE 0x4880
#define MOVEM_LOAD 0x4c80
#define MOVEM_LONG 0x0040

void m68k_code_add_word(struct m68k_code *code, uint32_t word)
{
	g_byte_array_append(code->bytes, (uint8_t[]){ (uint8_t)(word >> 8), (uint8_t)word }, 2);
}

void m68k_code_add_long(struct m68k_code *code, uint32_t value)
{
	m68k_code_add_word(code, value >> 16);
	m68k_code_add_word(code, value);
}

static unsigned field_of(struct m68k_operand operand)
{
	return operand.mode | operand.number;
}

static void add_extension(struct m68k_code *code, unsigned size, struct m68k_operand operand)
{
	if (operand.mode == CODE_ABSOLUTE || (operand.mode == CODE_IMMEDIATE && size == 4))
		m68k_code_add_long(code, operand.value);
	else if (operand.mode == CODE_RELATIVE)
		m68k_code_add_word(code, operand.value - code->origin - code->bytes->len);
	else if (operand.mode >= CODE_DISPLACED)
		m68k_code_add_word(code, operand.value);
}

void m68k_code_add(struct m68k_code *code, enum code_operation operation, unsigned size,
		   unsigned first, struct m68k_operand operand)
{
	m68k_code_add_word(code, operation | first << 9 | size / 2 << 6 | field_of(operand));
	add_extension(code, size, operand);
}

void m68k_code_add_immediate(struct m68k_code *code, enum code_operation operation, unsigned size,
			     uint32_t value, struct m68k_operand operand)
{
	m68k_code_add_word(code, operation | size / 2 << 6 | field_of(operand));
	add_extension(code, size, m68k_value(CODE_IMMEDIATE, value));
	add_extension(code, size, operand);
}

void m68k_code_add_move(struct m68k_code *code, unsigned size, struct m68k_operand from,
			struct m68k_operand to)
{
	static const unsigned opcodes[] = { [1] = 0x1000, [2] = 0x3000, [4] = 0x2000 };

	m68k_code_add_word(code, opcodes[size] | field_of(to) % 8 << 9 | field_of(to) / 8 << 6 |
					 field_of(from));
	add_extension(code, size, from);
	add_extension(code, size, to);
}

static void add_movem(struct m68k_code *code, unsigned opcode, unsigned size, unsigned registers,
		      struct m68k_operand operand)
{
	m68k_code_add_word(code, opcode | (size == 4 ? MOVEM_LONG : 0) | field_of(operand));
	m68k_code_add_word(code, registers);
	add_extension(code, size, operand);
}

void m68k_code_add_loads(struct m68k_code *code, unsigned size, struct m68k_operand from,
			 unsigned registers)
{
	add_movem(code, MOVEM_LOAD, size, registers, from);
}

void m68k_code_add_saves(struct m68k_code *code, unsigned size, unsigned registers,
			 struct m68k_operand to)
{
	add_movem(code, MOVEM_SAVE, size, registers, to);
}

void m68k_code_add_branch(struct m68k_code *code, enum code_operation operation, uint32_t address)
{
	m68k_code_add_word(code, operation);
	add_extension(code, 0, m68k_value(CODE_RELATIVE, address));
}

unsigned m68k_code_skip(struct m68k_code *code, enum code_operation operation)
{
	m68k_code_add_branch(code, operation, 0);
	return code->bytes->len - 2;
}

void m68k_code_land(struct m68k_code *code, unsigned skip)
{
	unsigned distance = code->bytes->len - skip;

	g_assert(distance <= INT16_MAX);
	code->bytes->data[skip] = (uint8_t)(distance >> 8);
	code->bytes->data[skip + 1] = (uint8_t)distance;
}
