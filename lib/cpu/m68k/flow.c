/* SPDX-License-Identifier: MIT */

/* Conditions, branches, jumps and returns. */

#include "lib/cpu/m68k/handlers.h"
#include "lib/cpu/m68k/operand.h"

/* Conditions come in pairs; the odd one is the opposite of the even one. */
SPECIALISED bool condition_holds(const struct m68k *cpu, unsigned opcode)
{
	bool opposite = opcode & 0x100;

	switch (opcode >> 9 & 7) {
	case 0: /* T, F */
		return !opposite;
	case 1: /* HI, LS */
		return (cpu->c || cpu->z) == opposite;
	case 2: /* CC, CS */
		return cpu->c == opposite;
	case 3: /* NE, EQ */
		return cpu->z == opposite;
	case 4: /* VC, VS */
		return cpu->v == opposite;
	case 5: /* PL, MI */
		return cpu->n == opposite;
	case 6: /* GE, LT */
		return (cpu->n != cpu->v) == opposite;
	default: /* GT, LE */
		return (cpu->n != cpu->v || cpu->z) == opposite;
	}
}

static bool is_short_branch(unsigned opcode)
{
	return opcode & 0xFF;
}

static uint32_t branch_target(const struct m68k *cpu, unsigned opcode)
{
	return cpu->queue_address + (is_short_branch(opcode) ? sign_extend(opcode, BYTE)
							     : sign_extend(cpu->queue[1], WORD));
}

void m68k_bcc(struct m68k *cpu, unsigned opcode)
{
	if (condition_holds(cpu, opcode)) {
		idle(cpu, 2);
		jump(cpu, branch_target(cpu, opcode), cpu->queue_address);
		return;
	}
	idle(cpu, 4);
	if (!is_short_branch(opcode))
		next_word(cpu);
	prefetch(cpu);
}

void m68k_bsr(struct m68k *cpu, unsigned opcode)
{
	uint32_t target = branch_target(cpu, opcode);

	idle(cpu, 2);
	push_long(cpu, cpu->queue_address + (is_short_branch(opcode) ? 0 : 2));
	jump(cpu, target, target);
}

void m68k_dbcc(struct m68k *cpu, unsigned opcode)
{
	uint32_t next = cpu->queue_address + 2;
	uint32_t counter = cpu->d[field_y(opcode)] & 0xFFFF;

	if (condition_holds(cpu, opcode)) {
		idle(cpu, 4);
		jump(cpu, next, next);
		return;
	}
	/* The branch starts before the counter is known, so the last pass wastes a fetch. */
	idle(cpu, 2);
	begin_jump(cpu, cpu->queue_address + sign_extend(cpu->queue[1], WORD), next);
	set_data_register(cpu, field_y(opcode), WORD, counter - 1);
	if (!counter)
		begin_jump(cpu, next, next);
	prefetch(cpu);
}

void m68k_scc(struct m68k *cpu, unsigned opcode)
{
	bool holds = condition_holds(cpu, opcode);

	read_operand(cpu, opcode, BYTE);
	write_back(cpu, opcode, BYTE, holds ? 0xFF : 0, holds ? 2 : 0);
}

/*
 * The queue is about to be emptied, so the last extension word is used without a fetch to replace
 * it. Leaves `queue_address` at the next instruction.
 */
static uint32_t jump_target(struct m68k *cpu, unsigned ea)
{
	enum m68k_mode mode = m68k_mode(ea);
	uint32_t base =
		mode_space(mode) == SPACE_PROGRAM ? cpu->queue_address : cpu->a[field_y(ea)];
	uint32_t target;

	if (mode == M68K_INDIRECT)
		return base;
	if (mode == M68K_ABSOLUTE_LONG) {
		target = (uint32_t)next_word(cpu) << 16;
		target |= cpu->queue[1];
	} else if (is_indexed(mode)) {
		idle(cpu, 6);
		target = base + index_offset(cpu, cpu->queue[1]);
	} else {
		idle(cpu, 2);
		target =
			(mode == M68K_ABSOLUTE_SHORT ? 0 : base) + sign_extend(cpu->queue[1], WORD);
	}
	cpu->queue_address += 2;
	return target;
}

void m68k_jmp(struct m68k *cpu, unsigned opcode)
{
	uint32_t fault_pc = cpu->queue_address;

	jump(cpu, jump_target(cpu, opcode), fault_pc);
}

void m68k_jsr(struct m68k *cpu, unsigned opcode)
{
	uint32_t target = jump_target(cpu, opcode);
	uint32_t next = cpu->queue_address;

	begin_jump(cpu, target, next);
	push_long(cpu, next);
	prefetch(cpu);
}

void m68k_nop(struct m68k *cpu, unsigned opcode)
{
	(void)opcode;
	prefetch(cpu);
}

static uint32_t pop(struct m68k *cpu, enum size size)
{
	return read_operand(cpu, M68K_POSTINCREMENT << 3 | 7, size);
}

void m68k_rts(struct m68k *cpu, unsigned opcode)
{
	(void)opcode;
	jump(cpu, pop(cpu, LONG), cpu->queue_address);
}

void m68k_rtr(struct m68k *cpu, unsigned opcode)
{
	set_ccr(cpu, pop(cpu, WORD));
	m68k_rts(cpu, opcode);
}

void m68k_rte(struct m68k *cpu, unsigned opcode)
{
	(void)opcode;
	if (!check_privilege(cpu))
		return;

	uint16_t sr = (uint16_t)pop(cpu, WORD);
	uint32_t target = pop(cpu, LONG);

	m68k_set_sr(cpu, sr);
	jump(cpu, target, cpu->queue_address);
}
