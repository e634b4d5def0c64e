/* SPDX-License-Identifier: MIT */
#include "kinds/programs/measure/cpu_tap.h"

#include "kinds/programs/measure/player.h"

#define M68K_ADDRESS_MASK 0xffffff
#define M68K_REGISTERS 16
#define M68K_SR_OFFSET 64
#define M6502_STACK_PAGE 0x100

static uint32_t peek(const struct cpu_tap *tap, uint32_t address)
{
	const uint8_t *byte = console_find_place(tap->console, NAN, address);

	return byte ? *byte : 0;
}

static struct m68k *m68k_of(const struct cpu_tap *tap)
{
	return console_play(tap->console)->m68k;
}

static void m68k_follow(struct cpu_tap *tap)
{
	const struct m68k *cpu = m68k_of(tap);

	tap->pc = m68k_pc(cpu) & M68K_ADDRESS_MASK;
	/* An exception pushes on the supervisor's stack. */
	tap->stacks[0] = cpu->a[7] & M68K_ADDRESS_MASK;
	tap->stacks[1] = cpu->supervisor ? tap->stacks[0] : cpu->other_stack & M68K_ADDRESS_MASK;
}

static void m68k_get_registers(const struct cpu_tap *tap, uint8_t *bytes)
{
	const struct m68k *cpu = m68k_of(tap);

	for (unsigned n = 0; n < M68K_REGISTERS; n++) {
		uint32_t value = GUINT32_TO_BE(n < 8 ? cpu->d[n] : cpu->a[n - 8]);

		memcpy(bytes + n * sizeof(value), &value, sizeof(value));
	}
	bytes[M68K_SR_OFFSET] = 0;
	bytes[M68K_SR_OFFSET + 1] = (uint8_t)m68k_sr(cpu);
}

static void m68k_set_registers(struct cpu_tap *tap, const uint8_t *bytes)
{
	struct m68k *cpu = m68k_of(tap);

	for (unsigned n = 0; n < M68K_REGISTERS - 1; n++) {
		uint32_t value;

		memcpy(&value, bytes + n * sizeof(value), sizeof(value));
		*(n < 8 ? &cpu->d[n] : &cpu->a[n - 8]) = GUINT32_FROM_BE(value);
	}
	m68k_set_sr(cpu, (uint16_t)((m68k_sr(cpu) & 0xff00) | bytes[M68K_SR_OFFSET + 1]));
}

static uint32_t m68k_return_address(const struct cpu_tap *tap)
{
	uint32_t top = m68k_of(tap)->a[7] & M68K_ADDRESS_MASK;

	return peek(tap, top + 1) << 16 | peek(tap, top + 2) << 8 | peek(tap, top + 3);
}

static struct m6502 *m6502_of(const struct cpu_tap *tap)
{
	return console_play(tap->console)->m6502;
}

static void m6502_follow(struct cpu_tap *tap)
{
	tap->pc = m6502_of(tap)->pc;
	tap->stacks[0] = tap->stacks[1] = M6502_STACK_PAGE + m6502_of(tap)->s + 1U;
}

static void m6502_get_registers(const struct cpu_tap *tap, uint8_t *bytes)
{
	const struct m6502 *cpu = m6502_of(tap);
	uint8_t values[] = { (uint8_t)cpu->values.a, (uint8_t)cpu->values.x, (uint8_t)cpu->values.y,
			     cpu->s, m6502_status(cpu) };

	memcpy(bytes, values, sizeof(values));
}

/* The harness masks interrupts, so that flag stays the game's. */
static void m6502_set_registers(struct cpu_tap *tap, const uint8_t *bytes)
{
	struct m6502 *cpu = m6502_of(tap);
	bool is_irq_masked = cpu->is_irq_masked;

	cpu->values.a = bytes[0];
	cpu->values.x = bytes[1];
	cpu->values.y = bytes[2];
	m6502_set_status(cpu, bytes[4]);
	cpu->is_irq_masked = is_irq_masked;
}

static uint32_t m6502_return_address(const struct cpu_tap *tap)
{
	uint8_t s = m6502_of(tap)->s;

	return (peek(tap, M6502_STACK_PAGE + (uint8_t)(s + 2)) << 8 |
		peek(tap, M6502_STACK_PAGE + (uint8_t)(s + 1))) +
	       1;
}

static const struct tapped_cpu tapped_m68k = {
	.return_opcode = 0x4e75,
	.handler_return_opcode = 0x4e73,
	.registers_size = M68K_SR_OFFSET + 2,
	.longest_push = 64,
	.follow = m68k_follow,
	.get_registers = m68k_get_registers,
	.set_registers = m68k_set_registers,
	.return_address = m68k_return_address,
};

static const struct tapped_cpu tapped_m6502 = {
	.return_opcode = 0x60,
	.handler_return_opcode = 0x40,
	.registers_size = 5,
	.longest_push = 3,
	.follow = m6502_follow,
	.get_registers = m6502_get_registers,
	.set_registers = m6502_set_registers,
	.return_address = m6502_return_address,
};

static void drain(struct step_stream *stream)
{
	struct cpu_tap *tap = (struct cpu_tap *)stream;

	tap->previous = tap->slots[0];
	*tap->onward->next = tap->step = tap->slots[0] = tap->slots[1];
	stream->next = &tap->slots[1];
	step_stream_add(tap->onward);
	tap->cpu->follow(tap);
	tap->on_step(tap);
}

struct tap_watch {
	struct cycle_watch watch;
	struct cpu_tap *tap;
};

static void take_cycle(struct cycle_watch *watch, const struct true_cycle *cycle,
		       G_GNUC_UNUSED enum true_mark mark)
{
	struct cpu_tap *tap = ((struct tap_watch *)watch)->tap;

	tap->on_cycle(tap, cycle);
}

void cpu_tap_attach(struct cpu_tap *tap, struct console *console)
{
	struct play *play = console_play(console);
	struct tap_watch watch = { { .on_cycle = take_cycle }, tap };

	tap->console = console;
	tap->cpu = play->m68k ? &tapped_m68k : &tapped_m6502;
	tap->onward = play->steps;
	tap->slots[0] = play->steps->next[-1];
	tap->stream = (struct step_stream){ &tap->slots[1], tap->slots + 2, .drain = drain };
	memcpy(tap->stream.banks, play->steps->banks, sizeof(tap->stream.banks));
	play->steps = *(play->m68k ? &play->m68k->steps : &play->m6502->steps) = &tap->stream;
	console->watch = g_memdup2(&watch, sizeof(watch));
	tap->cpu->follow(tap);
}

bool cpu_tap_is_push(const struct cpu_tap *tap, uint32_t address)
{
	for (size_t i = 0; i < G_N_ELEMENTS(tap->stacks); i++)
		if (((tap->stacks[i] - 1 - address) & M68K_ADDRESS_MASK) < tap->cpu->longest_push)
			return true;
	return false;
}
