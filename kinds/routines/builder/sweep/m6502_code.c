/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/sweep/m6502_code.h"

static uint8_t find_opcode(enum m6502_operation operation, enum m6502_mode mode)
{
	for (size_t opcode = 0; opcode < G_N_ELEMENTS(m6502_opcodes); opcode++)
		if (m6502_opcodes[opcode].operation == operation &&
		    m6502_opcodes[opcode].mode == mode && m6502_opcodes[opcode].is_documented)
			return (uint8_t)opcode;
	g_assert_not_reached();
}

void m6502_code_add(struct m6502_code *code, enum m6502_operation operation,
		    struct code_operand operand)
{
	uint8_t bytes[] = { find_opcode(operation, operand.mode), (uint8_t)operand.value,
			    (uint8_t)(operand.value >> 8) };

	g_byte_array_append(code->bytes, bytes, m6502_mode_size(operand.mode));
}

void m6502_code_add_implied(struct m6502_code *code, enum m6502_operation operation)
{
	m6502_code_add(code, operation, (struct code_operand){ .mode = M6502_IMPLIED });
}

void m6502_code_add_jump(struct m6502_code *code, uint32_t address)
{
	m6502_code_add(code, M6502_JMP, (struct code_operand){ M6502_ABSOLUTE, address });
}

unsigned m6502_code_skip(struct m6502_code *code, enum m6502_operation operation)
{
	unsigned skip = code->bytes->len;
	enum m6502_mode mode = operation == M6502_JMP ? M6502_ABSOLUTE : M6502_RELATIVE;

	m6502_code_add(code, operation, (struct code_operand){ .mode = mode });
	return skip;
}

void m6502_code_land(struct m6502_code *code, unsigned skip)
{
	uint8_t *bytes = code->bytes->data + skip;
	unsigned distance = code->bytes->len - skip - m6502_mode_size(M6502_RELATIVE);

	if (m6502_opcodes[bytes[0]].mode == M6502_RELATIVE) {
		g_assert(distance <= INT8_MAX);
		bytes[1] = (uint8_t)distance;
	} else {
		bytes[1] = (uint8_t)m6502_code_here(code);
		bytes[2] = (uint8_t)(m6502_code_here(code) >> 8);
	}
}
