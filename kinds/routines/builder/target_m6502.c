/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/rehearsal.h"
#include "kinds/routines/builder/sweep/compiler.h"

#define STACK_PAGE 0x100
#define INTERRUPTS_MASKED 0x04

enum {
	A,
	X,
	Y,
	S,
	P,
	SPARE
};

#define BYTE(name, offset)                   \
	{                                    \
		name, offset, 1, 0xff, false \
	}
#define STACK(name)                    \
	{                              \
		name, S, 1, 0xff, true \
	}
#define FLAGS(name, mask)               \
	{                               \
		name, P, 1, mask, false \
	}

static const struct cpu_register registers[] = {
	BYTE("a", A),	  BYTE("x", X),		BYTE("y", Y),
	STACK("s"),	  STACK("sp"),		FLAGS("flags", 0xcf),
	FLAGS("p", 0xcf), FLAGS("n", 0x80),	FLAGS("v", 0x40),
	FLAGS("d", 0x08), FLAGS("i", 0x04),	FLAGS("z", 0x02),
	FLAGS("c", 0x01), FLAGS("carry", 0x01), { 0 },
};

static void default_registers(const struct target *target, uint8_t *block)
{
	block[S] = (uint8_t)(target->stack - 1);
	block[P] = target->takes_interrupts ? 0 : INTERRUPTS_MASKED;
}

static struct loop_state loop_state(const struct bare_console *console)
{
	const struct m6502 *cpu = &console->m6502;

	return (struct loop_state){ .registers = { cpu->values.a, cpu->values.x, cpu->values.y,
						   cpu->s, m6502_status(cpu) } };
}

static void enter(struct rehearsal *rehearsal, uint32_t entry, uint32_t return_address)
{
	const uint8_t *block = rehearsal->workspace;
	struct m6502 *cpu = &rehearsal->console.m6502;

	*cpu = (struct m6502){
		.pc = (uint16_t)entry,
		.s = block[S],
		.values = { .a = block[A], .x = block[X], .y = block[Y] },
		.has_decimal_mode = cpu->has_decimal_mode,
		.bus = cpu->bus,
		.context = cpu->context,
	};
	m6502_set_status(cpu, block[P]);
	rehearsal_write(rehearsal, STACK_PAGE + cpu->s--, (uint8_t)((return_address - 1) >> 8));
	rehearsal_write(rehearsal, STACK_PAGE + cpu->s--, (uint8_t)(return_address - 1));
	rehearsal_write(rehearsal, STACK_PAGE + cpu->s, block[P]);
}

static void leave(struct rehearsal *rehearsal)
{
	uint8_t *block = rehearsal->workspace;
	const struct m6502 *cpu = &rehearsal->console.m6502;

	rehearsal_write(rehearsal, STACK_PAGE + cpu->s, 0);
	block[A] = (uint8_t)cpu->values.a;
	block[X] = (uint8_t)cpu->values.x;
	block[Y] = (uint8_t)cpu->values.y;
	block[S] = cpu->s;
	block[P] = m6502_status(cpu);
}

const struct target_cpu target_m6502 = {
	.word_size = 1,
	.address_size = 2,
	.address_mask = 0xffff,
	.has_zero_page = true,
	.loop_writer = &loop_writer_m6502,
	.filler = { 0x00, 0x00 }, /* BRK */
	.registers = registers,
	.registers_size = 5,
	.stack_offset = S,
	.stack_base = STACK_PAGE,
	.launch_scratch_size = 1,
	.spare_offset = SPARE,
	.end_mark_size = 3,
	.return_opcode = 0x60,
	.return_cycles = 6,
	.return_accesses = 6,
	.prefetch_size = 1,
	.jump_opcode = 0x4c,
	.op_clocks = 250,
	.moved_byte_clocks = 20,
	.sent_byte_clocks = 60,
	.default_registers = default_registers,
	.enter = enter,
	.leave = leave,
	.loop_state = loop_state,
};
