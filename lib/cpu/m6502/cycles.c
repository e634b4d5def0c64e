/* SPDX-License-Identifier: MIT */

/* Runs instructions, interrupts and reset on a bus that hears of every cycle. */

#include <string.h>

#include "lib/cpu/m6502/sequences.h"

uint8_t m6502_status(const struct m6502 *cpu)
{
	return get_status(cpu);
}

void m6502_set_status(struct m6502 *cpu, uint8_t status)
{
	put_status(cpu, status);
}

/*
 * What counts is the poll before an instruction's last cycle. It comes too early to see the new I
 * of CLI, SEI and PLP, which therefore act one instruction late.
 */
static inline void poll_interrupts(struct m6502 *cpu)
{
	cpu->nmi_pending |= cpu->nmi && !cpu->nmi_before;
	cpu->nmi_before = cpu->nmi;
	cpu->interrupt_due = cpu->nmi_pending || (cpu->irq && !cpu->is_irq_masked);
}

static inline uint8_t read_cycle(struct m6502 *cpu, int address)
{
	poll_interrupts(cpu);

	uint8_t data = cpu->bus.read(cpu, (uint16_t)address);

	cpu->cycles++;
	cpu->own_cycles++;
	return data;
}

static inline void write_cycle(struct m6502 *cpu, int address, int data)
{
	poll_interrupts(cpu);
	cpu->bus.write(cpu, (uint16_t)address, (uint8_t)data);
	cpu->cycles++;
	cpu->own_cycles++;
}

/* Interrupts and reset start as a BRK does, but leave PC where it is. */
static void discard_instruction(struct m6502 *cpu)
{
	read_cycle(cpu, cpu->pc);
	read_cycle(cpu, cpu->pc);
}

void m6502_reset(struct m6502 *cpu)
{
	cpu->jammed = false;
	discard_instruction(cpu);
	/* The three pushes happen, but as reads. */
	for (int i = 0; i < 3; i++)
		read_cycle(cpu, STACK_PAGE | cpu->s--);
	cpu->nmi_pending = false;
	jump_through(cpu, RESET_VECTOR);
}

static uint32_t step_address(const struct m6502 *cpu)
{
	return cpu->pc | cpu->steps->banks[cpu->pc >> STEP_PAGE_BITS];
}

SPECIALISED bool report_step(struct m6502 *cpu, uint32_t address, uint32_t code, uint8_t old_s)
{
	struct cpu_step *step = cpu->steps->next;
	const struct m6502_opcode *opcode = &m6502_opcodes[(uint8_t)code];
	uint32_t operand = cpu->code >> (m6502_mode_size(opcode->mode) == 3 ? 16 : 24);
	int moved = cpu->s - old_s;

	if (opcode->operation != M6502_TXS)
		moved = (int)(int8_t)moved;
	cpu->stack += (uint32_t)moved;
	*step = (struct cpu_step){ address,
				   code,
				   (uint32_t)cpu->cycles,
				   cpu->own_cycles,
				   cpu->stack,
				   operand,
				   .written = m6502_written(opcode, operand) };
	if (code == STEP_INTERRUPTED) {
		step->address = step_address(cpu);
		step->read = address;
	}
	return step_stream_add(cpu->steps);
}

/* The CPU as it last jumped back, if there has been no drain since. */
struct loop_start {
	const struct cpu_step *step; /* Or NULL. */
	uint16_t pc;
	bool is_irq_masked;
	uint32_t stack;
	struct m6502_values values;
};

/* A pass that changes nothing is followed by others just like it, which need not be run. */
static void skip_idle_passes(struct m6502 *cpu, const struct loop_start *start, uint64_t until)
{
	struct step_stream *steps = cpu->steps;

	if (!start->step || start->pc != cpu->pc ||
	    memcmp(&start->values, &cpu->values, sizeof(cpu->values)) != 0 ||
	    start->stack != cpu->stack || start->is_irq_masked != cpu->is_irq_masked ||
	    cpu->interrupt_due || cpu->nmi_pending || cpu->cycles >= until)
		return;

	size_t count = (size_t)(steps->next - start->step);
	uint32_t period = (uint32_t)cpu->cycles - start->step[-1].clock;

	if (period > STEP_PAUSE_CLOCKS)
		return;

	uint64_t fitting = (size_t)(steps->end - steps->next - 1) / count,
		 due = (until - cpu->cycles) / period;
	uint64_t passes = cpu->pass_idly(cpu, period, fitting < due ? fitting : due);

	cpu->cycles += passes * period;
	cpu->own_cycles += (uint32_t)passes * period;
	step_stream_repeat(steps, count, passes);
}

SPECIALISED void take_steps(struct m6502 *cpu, uint64_t cycles, bool reports)
{
	struct loop_start start = { 0 };

	while (cpu->cycles < cycles) {
		uint32_t address = reports ? step_address(cpu) : 0, code = STEP_HALTED;
		uint8_t s = cpu->s;

		if (cpu->jammed) {
			read_cycle(cpu, 0xFFFF);
		} else if (cpu->interrupt_due) {
			discard_instruction(cpu);
			enter_handler(cpu, false);
			code = STEP_INTERRUPTED;
		} else {
			code = next_byte(cpu);
			run_opcode(cpu, (uint8_t)code, &m6502_opcodes[code]);
		}
		if (reports && report_step(cpu, address, code, s)) {
			start.step = NULL;
		} else if (reports && cpu->pc <= (uint16_t)address && cpu->pass_idly) {
			skip_idle_passes(cpu, &start, cycles);
			start = (struct loop_start){ cpu->steps->next, cpu->pc, cpu->is_irq_masked,
						     cpu->stack, cpu->values };
		}
	}
}

void m6502_run(struct m6502 *cpu, uint64_t cycles)
{
	if (cpu->steps)
		take_steps(cpu, cycles, true);
	else
		take_steps(cpu, cycles, false);
}

void m6502_step(struct m6502 *cpu)
{
	m6502_run(cpu, cpu->cycles + 1);
}
