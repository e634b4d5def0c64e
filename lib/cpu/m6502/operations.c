/* SPDX-License-Identifier: MIT */

#include "lib/cpu/m6502/operations.h"

/* The bits of A that ANE and LXA see as set. Chips differ, even with temperature; this is usual. */
enum {
	UNSTABLE_BITS = 0xEE
};

static void set_flag(struct m6502 *cpu, enum flag flag, bool on)
{
	cpu->p = (uint8_t)((cpu->p & ~flag) | (on ? flag : 0));
}

/* Returns the low byte of `value`, which N and Z now describe. */
static uint8_t set_nz(struct m6502 *cpu, int value)
{
	set_flag(cpu, FLAG_N, value & 0x80);
	set_flag(cpu, FLAG_Z, !(value & 0xFF));
	return (uint8_t)value;
}

static int carry(const struct m6502 *cpu)
{
	return cpu->p & FLAG_C ? 1 : 0;
}

static bool is_decimal(const struct m6502 *cpu)
{
	return cpu->p & FLAG_D && cpu->has_decimal_mode;
}

static void add_binary(struct m6502 *cpu, uint8_t value)
{
	int sum = cpu->a + value + carry(cpu);

	set_flag(cpu, FLAG_C, sum > 0xFF);
	set_flag(cpu, FLAG_V, (cpu->a ^ sum) & (value ^ sum) & 0x80);
	cpu->a = set_nz(cpu, sum);
}

/* Z is that of the binary sum; N and V are taken between the corrections of the two digits. */
static void add_decimal(struct m6502 *cpu, uint8_t value)
{
	int low = (cpu->a & 15) + (value & 15) + carry(cpu);
	int sum = (cpu->a & 0xF0) + (value & 0xF0) + (low > 9 ? 0x10 | ((low + 6) & 15) : low);

	set_nz(cpu, cpu->a + value + carry(cpu));
	set_flag(cpu, FLAG_N, sum & 0x80);
	set_flag(cpu, FLAG_V, (cpu->a ^ sum) & (value ^ sum) & 0x80);
	set_flag(cpu, FLAG_C, sum > 0x9F);
	cpu->a = (uint8_t)(sum > 0x9F ? sum + 0x60 : sum);
}

static void add(struct m6502 *cpu, uint8_t value)
{
	if (is_decimal(cpu))
		add_decimal(cpu, value);
	else
		add_binary(cpu, value);
}

/* Every flag is that of the binary difference, even in decimal mode. */
static void subtract(struct m6502 *cpu, uint8_t value)
{
	bool low_borrows = (cpu->a & 15) + carry(cpu) <= (value & 15);

	add_binary(cpu, (uint8_t)~value);
	if (!is_decimal(cpu))
		return;
	if (low_borrows)
		cpu->a = (uint8_t)((cpu->a & 0xF0) | ((cpu->a - 6) & 15));
	if (!carry(cpu))
		cpu->a = (uint8_t)(cpu->a - 0x60);
}

static uint8_t compare(struct m6502 *cpu, uint8_t left, uint8_t right)
{
	set_flag(cpu, FLAG_C, left >= right);
	return set_nz(cpu, left - right);
}

static uint8_t shift_left(struct m6502 *cpu, uint8_t value, int bit_in)
{
	set_flag(cpu, FLAG_C, value & 0x80);
	return set_nz(cpu, value << 1 | bit_in);
}

static uint8_t shift_right(struct m6502 *cpu, uint8_t value, int bit_in)
{
	set_flag(cpu, FLAG_C, value & 1);
	return set_nz(cpu, value >> 1 | bit_in << 7);
}

/* ARR is AND and ROR, with the adder's V, C and decimal correction switched in as well. */
static void and_rotate(struct m6502 *cpu, uint8_t value)
{
	uint8_t masked = cpu->a & value;

	cpu->a = shift_right(cpu, masked, carry(cpu));
	set_flag(cpu, FLAG_V, (masked ^ cpu->a) & 0x40);
	set_flag(cpu, FLAG_C, is_decimal(cpu) ? masked >= 0x50 : masked >= 0x80);
	if (!is_decimal(cpu))
		return;
	if ((masked & 15) >= 5)
		cpu->a = (uint8_t)((cpu->a & 0xF0) | ((cpu->a + 6) & 15));
	if (carry(cpu))
		cpu->a = (uint8_t)(cpu->a + 0x60);
}

static void operate_on_flag(struct m6502 *cpu, enum m6502_operation operation)
{
	switch (operation) {
	case M6502_CLC:
	case M6502_SEC:
		set_flag(cpu, FLAG_C, operation == M6502_SEC);
		break;
	case M6502_CLD:
	case M6502_SED:
		set_flag(cpu, FLAG_D, operation == M6502_SED);
		break;
	case M6502_CLI:
	case M6502_SEI:
		set_flag(cpu, FLAG_I, operation == M6502_SEI);
		break;
	case M6502_CLV:
		set_flag(cpu, FLAG_V, false);
		break;
	default:
		break;
	}
}

void m6502_operate_internal(struct m6502 *cpu, enum m6502_operation operation)
{
	switch (operation) {
	case M6502_ASL:
	case M6502_LSR:
	case M6502_ROL:
	case M6502_ROR:
		cpu->a = m6502_operate_modify(cpu, operation, cpu->a);
		break;
	case M6502_DEX:
		cpu->x = set_nz(cpu, cpu->x - 1);
		break;
	case M6502_DEY:
		cpu->y = set_nz(cpu, cpu->y - 1);
		break;
	case M6502_INX:
		cpu->x = set_nz(cpu, cpu->x + 1);
		break;
	case M6502_INY:
		cpu->y = set_nz(cpu, cpu->y + 1);
		break;
	case M6502_TAX:
		cpu->x = set_nz(cpu, cpu->a);
		break;
	case M6502_TAY:
		cpu->y = set_nz(cpu, cpu->a);
		break;
	case M6502_TSX:
		cpu->x = set_nz(cpu, cpu->s);
		break;
	case M6502_TXA:
		cpu->a = set_nz(cpu, cpu->x);
		break;
	case M6502_TYA:
		cpu->a = set_nz(cpu, cpu->y);
		break;
	case M6502_TXS:
		cpu->s = cpu->x;
		break;
	default:
		operate_on_flag(cpu, operation);
		break;
	}
}

static void operate_undocumented_read(struct m6502 *cpu, enum m6502_operation operation,
				      uint8_t value)
{
	switch (operation) {
	case M6502_ALR:
		cpu->a = shift_right(cpu, cpu->a & value, 0);
		break;
	case M6502_ANC:
		cpu->a = set_nz(cpu, cpu->a & value);
		set_flag(cpu, FLAG_C, cpu->a & 0x80);
		break;
	case M6502_ANE:
		cpu->a = set_nz(cpu, (cpu->a | UNSTABLE_BITS) & cpu->x & value);
		break;
	case M6502_ARR:
		and_rotate(cpu, value);
		break;
	case M6502_LAS:
		cpu->a = cpu->x = cpu->s = set_nz(cpu, cpu->s & value);
		break;
	case M6502_LAX:
		cpu->a = cpu->x = set_nz(cpu, value);
		break;
	case M6502_LXA:
		cpu->a = cpu->x = set_nz(cpu, (cpu->a | UNSTABLE_BITS) & value);
		break;
	case M6502_SBX:
		cpu->x = compare(cpu, cpu->a & cpu->x, value);
		break;
	default:
		break;
	}
}

void m6502_operate_read(struct m6502 *cpu, enum m6502_operation operation, uint8_t value)
{
	switch (operation) {
	case M6502_LDA:
		cpu->a = set_nz(cpu, value);
		break;
	case M6502_LDX:
		cpu->x = set_nz(cpu, value);
		break;
	case M6502_LDY:
		cpu->y = set_nz(cpu, value);
		break;
	case M6502_AND:
		cpu->a = set_nz(cpu, cpu->a & value);
		break;
	case M6502_ORA:
		cpu->a = set_nz(cpu, cpu->a | value);
		break;
	case M6502_EOR:
		cpu->a = set_nz(cpu, cpu->a ^ value);
		break;
	case M6502_ADC:
		add(cpu, value);
		break;
	case M6502_SBC:
		subtract(cpu, value);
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
		set_flag(cpu, FLAG_Z, !(cpu->a & value));
		set_flag(cpu, FLAG_N, value & FLAG_N);
		set_flag(cpu, FLAG_V, value & FLAG_V);
		break;
	default:
		operate_undocumented_read(cpu, operation, value);
		break;
	}
}

uint8_t m6502_operate_write(struct m6502 *cpu, enum m6502_operation operation)
{
	switch (operation) {
	case M6502_STA:
		return cpu->a;
	case M6502_STX:
	case M6502_SHX:
		return cpu->x;
	case M6502_STY:
	case M6502_SHY:
		return cpu->y;
	case M6502_TAS:
		cpu->s = cpu->a & cpu->x;
		return cpu->s;
	default:
		/* SAX and SHA put both registers on the internal bus at once. */
		return cpu->a & cpu->x;
	}
}

static uint8_t then_read(struct m6502 *cpu, enum m6502_operation operation, uint8_t value)
{
	m6502_operate_read(cpu, operation, value);
	return value;
}

uint8_t m6502_operate_modify(struct m6502 *cpu, enum m6502_operation operation, uint8_t value)
{
	switch (operation) {
	case M6502_ASL:
		return shift_left(cpu, value, 0);
	case M6502_ROL:
		return shift_left(cpu, value, carry(cpu));
	case M6502_LSR:
		return shift_right(cpu, value, 0);
	case M6502_ROR:
		return shift_right(cpu, value, carry(cpu));
	case M6502_DEC:
		return set_nz(cpu, value - 1);
	case M6502_INC:
		return set_nz(cpu, value + 1);
	case M6502_SLO:
		return then_read(cpu, M6502_ORA, shift_left(cpu, value, 0));
	case M6502_RLA:
		return then_read(cpu, M6502_AND, shift_left(cpu, value, carry(cpu)));
	case M6502_SRE:
		return then_read(cpu, M6502_EOR, shift_right(cpu, value, 0));
	case M6502_RRA:
		return then_read(cpu, M6502_ADC, shift_right(cpu, value, carry(cpu)));
	case M6502_DCP:
		return then_read(cpu, M6502_CMP, set_nz(cpu, value - 1));
	default:
		/* ISC */
		return then_read(cpu, M6502_SBC, set_nz(cpu, value + 1));
	}
}
