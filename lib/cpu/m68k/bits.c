/* SPDX-License-Identifier: MIT */

/* Shifts, rotates and single bits. */

#include "lib/cpu/m68k/handlers.h"
#include "lib/cpu/m68k/operand.h"

/* In the order of their encodings in the memory form. */
enum shift {
	ASR,
	ASL,
	LSR,
	LSL,
	ROXR,
	ROXL,
	ROR,
	ROL
};

/* `count` is at most `width`. */
SPECIALISED uint64_t rotate_left(uint64_t value, unsigned width, unsigned count)
{
	return (value << count | value >> (width - count)) & ((UINT64_C(1) << width) - 1);
}

/* ASL's sign bit changes at some step exactly when shifting back does not restore the value. */
SPECIALISED bool shift_overflows(uint32_t value, enum size size, unsigned count)
{
	uint64_t top_aligned = (uint64_t)value << (64 - 8 * size);

	return (int64_t)(top_aligned << count) >> count != (int64_t)top_aligned;
}

/* `count` is 1 to 63. Sets C, and X where the shift does. */
SPECIALISED uint64_t shift_bits(struct m68k *cpu, enum shift kind, enum size size, uint64_t value,
				unsigned count)
{
	unsigned width = 8 * size;

	switch (kind) {
	case ASL:
	case LSL:
		value <<= count;
		cpu->x = cpu->c = value >> width & 1;
		return value;
	case LSR:
		cpu->x = cpu->c = value >> (count - 1) & 1;
		return value >> count;
	case ASR: {
		int64_t extended = (int32_t)sign_extend((uint32_t)value, size);

		cpu->x = cpu->c = extended >> (count - 1) & 1;
		return (uint64_t)(extended >> count);
	}
	case ROL:
	case ROR:
		count %= width;
		value = rotate_left(value, width, kind == ROL ? count : width - count);
		cpu->c = (kind == ROL ? value : value >> (width - 1)) & 1;
		return value;
	default:
		/* X is one more bit of the ring. */
		count %= width + 1;
		value = rotate_left(value | (uint64_t)cpu->x << width, width + 1,
				    kind == ROXL ? count : width + 1 - count);
		cpu->x = cpu->c = value >> width;
		return value;
	}
}

SPECIALISED uint32_t shift(struct m68k *cpu, enum shift kind, enum size size, uint32_t value,
			   unsigned count)
{
	uint32_t result = value;

	if (count)
		result = (uint32_t)shift_bits(cpu, kind, size, value, count) & size_mask(size);
	else
		cpu->c = (kind == ROXL || kind == ROXR) && cpu->x;
	cpu->n = is_negative(result, size);
	cpu->z = !result;
	cpu->v = kind == ASL && shift_overflows(value, size, count);
	return result;
}

SPECIALISED void shift_register(struct m68k *cpu, unsigned opcode, enum size size, enum shift kind)
{
	unsigned count = opcode & 0x20 ? cpu->d[field_x(opcode)] & 63 : field_quick(opcode);
	uint32_t value = cpu->d[field_y(opcode)] & size_mask(size);

	set_data_register(cpu, field_y(opcode), size, shift(cpu, kind, size, value, count));
	prefetch(cpu);
	idle(cpu, (size == LONG ? 4 : 2) + 2 * count);
}

SIZED_HANDLER(m68k_asl, shift_register, ASL)
SIZED_HANDLER(m68k_asr, shift_register, ASR)
SIZED_HANDLER(m68k_lsl, shift_register, LSL)
SIZED_HANDLER(m68k_lsr, shift_register, LSR)
SIZED_HANDLER(m68k_rol, shift_register, ROL)
SIZED_HANDLER(m68k_ror, shift_register, ROR)
SIZED_HANDLER(m68k_roxl, shift_register, ROXL)
SIZED_HANDLER(m68k_roxr, shift_register, ROXR)

void m68k_shift_memory(struct m68k *cpu, unsigned opcode)
{
	uint32_t value = read_operand(cpu, opcode, WORD);

	write_back(cpu, opcode, WORD, shift(cpu, opcode >> 8 & 7, WORD, value, 1), 0);
}

struct tested_bit {
	enum size size;
	uint32_t operand;
	uint32_t mask;
};

SPECIALISED struct tested_bit test_bit(struct m68k *cpu, unsigned opcode)
{
	uint32_t number = opcode & 0x100 ? cpu->d[field_x(opcode)] : next_word(cpu);
	struct tested_bit bit = { .size = is_data_register(opcode) ? LONG : BYTE };

	bit.operand = read_operand(cpu, opcode, bit.size);
	bit.mask = 1U << (number & (8 * bit.size - 1));
	cpu->z = !(bit.operand & bit.mask);
	return bit;
}

/* A bit in the upper word of a register takes one more pass through the ALU. */
static unsigned change_clocks(struct tested_bit bit)
{
	return bit.mask > 0xFFFF ? 4 : 2;
}

void m68k_btst(struct m68k *cpu, unsigned opcode)
{
	test_bit(cpu, opcode);
	prefetch(cpu);
	if (!is_memory(opcode))
		idle(cpu, 2);
}

void m68k_bchg(struct m68k *cpu, unsigned opcode)
{
	struct tested_bit bit = test_bit(cpu, opcode);

	write_back(cpu, opcode, bit.size, bit.operand ^ bit.mask, change_clocks(bit));
}

void m68k_bclr(struct m68k *cpu, unsigned opcode)
{
	struct tested_bit bit = test_bit(cpu, opcode);

	write_back(cpu, opcode, bit.size, bit.operand & ~bit.mask, change_clocks(bit) + 2);
}

void m68k_bset(struct m68k *cpu, unsigned opcode)
{
	struct tested_bit bit = test_bit(cpu, opcode);

	write_back(cpu, opcode, bit.size, bit.operand | bit.mask, change_clocks(bit));
}

void m68k_tas(struct m68k *cpu, unsigned opcode)
{
	if (is_data_register(opcode)) {
		set_logic_flags(cpu, cpu->d[field_y(opcode)], BYTE);
		cpu->d[field_y(opcode)] |= 0x80;
	} else {
		uint32_t address = m68k_locate(cpu, opcode, BYTE);
		uint32_t value = read_byte(cpu, address, SPACE_DATA | M68K_LOCKED);

		set_logic_flags(cpu, value, BYTE);
		idle(cpu, 2);
		write_byte(cpu, address, M68K_LOCKED, value | 0x80);
	}
	prefetch(cpu);
}
