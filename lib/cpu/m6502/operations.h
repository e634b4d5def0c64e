/* SPDX-License-Identifier: MIT */
#pragma once

/* What instructions do to registers and values, any of which may be UNKNOWN. None uses the bus. */

#include "lib/cpu/m6502/opcodes.h"
#include "lib/cpu/m6502/values.h"

/* The bits of A that ANE and LXA see as set. Chips differ, even with temperature; this is usual. */
#define UNSTABLE_BITS 0xee

SPECIALISED unsigned and_of(unsigned left, unsigned right)
{
	return (left & right) | ((left | right) & UNKNOWN);
}

SPECIALISED void add_binary(struct m6502_values *values, unsigned value)
{
	unsigned unknown = (values->a | value | values->c) & UNKNOWN,
		 sum = values->a + value + values->c;

	values->v = (((values->a ^ sum) & (value ^ sum)) >> 7 & 1) | unknown;
	values->c = (sum >> 8 & 1) | unknown;
	values->a = set_nz(values, sum | unknown);
}

SPECIALISED unsigned compare(struct m6502_values *values, unsigned left, unsigned right)
{
	unsigned unknown = (left | right) & UNKNOWN, sum = left + (right ^ 0xff) + 1;

	values->c = (sum >> 8 & 1) | unknown;
	return set_nz(values, sum | unknown);
}

/* What a read-modify-write operation writes. The accumulator's versions use it too. */
SPECIALISED unsigned modified(const struct m6502_values *values, enum m6502_operation operation,
			      unsigned code, unsigned value)
{
	unsigned unknown = value & UNKNOWN, byte = value & 0xff, bit = 1U << (code >> 4 & 7);

	switch (operation) {
	case M6502_ASL:
	case M6502_SLO:
		return (byte << 1 & 0xff) | unknown;
	case M6502_ROL:
	case M6502_RLA:
		return (byte << 1 & 0xff) | values->c | unknown;
	case M6502_LSR:
	case M6502_SRE:
		return byte >> 1 | unknown;
	case M6502_ROR:
	case M6502_RRA:
		return byte >> 1 | (values->c & 1) << 7 | (values->c & UNKNOWN) | unknown;
	case M6502_INC:
	case M6502_ISC:
		return byte_of(value + 1);
	case M6502_TSB:
		return value | values->a;
	case M6502_TRB:
		return (byte & ~values->a) | (values->a & UNKNOWN) | unknown;
	case M6502_RMB:
		return value & ~bit;
	case M6502_SMB:
		return value | bit;
	default:
		return byte_of(value + 0xff);
	}
}

/* The flags after an operation made `result` of `value`. */
SPECIALISED void note_modified(struct m6502_values *values, enum m6502_operation operation,
			       unsigned value, unsigned result)
{
	switch (operation) {
	case M6502_ASL:
	case M6502_SLO:
	case M6502_ROL:
	case M6502_RLA:
		values->c = bit_of(value, 7);
		break;
	case M6502_LSR:
	case M6502_SRE:
	case M6502_ROR:
	case M6502_RRA:
		values->c = bit_of(value, 0);
		break;
	case M6502_TSB:
	case M6502_TRB:
		values->z = and_of(values->a, value);
		return;
	case M6502_RMB:
	case M6502_SMB:
		return;
	default:
		break;
	}
	set_nz(values, result);
}

SPECIALISED unsigned operate_modify(struct m6502_values *values, enum m6502_operation operation,
				    unsigned value)
{
	unsigned result = modified(values, operation, 0, value);

	note_modified(values, operation, value, result);
	return result;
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

/* ARR is AND and ROR, with the adder's V and C switched in as well. */
SPECIALISED void and_rotate(struct m6502_values *values, unsigned value)
{
	unsigned masked = and_of(values->a, value) | (values->c & UNKNOWN);

	values->a = operate_modify(values, M6502_ROR, masked);
	values->v = bit_of(masked ^ (values->a & 0xff), 6);
	values->c = bit_of(masked, 7);
}

/* For LAS, `value` is what it leaves in S. */
SPECIALISED void operate_undocumented(struct m6502_values *values, enum m6502_operation operation,
				      unsigned value)
{
	switch (operation) {
	case M6502_ALR:
		values->a = operate_modify(values, M6502_LSR, and_of(values->a, value));
		break;
	case M6502_ANC:
		values->a = set_nz(values, and_of(values->a, value));
		values->c = negative_flag(values);
		break;
	case M6502_ANE:
		values->a =
			set_nz(values, and_of(values->a | UNSTABLE_BITS, and_of(values->x, value)));
		break;
	case M6502_ARR:
		and_rotate(values, value);
		break;
	case M6502_LAS:
	case M6502_LAX:
		values->a = values->x = set_nz(values, value);
		break;
	case M6502_LXA:
		values->a = values->x = set_nz(values, and_of(values->a | UNSTABLE_BITS, value));
		break;
	case M6502_SBX:
		values->x = compare(values, and_of(values->a, values->x), value);
		break;
	default:
		break;
	}
}

/* In binary mode. */
SPECIALISED void operate_read(struct m6502_values *values, enum m6502_operation operation,
			      unsigned value)
{
	switch (operation) {
	case M6502_LDA:
	case M6502_PLA:
		values->a = set_nz(values, value);
		break;
	case M6502_LDX:
	case M6502_PLX:
		values->x = set_nz(values, value);
		break;
	case M6502_LDY:
	case M6502_PLY:
		values->y = set_nz(values, value);
		break;
	case M6502_ORA:
		values->a = set_nz(values, values->a | value);
		break;
	case M6502_AND:
		values->a = set_nz(values, and_of(values->a, value));
		break;
	case M6502_EOR:
		values->a = set_nz(values, (values->a ^ value) | ((values->a | value) & UNKNOWN));
		break;
	case M6502_ADC:
		add_binary(values, value);
		break;
	case M6502_SBC:
		add_binary(values, value ^ 0xff);
		break;
	case M6502_CMP:
		compare(values, values->a, value);
		break;
	case M6502_CPX:
		compare(values, values->x, value);
		break;
	case M6502_CPY:
		compare(values, values->y, value);
		break;
	case M6502_BIT:
		values->z = and_of(values->a, value);
		values->n = value;
		values->v = bit_of(value, 6);
		break;
	default:
		operate_undocumented(values, operation, value);
	}
}

/* All but those on S and I. */
SPECIALISED void operate_internal(struct m6502_values *values, enum m6502_operation operation)
{
	switch (operation) {
	case M6502_ASL:
	case M6502_ROL:
	case M6502_LSR:
	case M6502_ROR:
	case M6502_INC:
	case M6502_DEC:
		values->a = operate_modify(values, operation, values->a);
		break;
	case M6502_INX:
	case M6502_DEX:
		values->x = set_nz(values, values->x + (operation == M6502_INX ? 1 : 0xff));
		break;
	case M6502_INY:
	case M6502_DEY:
		values->y = set_nz(values, values->y + (operation == M6502_INY ? 1 : 0xff));
		break;
	case M6502_TAX:
		values->x = set_nz(values, values->a);
		break;
	case M6502_TAY:
		values->y = set_nz(values, values->a);
		break;
	case M6502_TXA:
		values->a = set_nz(values, values->x);
		break;
	case M6502_TYA:
		values->a = set_nz(values, values->y);
		break;
	case M6502_CLC:
	case M6502_SEC:
		values->c = operation == M6502_SEC;
		break;
	case M6502_CLD:
	case M6502_SED:
		values->d = operation == M6502_SED;
		break;
	case M6502_CLV:
		values->v = 0;
		break;
	default:
		break;
	}
}

/* Whether m6502_operate_decimal() takes the place of operate_read(), if the chip has that mode. */
SPECIALISED bool may_be_decimal(const struct m6502_values *values, enum m6502_operation operation)
{
	return (operation == M6502_ADC || operation == M6502_SBC || operation == M6502_ARR) &&
	       values->d;
}

void m6502_operate_decimal(struct m6502_values *values, enum m6502_operation operation,
			   unsigned value);

/* What a store or a push puts on the bus, but for PHP. */
SPECIALISED unsigned stored(const struct m6502_values *values, enum m6502_operation operation)
{
	switch (operation) {
	case M6502_STA:
	case M6502_PHA:
		return values->a;
	case M6502_STX:
	case M6502_PHX:
	case M6502_SHX:
		return values->x;
	case M6502_STY:
	case M6502_PHY:
	case M6502_SHY:
		return values->y;
	case M6502_STZ:
		return 0;
	default: /* SAX, SHA and TAS put both registers on the internal bus at once. */
		return and_of(values->a, values->x);
	}
}

/* In these stores, the data collides with the address's high byte plus one. Chips differ in how. */
SPECIALISED bool is_unstable_store(enum m6502_operation operation)
{
	return operation == M6502_SHA || operation == M6502_SHX || operation == M6502_SHY ||
	       operation == M6502_TAS;
}
