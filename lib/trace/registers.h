/* SPDX-License-Identifier: MIT */
#pragma once

/* What the bus has shown of the CPU's state, and what each operation does to that knowledge. */

#include "lib/cpu/m6502/operations.h"
#include "lib/trace/speed.h"

/* Set in a value that is not known, and so in every value that comes of it. */
#define UNKNOWN 0x100000U

struct registers {
	unsigned pc, a, x, y;
	unsigned n, z; /* The results that last set them. */
	unsigned c, v, d;
	uint16_t stack; /* Its changes are always known, but its base may not be. */
	bool is_stack_known;
	/* Whether slow devices add cycles, and the 1 MHz clock's phase against the even cycles. */
	unsigned slow_waits, slow_phase;
};

#define REGISTERS_UNKNOWN                           \
	((struct registers){ .pc = UNKNOWN,         \
			     .a = UNKNOWN,          \
			     .x = UNKNOWN,          \
			     .y = UNKNOWN,          \
			     .n = UNKNOWN,          \
			     .z = UNKNOWN,          \
			     .c = UNKNOWN,          \
			     .v = UNKNOWN,          \
			     .d = UNKNOWN,          \
			     .slow_waits = UNKNOWN, \
			     .slow_phase = UNKNOWN })

SPECIALISED unsigned byte_of(unsigned value)
{
	return value & (UNKNOWN | 0xff);
}

SPECIALISED unsigned address_of(unsigned value)
{
	return value & (UNKNOWN | 0xffff);
}

SPECIALISED bool may_equal(unsigned value, unsigned seen)
{
	return value == seen || value & UNKNOWN;
}

SPECIALISED unsigned set_nz(struct registers *cpu, unsigned value)
{
	return cpu->n = cpu->z = byte_of(value);
}

/* The flags come as 0 or 1, perhaps with UNKNOWN. */
SPECIALISED unsigned negative_flag(const struct registers *cpu)
{
	return (cpu->n >> 7 & 1) | (cpu->n & UNKNOWN);
}

SPECIALISED unsigned zero_flag(const struct registers *cpu)
{
	return (cpu->z == 0) | (cpu->z & UNKNOWN);
}

SPECIALISED bool status_may_be(const struct registers *cpu, unsigned status)
{
	return may_equal(negative_flag(cpu), !!(status & FLAG_N)) &&
	       may_equal(cpu->v, !!(status & FLAG_V)) && may_equal(cpu->d, !!(status & FLAG_D)) &&
	       may_equal(zero_flag(cpu), !!(status & FLAG_Z)) && may_equal(cpu->c, status & FLAG_C);
}

SPECIALISED void set_status(struct registers *cpu, unsigned status)
{
	cpu->n = status;
	cpu->z = ~status & FLAG_Z;
	cpu->c = status & FLAG_C;
	cpu->v = !!(status & FLAG_V);
	cpu->d = !!(status & FLAG_D);
}

SPECIALISED void add_binary(struct registers *cpu, unsigned value)
{
	unsigned unknown = (cpu->a | value | cpu->c) & UNKNOWN, sum = cpu->a + value + cpu->c;

	cpu->v = (((cpu->a ^ sum) & (value ^ sum)) >> 7 & 1) | unknown;
	cpu->c = (sum >> 8 & 1) | unknown;
	cpu->a = set_nz(cpu, sum | unknown);
}

SPECIALISED void compare(struct registers *cpu, unsigned left, unsigned right)
{
	unsigned unknown = (left | right) & UNKNOWN, sum = left + (right ^ 0xff) + 1;

	cpu->c = (sum >> 8 & 1) | unknown;
	set_nz(cpu, sum | unknown);
}

/* What a read-modify-write operation writes. The accumulator's versions use it too. */
SPECIALISED unsigned modified(const struct registers *cpu, enum m6502_operation operation,
			      unsigned code, unsigned value)
{
	unsigned unknown = value & UNKNOWN, byte = value & 0xff, bit = 1U << (code >> 4 & 7);

	switch (operation) {
	case M6502_ASL:
	case M6502_SLO:
		return (byte << 1 & 0xff) | unknown;
	case M6502_ROL:
	case M6502_RLA:
		return (byte << 1 & 0xff) | cpu->c | unknown;
	case M6502_LSR:
	case M6502_SRE:
		return byte >> 1 | unknown;
	case M6502_ROR:
	case M6502_RRA:
		return byte >> 1 | (cpu->c & 1) << 7 | (cpu->c & UNKNOWN) | unknown;
	case M6502_INC:
	case M6502_ISC:
		return byte_of(value + 1);
	case M6502_TSB:
		return value | cpu->a;
	case M6502_TRB:
		return (byte & ~cpu->a) | (cpu->a & UNKNOWN) | unknown;
	case M6502_RMB:
		return value & ~bit;
	case M6502_SMB:
		return value | bit;
	default:
		return byte_of(value + 0xff);
	}
}

/* The flags after an operation made `result` of `value`. */
SPECIALISED void note_modified(struct registers *cpu, enum m6502_operation operation,
			       unsigned value, unsigned result)
{
	switch (operation) {
	case M6502_ASL:
	case M6502_SLO:
	case M6502_ROL:
	case M6502_RLA:
		cpu->c = (value >> 7 & 1) | (value & UNKNOWN);
		break;
	case M6502_LSR:
	case M6502_SRE:
	case M6502_ROR:
	case M6502_RRA:
		cpu->c = value & (UNKNOWN | 1);
		break;
	case M6502_TSB:
	case M6502_TRB:
		cpu->z = (cpu->a & value) | ((cpu->a | value) & UNKNOWN);
		return;
	case M6502_RMB:
	case M6502_SMB:
		return;
	default:
		break;
	}
	set_nz(cpu, result);
}

/* The undocumented read-modify-write operations go on to use their result as a read would. */
SPECIALISED enum m6502_operation second_half(enum m6502_operation operation)
{
	switch (operation) {
	case M6502_SLO:
		return M6502_ORA;
	case M6502_RLA:
		return M6502_AND;
	case M6502_SRE:
		return M6502_EOR;
	case M6502_RRA:
		return M6502_ADC;
	case M6502_DCP:
		return M6502_CMP;
	case M6502_ISC:
		return M6502_SBC;
	default:
		return M6502_NOP;
	}
}

/* Whether operate_read() is not enough, and the core must do it. */
SPECIALISED bool needs_core(const struct registers *cpu, enum m6502_operation operation,
			    bool has_decimal_mode)
{
	if (operation == M6502_ADC || operation == M6502_SBC)
		return cpu->d && has_decimal_mode;
	return operation == M6502_ALR || operation == M6502_ANC || operation == M6502_ANE ||
	       operation == M6502_ARR || operation == M6502_LAS || operation == M6502_LXA ||
	       operation == M6502_SBX;
}

void registers_operate_on_core(struct registers *cpu, enum m6502_operation operation,
			       unsigned value, bool has_decimal_mode, bool is_cmos);

SPECIALISED void operate_read(struct registers *cpu, enum m6502_operation operation, unsigned value)
{
	unsigned unknown = (cpu->a | value) & UNKNOWN;

	switch (operation) {
	case M6502_LDA:
	case M6502_PLA:
		cpu->a = set_nz(cpu, value);
		break;
	case M6502_LDX:
	case M6502_PLX:
		cpu->x = set_nz(cpu, value);
		break;
	case M6502_LDY:
	case M6502_PLY:
		cpu->y = set_nz(cpu, value);
		break;
	case M6502_LAX:
		cpu->a = cpu->x = set_nz(cpu, value);
		break;
	case M6502_ORA:
		cpu->a = set_nz(cpu, cpu->a | value);
		break;
	case M6502_AND:
		cpu->a = set_nz(cpu, (cpu->a & value) | unknown);
		break;
	case M6502_EOR:
		cpu->a = set_nz(cpu, (cpu->a ^ value) | unknown);
		break;
	case M6502_ADC:
		add_binary(cpu, value);
		break;
	case M6502_SBC:
		add_binary(cpu, value ^ 0xff);
		break;
	case M6502_CMP:
		compare(cpu, cpu->a, value);
		break;
	case M6502_CPX:
		compare(cpu, cpu->x, value);
		break;
	case M6502_CPY:
		compare(cpu, cpu->y, value);
		break;
	case M6502_BIT:
		cpu->z = (cpu->a & value) | unknown;
		cpu->n = value;
		cpu->v = (value >> 6 & 1) | (value & UNKNOWN);
		break;
	default:
		break;
	}
}

/* All but TXS, which is a turn. */
SPECIALISED void operate_internal(struct registers *cpu, enum m6502_operation operation)
{
	unsigned before = cpu->a;

	switch (operation) {
	case M6502_ASL:
	case M6502_ROL:
	case M6502_LSR:
	case M6502_ROR:
	case M6502_INC:
	case M6502_DEC:
		cpu->a = modified(cpu, operation, 0, before);
		note_modified(cpu, operation, before, cpu->a);
		break;
	case M6502_INX:
	case M6502_DEX:
		cpu->x = set_nz(cpu, cpu->x + (operation == M6502_INX ? 1 : 0xff));
		break;
	case M6502_INY:
	case M6502_DEY:
		cpu->y = set_nz(cpu, cpu->y + (operation == M6502_INY ? 1 : 0xff));
		break;
	case M6502_TAX:
		cpu->x = set_nz(cpu, cpu->a);
		break;
	case M6502_TAY:
		cpu->y = set_nz(cpu, cpu->a);
		break;
	case M6502_TXA:
		cpu->a = set_nz(cpu, cpu->x);
		break;
	case M6502_TYA:
		cpu->a = set_nz(cpu, cpu->y);
		break;
	case M6502_TSX:
		cpu->x = set_nz(cpu, cpu->stack | (cpu->is_stack_known ? 0 : UNKNOWN));
		break;
	case M6502_CLC:
	case M6502_SEC:
		cpu->c = operation == M6502_SEC;
		break;
	case M6502_CLD:
	case M6502_SED:
		cpu->d = operation == M6502_SED;
		break;
	case M6502_CLV:
		cpu->v = 0;
		break;
	default:
		break;
	}
}

/* Returns whether the operation can write `seen`, and if so learns from it. */
SPECIALISED bool check_stored(struct registers *cpu, enum m6502_operation operation, unsigned seen)
{
	switch (operation) {
	case M6502_STA:
	case M6502_PHA:
		return may_equal(cpu->a, seen) && (cpu->a = seen, true);
	case M6502_STX:
	case M6502_PHX:
		return may_equal(cpu->x, seen) && (cpu->x = seen, true);
	case M6502_STY:
	case M6502_PHY:
		return may_equal(cpu->y, seen) && (cpu->y = seen, true);
	case M6502_PHP:
		return seen & FLAG_B && status_may_be(cpu, seen) && (set_status(cpu, seen), true);
	case M6502_SAX:
		return may_equal((cpu->a & cpu->x) | ((cpu->a | cpu->x) & UNKNOWN), seen);
	case M6502_STZ:
		return seen == 0;
	default: /* Chips differ in the rest. */
		return true;
	}
}
