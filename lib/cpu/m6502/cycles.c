/* SPDX-License-Identifier: MIT */

/* The bus cycles of each addressing mode and kind of instruction, and of interrupts and reset. */

#include "lib/cpu/m6502/operations.h"

enum {
	STACK_PAGE = 0x0100,
	NMI_VECTOR = 0xFFFA,
	RESET_VECTOR = 0xFFFC,
	IRQ_VECTOR = 0xFFFE,
};

/*
 * What counts is the poll before an instruction's last cycle. It comes too early to see the new I
 * of CLI, SEI and PLP, which therefore act one instruction late.
 */
static inline void poll_interrupts(struct m6502 *cpu)
{
	cpu->nmi_pending |= cpu->nmi && !cpu->nmi_before;
	cpu->nmi_before = cpu->nmi;
	cpu->interrupt_due = cpu->nmi_pending || (cpu->irq && !(cpu->p & FLAG_I));
}

static inline uint8_t read_cycle(struct m6502 *cpu, int address)
{
	poll_interrupts(cpu);

	uint8_t data = cpu->bus.read(cpu, (uint16_t)address);

	cpu->cycles++;
	return data;
}

static inline void write_cycle(struct m6502 *cpu, int address, int data)
{
	poll_interrupts(cpu);
	cpu->bus.write(cpu, (uint16_t)address, (uint8_t)data);
	cpu->cycles++;
}

static inline uint8_t next_byte(struct m6502 *cpu)
{
	return read_cycle(cpu, cpu->pc++);
}

static inline uint16_t next_word(struct m6502 *cpu)
{
	uint8_t low = next_byte(cpu);

	return (uint16_t)(next_byte(cpu) << 8 | low);
}

static int in_page_of(int page, int address)
{
	return (page & 0xFF00) | (address & 0xFF);
}

/* Stepping to the second byte never carries into the next page. */
static uint16_t read_pointer(struct m6502 *cpu, int address)
{
	uint8_t low = read_cycle(cpu, address);

	return (uint16_t)(read_cycle(cpu, in_page_of(address, address + 1)) << 8 | low);
}

static void push(struct m6502 *cpu, int data)
{
	write_cycle(cpu, STACK_PAGE | cpu->s--, data);
}

static void push_pc(struct m6502 *cpu)
{
	push(cpu, cpu->pc >> 8);
	push(cpu, cpu->pc);
}

static uint8_t pull(struct m6502 *cpu)
{
	return read_cycle(cpu, STACK_PAGE | ++cpu->s);
}

/* The two cycles that pass before an instruction's first pull. */
static void begin_pulling(struct m6502 *cpu)
{
	read_cycle(cpu, cpu->pc);
	read_cycle(cpu, STACK_PAGE | cpu->s);
}

static void pull_flags(struct m6502 *cpu)
{
	cpu->p = (uint8_t)((pull(cpu) & ~FLAG_B) | FLAG_ONE);
}

static void pull_pc(struct m6502 *cpu)
{
	uint8_t low = pull(cpu);

	cpu->pc = (uint16_t)(pull(cpu) << 8 | low);
}

static uint8_t index_zero_page(struct m6502 *cpu, uint8_t index)
{
	uint8_t base = next_byte(cpu);

	read_cycle(cpu, base);
	return (uint8_t)(base + index);
}

/* The first try comes before the carry reaches the high byte. Only a read can keep it. */
static uint16_t index_absolute(struct m6502 *cpu, uint16_t base, uint8_t index,
			       enum m6502_kind kind)
{
	int address = base + index;

	if (kind != M6502_READ || in_page_of(base, address) != address)
		read_cycle(cpu, in_page_of(base, address));
	return (uint16_t)address;
}

static uint16_t locate(struct m6502 *cpu, const struct m6502_opcode *opcode)
{
	switch (opcode->mode) {
	case M6502_ZERO_PAGE:
		return next_byte(cpu);
	case M6502_ZERO_PAGE_X:
		return index_zero_page(cpu, cpu->x);
	case M6502_ZERO_PAGE_Y:
		return index_zero_page(cpu, cpu->y);
	case M6502_ABSOLUTE:
		return next_word(cpu);
	case M6502_ABSOLUTE_X:
		return index_absolute(cpu, next_word(cpu), cpu->x, opcode->kind);
	case M6502_ABSOLUTE_Y:
		return index_absolute(cpu, next_word(cpu), cpu->y, opcode->kind);
	case M6502_INDIRECT:
		return read_pointer(cpu, next_word(cpu));
	case M6502_INDIRECT_X:
		return read_pointer(cpu, index_zero_page(cpu, cpu->x));
	case M6502_INDIRECT_Y:
		return index_absolute(cpu, read_pointer(cpu, next_byte(cpu)), cpu->y, opcode->kind);
	default: /* Immediate. */
		return cpu->pc++;
	}
}

static void run_write(struct m6502 *cpu, const struct m6502_opcode *opcode)
{
	int address = locate(cpu, opcode);
	int data = m6502_operate_write(cpu, opcode->operation);

	/* In SHA, SHX, SHY and TAS the data collides with the address's high byte plus one. */
	if (!opcode->is_documented && opcode->operation != M6502_SAX) {
		int base =
			(uint16_t)(address - (opcode->mode == M6502_ABSOLUTE_X ? cpu->x : cpu->y));

		data &= (base >> 8) + 1;
		if (in_page_of(base, address) != address)
			address = in_page_of(data << 8, address);
	}
	write_cycle(cpu, address, data);
}

static void run_modify(struct m6502 *cpu, const struct m6502_opcode *opcode)
{
	uint16_t address = locate(cpu, opcode);
	uint8_t value = read_cycle(cpu, address);

	write_cycle(cpu, address, value);
	write_cycle(cpu, address, m6502_operate_modify(cpu, opcode->operation, value));
}

/* Bits 6 and 7 of the opcode choose the flag, and bit 5 is the value that takes the branch. */
static void run_branch(struct m6502 *cpu, uint8_t code)
{
	static const uint8_t flags[] = { FLAG_N, FLAG_V, FLAG_C, FLAG_Z };
	int8_t offset = (int8_t)next_byte(cpu);

	if (!(cpu->p & flags[code >> 6]) != !(code & 0x20))
		return;

	uint16_t target = (uint16_t)(cpu->pc + offset);
	bool was_due = cpu->interrupt_due;

	/* The third cycle does not poll, so a branch within a page holds off a late interrupt. */
	read_cycle(cpu, cpu->pc);
	cpu->interrupt_due = was_due;
	if (in_page_of(cpu->pc, target) != target) {
		read_cycle(cpu, in_page_of(cpu->pc, target));
		cpu->interrupt_due |= was_due;
	}
	cpu->pc = target;
}

static void run_stack(struct m6502 *cpu, enum m6502_operation operation)
{
	if (operation == M6502_PHA || operation == M6502_PHP) {
		read_cycle(cpu, cpu->pc);
		push(cpu, operation == M6502_PHA ? cpu->a : cpu->p | FLAG_B | FLAG_ONE);
		return;
	}
	begin_pulling(cpu);
	if (operation == M6502_PLA)
		m6502_operate_read(cpu, M6502_LDA, pull(cpu));
	else
		pull_flags(cpu);
}

static void jump_through(struct m6502 *cpu, int vector)
{
	cpu->p |= FLAG_I | FLAG_ONE;
	cpu->pc = read_pointer(cpu, vector);
	/* A handler's first instruction always runs. */
	cpu->interrupt_due = false;
}

/* The vector is chosen last, so an NMI in the first four cycles takes over a BRK or an IRQ. */
static void enter_handler(struct m6502 *cpu, bool is_break)
{
	push_pc(cpu);
	push(cpu, (cpu->p & ~FLAG_B) | FLAG_ONE | (is_break ? FLAG_B : 0));

	int vector = cpu->nmi_pending ? NMI_VECTOR : IRQ_VECTOR;

	cpu->nmi_pending = false;
	jump_through(cpu, vector);
}

/* The high byte of the target is fetched only after the pushes, which may have overwritten it. */
static void call(struct m6502 *cpu)
{
	uint8_t low = next_byte(cpu);

	read_cycle(cpu, STACK_PAGE | cpu->s);
	push_pc(cpu);
	cpu->pc = (uint16_t)(read_cycle(cpu, cpu->pc) << 8 | low);
}

static void jam(struct m6502 *cpu)
{
	read_cycle(cpu, cpu->pc);
	read_cycle(cpu, 0xFFFF);
	read_cycle(cpu, 0xFFFE);
	read_cycle(cpu, 0xFFFE);
	cpu->jammed = true;
}

static void run_control(struct m6502 *cpu, const struct m6502_opcode *opcode)
{
	switch (opcode->operation) {
	case M6502_JMP:
		cpu->pc = locate(cpu, opcode);
		break;
	case M6502_JSR:
		call(cpu);
		break;
	case M6502_RTS:
		begin_pulling(cpu);
		pull_pc(cpu);
		next_byte(cpu);
		break;
	case M6502_RTI:
		begin_pulling(cpu);
		pull_flags(cpu);
		pull_pc(cpu);
		break;
	case M6502_BRK:
		next_byte(cpu);
		enter_handler(cpu, true);
		break;
	default:
		jam(cpu);
		break;
	}
}

static void run_instruction(struct m6502 *cpu)
{
	uint8_t code = next_byte(cpu);
	const struct m6502_opcode *opcode = &m6502_opcodes[code];

	switch (opcode->kind) {
	case M6502_INTERNAL:
		read_cycle(cpu, cpu->pc);
		m6502_operate_internal(cpu, opcode->operation);
		break;
	case M6502_READ:
		m6502_operate_read(cpu, opcode->operation, read_cycle(cpu, locate(cpu, opcode)));
		break;
	case M6502_WRITE:
		run_write(cpu, opcode);
		break;
	case M6502_MODIFY:
		run_modify(cpu, opcode);
		break;
	case M6502_BRANCH:
		run_branch(cpu, code);
		break;
	case M6502_STACK:
		run_stack(cpu, opcode->operation);
		break;
	case M6502_CONTROL:
		run_control(cpu, opcode);
		break;
	case M6502_IDLE: /* No NMOS opcode is. */
		break;
	}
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

void m6502_run(struct m6502 *cpu, uint64_t cycles)
{
	while (cpu->cycles < cycles) {
		if (cpu->jammed) {
			read_cycle(cpu, 0xFFFF);
		} else if (cpu->interrupt_due) {
			discard_instruction(cpu);
			enter_handler(cpu, false);
		} else {
			run_instruction(cpu);
		}
	}
}

void m6502_step(struct m6502 *cpu)
{
	m6502_run(cpu, cpu->cycles + 1);
}
