/* SPDX-License-Identifier: MIT */

/* Multiplication and division, whose microcode loops take longer for some bits than for others. */

#include "lib/cpu/m68k/handlers.h"
#include "lib/cpu/m68k/operand.h"

static unsigned count_ones(uint32_t bits)
{
	return (unsigned)__builtin_popcount(bits);
}

static void finish_multiply(struct m68k *cpu, unsigned opcode, uint32_t product, unsigned additions)
{
	cpu->d[field_x(opcode)] = product;
	set_logic_flags(cpu, product, LONG);
	prefetch(cpu);
	idle(cpu, 34 + 2 * additions);
}

void m68k_mulu(struct m68k *cpu, unsigned opcode)
{
	uint32_t source = read_operand(cpu, opcode, WORD);

	finish_multiply(cpu, opcode, source * (cpu->d[field_x(opcode)] & 0xFFFF),
			count_ones(source));
}

void m68k_muls(struct m68k *cpu, unsigned opcode)
{
	uint32_t source = sign_extend(read_operand(cpu, opcode, WORD), WORD);
	/* Booth's algorithm adds or subtracts wherever a bit differs from the one below it. */
	unsigned additions = count_ones((source ^ source << 1) & 0xFFFF);

	finish_multiply(cpu, opcode, source * sign_extend(cpu->d[field_x(opcode)], WORD),
			additions);
}

/* N and Z, from `tested`, are officially undefined here, and no test vector confirms them. */
static void divide_by_zero(struct m68k *cpu, uint32_t tested)
{
	set_logic_flags(cpu, tested, WORD);
	idle(cpu, 4);
	m68k_trap(cpu, VECTOR_ZERO_DIVIDE, cpu->queue_address);
}

static void divide_overflow(struct m68k *cpu)
{
	cpu->n = cpu->v = true;
	cpu->z = cpu->c = false;
	prefetch(cpu);
}

static void finish_divide(struct m68k *cpu, unsigned opcode, uint32_t quotient, uint32_t remainder)
{
	cpu->d[field_x(opcode)] = remainder << 16 | (quotient & 0xFFFF);
	set_logic_flags(cpu, quotient, WORD);
	prefetch(cpu);
}

/* A bit costs 4 clocks if the shift carries out, 6 if the divisor goes in, and otherwise 8. */
static unsigned divu_loop_clocks(uint32_t dividend, uint32_t divisor)
{
	uint64_t remainder = dividend;
	uint64_t subtrahend = divisor << 16;
	unsigned clocks = 0;

	for (int bit = 15; bit > 0; bit--) {
		remainder <<= 1;
		clocks += remainder > UINT32_MAX ? 4 : remainder >= subtrahend ? 6 : 8;
		if (remainder >= subtrahend)
			remainder -= subtrahend;
	}
	return clocks;
}

void m68k_divu(struct m68k *cpu, unsigned opcode)
{
	uint32_t divisor = read_operand(cpu, opcode, WORD);
	uint32_t dividend = cpu->d[field_x(opcode)];

	if (!divisor) {
		divide_by_zero(cpu, dividend >> 16);
	} else if (dividend >> 16 >= divisor) {
		idle(cpu, 6);
		divide_overflow(cpu);
	} else {
		idle(cpu, 12 + divu_loop_clocks(dividend, divisor));
		finish_divide(cpu, opcode, dividend / divisor, dividend % divisor);
	}
}

void m68k_divs(struct m68k *cpu, unsigned opcode)
{
	int64_t divisor = (int16_t)read_operand(cpu, opcode, WORD);
	int64_t dividend = (int32_t)cpu->d[field_x(opcode)];

	if (!divisor) {
		divide_by_zero(cpu, 0);
		return;
	}

	int64_t quotient = dividend / divisor;
	uint32_t magnitude = (uint32_t)(quotient < 0 ? -quotient : quotient);

	idle(cpu, dividend < 0 ? 14 : 12);
	if (magnitude > 0xFFFF) {
		divide_overflow(cpu);
		return;
	}

	/* The loop divides magnitudes, so a quotient too large only for its sign is found late. */
	unsigned sign_clocks = divisor < 0 ? 2 : dividend < 0 ? 4 : 0;

	idle(cpu, 104 + 2 * count_ones(~magnitude & 0xFFFE) + sign_clocks);
	if (quotient < INT16_MIN || quotient > INT16_MAX)
		divide_overflow(cpu);
	else
		finish_divide(cpu, opcode, (uint32_t)quotient, (uint32_t)(dividend % divisor));
}
