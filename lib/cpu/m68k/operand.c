/* SPDX-License-Identifier: MIT */

#include "lib/cpu/m68k/operand.h"

SPECIALISED uint32_t locate(struct m68k *cpu, unsigned ea, enum size size)
{
	uint32_t *base = &cpu->a[field_y(ea)];
	uint32_t pc = cpu->queue_address;
	uint32_t step = address_step(field_y(ea), size);

	switch (m68k_mode(ea)) {
	case M68K_POSTINCREMENT:
		*base += step;
		return *base - step;
	case M68K_PREDECREMENT:
		idle(cpu, 2);
		*base -= step;
		return *base;
	case M68K_DISPLACED:
		return *base + sign_extend(next_word(cpu), WORD);
	case M68K_INDEXED:
		idle(cpu, 2);
		return *base + index_offset(cpu, next_word(cpu));
	case M68K_ABSOLUTE_SHORT:
		return sign_extend(next_word(cpu), WORD);
	case M68K_ABSOLUTE_LONG:
		return next_long(cpu);
	case M68K_PC_DISPLACED:
		return pc + sign_extend(next_word(cpu), WORD);
	case M68K_PC_INDEXED:
		idle(cpu, 2);
		return pc + index_offset(cpu, next_word(cpu));
	default:
		return *base;
	}
}

uint32_t m68k_locate(struct m68k *cpu, unsigned ea, enum size size)
{
	return locate(cpu, ea, size);
}

/* The microcode updates PC and An at a different moment in each mode, and the frame shows it. */
static _Noreturn void fault_operand(struct m68k *cpu, unsigned ea, enum size size, uint32_t address)
{
	enum m68k_mode mode = m68k_mode(ea);
	uint32_t pc = cpu->queue_address;

	if (mode == M68K_POSTINCREMENT && size == LONG)
		cpu->a[field_y(ea)] = address;
	else if (mode == M68K_PREDECREMENT && size == WORD)
		pc += 2;
	else if (mode == M68K_DISPLACED || mode == M68K_PC_DISPLACED || is_indexed(mode))
		pc -= 2;
	m68k_fault_read(cpu, address, mode_space(mode), pc);
}

SPECIALISED uint32_t load(struct m68k *cpu, unsigned ea, enum size size)
{
	enum m68k_mode mode = m68k_mode(ea);

	if (mode == M68K_IMMEDIATE)
		return read_immediate(cpu, size);

	uint32_t address = locate(cpu, ea, size);

	if (size != BYTE && address & 1)
		fault_operand(cpu, ea, size, address);
	cpu->operand_address = address;
	return read_memory(cpu, address, size, mode_space(mode));
}

uint32_t m68k_load_byte(struct m68k *cpu, unsigned ea)
{
	return load(cpu, ea, BYTE);
}

uint32_t m68k_load_word(struct m68k *cpu, unsigned ea)
{
	return load(cpu, ea, WORD);
}

uint32_t m68k_load_long(struct m68k *cpu, unsigned ea)
{
	return load(cpu, ea, LONG);
}
