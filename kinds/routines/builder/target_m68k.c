/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/rehearsal.h"
#include "kinds/routines/builder/sweep/compiler.h"

#define SR_OFFSET 64
#define CCR_OFFSET 65
#define SUPERVISOR_MASKED 0x2700
#define USP_BELOW_SP 0x200
#define FRAME_SIZE 10

#define DATA(n)                                 \
	{                                       \
		"d" #n, 4 * (n), 4, 0xff, false \
	}
#define ADDRESS(name, n)                          \
	{                                         \
		name, 32 + 4 * (n), 4, 0xff, true \
	}
#define FLAGS(name, mask)                        \
	{                                        \
		name, CCR_OFFSET, 1, mask, false \
	}

static const struct cpu_register registers[] = {
	DATA(0),
	DATA(1),
	DATA(2),
	DATA(3),
	DATA(4),
	DATA(5),
	DATA(6),
	DATA(7),
	ADDRESS("a0", 0),
	ADDRESS("a1", 1),
	ADDRESS("a2", 2),
	ADDRESS("a3", 3),
	ADDRESS("a4", 4),
	ADDRESS("a5", 5),
	ADDRESS("a6", 6),
	ADDRESS("a7", 7),
	ADDRESS("sp", 7),
	FLAGS("flags", 0x1f),
	FLAGS("ccr", 0x1f),
	FLAGS("x", 0x10),
	FLAGS("n", 0x08),
	FLAGS("z", 0x04),
	FLAGS("v", 0x02),
	FLAGS("c", 0x01),
	FLAGS("carry", 0x01),
	{ 0 },
};

static void default_registers(const struct target *target, uint8_t *block)
{
	for (unsigned n = 0; n < 7; n++)
		target_put(target, block + 32 + 4 * n, 4,
			   target->scratch + n * target->scratch_stride);
	target_put(target, block + 60, 4, target->stack);
}

static void push(struct m68k *cpu, uint32_t value, unsigned size)
{
	for (unsigned i = 0; i < size; i++, value >>= 8)
		rehearsal_write(cpu->context, --cpu->a[7] & target_m68k.address_mask,
				(uint8_t)value);
}

static struct loop_state loop_state(const struct bare_console *console)
{
	const struct m68k *cpu = &console->m68k;
	struct loop_state state = { .others = { cpu->other_stack, m68k_sr(cpu), cpu->queue[0],
						cpu->queue[1] } };

	memcpy(state.registers, cpu->d, sizeof(cpu->d));
	memcpy(state.registers + G_N_ELEMENTS(cpu->d), cpu->a, sizeof(cpu->a));
	return state;
}

static void enter(struct rehearsal *rehearsal, uint32_t entry, uint32_t return_address)
{
	const struct target *target = rehearsal->target;
	const uint8_t *block = rehearsal->workspace;
	struct m68k *cpu = &rehearsal->console.m68k;

	m68k_reset(cpu);
	m68k_set_sr(cpu, SUPERVISOR_MASKED | block[CCR_OFFSET]);
	for (unsigned n = 0; n < 8; n++) {
		cpu->d[n] = target_get(target, block + 4 * n, 4);
		cpu->a[n] = target_get(target, block + 32 + 4 * n, 4);
	}
	rehearsal->result.needs_script |=
		cpu->a[7] % 2 ||
		!target_find_ram(target, (cpu->a[7] - FRAME_SIZE) & target_m68k.address_mask,
				 FRAME_SIZE, &(uint32_t){ 0 });
	cpu->other_stack = cpu->a[7] - USP_BELOW_SP;
	push(cpu, (uint32_t)SUPERVISOR_MASKED << 16 | return_address, 4);
	push(cpu, entry, 4);
	push(cpu, block[CCR_OFFSET], 2);
	cpu->a[7] += 6;
	m68k_jump(cpu, entry);
	cpu->clock = 0;
}

static void leave(struct rehearsal *rehearsal)
{
	const struct target *target = rehearsal->target;
	uint8_t *block = rehearsal->workspace;
	const struct m68k *cpu = &rehearsal->console.m68k;

	for (unsigned n = 0; n < 8; n++) {
		target_put(target, block + 4 * n, 4, cpu->d[n]);
		target_put(target, block + 32 + 4 * n, 4, cpu->a[n]);
	}
	target_put(target, block + SR_OFFSET, 2, m68k_sr(cpu));
	rehearsal->result.needs_script |= block[SR_OFFSET] != SUPERVISOR_MASKED >> 8;
}

const struct target_cpu target_m68k = {
	.is_big_endian = true,
	.word_size = 2,
	.address_size = 4,
	.address_mask = 0xffffff,
	.loop_writer = &loop_writer_m68k,
	.filler = { 0x4a, 0xfc }, /* ILLEGAL */
	.registers = registers,
	.registers_size = 68,
	.stack_offset = 60,
	.launch_scratch_size = 6,
	.spare_offset = 66,
	.end_mark_size = 8,
	.return_opcode = 0x4e75,
	.return_cycles = 16,
	.return_accesses = 4,
	.prefetch_size = 4,
	.jump_opcode = 0x4ef9,
	.op_clocks = 250,
	.moved_byte_clocks = 24,
	.sent_byte_clocks = 250,
	.default_registers = default_registers,
	.enter = enter,
	.leave = leave,
	.loop_state = loop_state,
};
