/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/check/instruction_use.h"

#include "lib/cpu/m6502/opcodes.h"

#define STACK_PAGE 0x100

enum {
	A,
	X,
	Y,
	S
};

/* As register_bytes() gives them, with two more for the flags. */
enum {
	IN_A = 0x1,
	IN_X = 0x10,
	IN_Y = 0x100,
	IN_S = 0x1000,
	FLAGS = 0x10000,
	COPIED = 0x20000,
};

/* Among the reads, COPIED says that the value is passed on; among the writes, only stepped. */
static const struct {
	unsigned reads, writes;
} operations[M6502_TSB + 1] = {
	[M6502_ADC] = { IN_A | FLAGS, IN_A | FLAGS | COPIED },
	[M6502_SBC] = { IN_A | FLAGS, IN_A | FLAGS | COPIED },
	[M6502_AND] = { IN_A, IN_A | FLAGS },
	[M6502_ORA] = { IN_A, IN_A | FLAGS },
	[M6502_EOR] = { IN_A, IN_A | FLAGS },
	[M6502_ASL] = { 0, FLAGS },
	[M6502_LSR] = { 0, FLAGS },
	[M6502_ROL] = { FLAGS, FLAGS },
	[M6502_ROR] = { FLAGS, FLAGS },
	[M6502_BIT] = { IN_A, FLAGS },
	[M6502_CMP] = { IN_A, FLAGS },
	[M6502_CPX] = { IN_X, FLAGS },
	[M6502_CPY] = { IN_Y, FLAGS },
	[M6502_DEC] = { 0, FLAGS | COPIED },
	[M6502_INC] = { 0, FLAGS | COPIED },
	[M6502_DEX] = { IN_X, IN_X | FLAGS | COPIED },
	[M6502_INX] = { IN_X, IN_X | FLAGS | COPIED },
	[M6502_DEY] = { IN_Y, IN_Y | FLAGS | COPIED },
	[M6502_INY] = { IN_Y, IN_Y | FLAGS | COPIED },
	[M6502_LDA] = { COPIED, IN_A | FLAGS },
	[M6502_LDX] = { COPIED, IN_X | FLAGS },
	[M6502_LDY] = { COPIED, IN_Y | FLAGS },
	[M6502_STA] = { IN_A | COPIED, 0 },
	[M6502_STX] = { IN_X | COPIED, 0 },
	[M6502_STY] = { IN_Y | COPIED, 0 },
	[M6502_PHA] = { IN_A | COPIED, 0 },
	[M6502_PLA] = { COPIED, IN_A | FLAGS },
	[M6502_PHP] = { FLAGS, 0 },
	[M6502_PLP] = { 0, FLAGS },
	[M6502_CLC] = { 0, FLAGS },
	[M6502_SEC] = { 0, FLAGS },
	[M6502_TAX] = { IN_A | COPIED, IN_X | FLAGS },
	[M6502_TAY] = { IN_A | COPIED, IN_Y | FLAGS },
	[M6502_TXA] = { IN_X | COPIED, IN_A | FLAGS },
	[M6502_TYA] = { IN_Y | COPIED, IN_A | FLAGS },
	[M6502_TSX] = { IN_S, IN_X | FLAGS },
	[M6502_TXS] = { IN_X, IN_S },
	[M6502_ALR] = { IN_A, IN_A | FLAGS },
	[M6502_ANC] = { IN_A, IN_A | FLAGS },
	[M6502_ANE] = { IN_A | IN_X, IN_A | FLAGS },
	[M6502_ARR] = { IN_A | FLAGS, IN_A | FLAGS },
	[M6502_DCP] = { IN_A, FLAGS },
	[M6502_ISC] = { IN_A | FLAGS, IN_A | FLAGS },
	[M6502_LAS] = { IN_S, IN_A | IN_X | IN_S | FLAGS },
	[M6502_LAX] = { COPIED, IN_A | IN_X | FLAGS },
	[M6502_LXA] = { IN_A, IN_A | IN_X | FLAGS },
	[M6502_RLA] = { IN_A | FLAGS, IN_A | FLAGS },
	[M6502_RRA] = { IN_A | FLAGS, IN_A | FLAGS },
	[M6502_SAX] = { IN_A | IN_X, 0 },
	[M6502_SBX] = { IN_A | IN_X, IN_X | FLAGS },
	[M6502_SHA] = { IN_A | IN_X, 0 },
	[M6502_SHX] = { IN_X, 0 },
	[M6502_SHY] = { IN_Y, 0 },
	[M6502_SLO] = { IN_A, IN_A | FLAGS },
	[M6502_SRE] = { IN_A, IN_A | FLAGS },
	[M6502_TAS] = { IN_A | IN_X, IN_S },
};

static uint32_t register_value(const struct bare_console *console, unsigned number)
{
	const struct m6502 *cpu = &console->m6502;

	return (uint8_t)(number == A   ? cpu->values.a
			 : number == X ? cpu->values.x
			 : number == Y ? cpu->values.y
				       : cpu->s);
}

static int index_of(enum m6502_mode mode)
{
	if (mode == M6502_ZERO_PAGE_X || mode == M6502_ABSOLUTE_X || mode == M6502_INDIRECT_X)
		return X;
	if (mode == M6502_ZERO_PAGE_Y || mode == M6502_ABSOLUTE_Y || mode == M6502_INDIRECT_Y)
		return Y;
	return FROM_NOWHERE;
}

static bool has_operand_in_memory(const struct m6502_opcode *opcode)
{
	return opcode->mode != M6502_IMMEDIATE &&
	       (opcode->kind == M6502_READ || opcode->kind == M6502_MODIFY ||
		opcode->kind == M6502_WRITE);
}

/* An absolute address counts as a pointer too, since code may write its own. */
static void describe_addressing(enum m6502_mode mode, struct instruction_use *use)
{
	int index = index_of(mode);
	bool has_pointer =
		mode == M6502_INDIRECT_X || mode == M6502_INDIRECT_Y || m6502_mode_size(mode) == 3;

	if (index >= 0)
		use->addresses = register_bytes((unsigned)index, 1);
	use->reads |= use->addresses;
	use->load = (struct addressing){ has_pointer ? FROM_MEMORY : FROM_NOWHERE,
					 mode == M6502_INDIRECT_X ? FROM_NOWHERE : index, 1 };
	use->store = use->load;
}

static void find_address(const struct bare_console *console, memory_peeker *peek, void *context,
			 enum m6502_mode mode, struct instruction_use *use)
{
	uint32_t offset =
		use->load.index < 0 ? 0 : register_value(console, (unsigned)use->load.index);
	uint32_t low = peek(context, (uint16_t)(console->pc + 1));

	if (use->load.base == FROM_NOWHERE) {
		use->load_address = (uint8_t)(low + offset);
		return;
	}
	if (mode == M6502_INDIRECT_X || mode == M6502_INDIRECT_Y) {
		use->pointer_low =
			(uint8_t)(low +
				  (mode == M6502_INDIRECT_X ? register_value(console, X) : 0));
		use->pointer_high = (uint8_t)(use->pointer_low + 1);
		low = peek(context, use->pointer_low);
	} else {
		use->pointer_low = (uint16_t)(console->pc + 1);
		use->pointer_high = (uint16_t)(console->pc + 2);
	}
	use->load_address = (uint16_t)(low + peek(context, use->pointer_high) * 256U + offset);
}

static bool is_pull(const struct m6502_opcode *opcode)
{
	return opcode->operation == M6502_PLA || opcode->operation == M6502_PLP;
}

static void find_operands(const struct bare_console *console, memory_peeker *peek, void *context,
			  unsigned number, struct instruction_use *use)
{
	const struct m6502_opcode *opcode = &m6502_opcodes[number];

	if (has_operand_in_memory(opcode)) {
		find_address(console, peek, context, opcode->mode, use);
	} else if (opcode->mode == M6502_IMMEDIATE) {
		use->constant = peek(context, (uint16_t)(console->pc + 1));
		/* That only mends the sign of a signed comparison. */
		if (opcode->operation == M6502_EOR)
			use->compares = use->constant != FLAG_N;
	} else if (is_pull(opcode)) {
		use->load_address = STACK_PAGE + (uint8_t)(console->m6502.s + 1);
	} else if (opcode->mode == M6502_INDIRECT) {
		use->load_address = peek(context, (uint16_t)(console->pc + 1)) |
				    (uint32_t)peek(context, (uint16_t)(console->pc + 2)) << 8;
	}
}

static int source_of(unsigned reads, unsigned writes)
{
	if (writes & COPIED)
		return FROM_ITSELF;
	if (!(reads & COPIED))
		return FROM_NOWHERE;
	return reads & IN_A ? A : reads & IN_X ? X : reads & IN_Y ? Y : FROM_MEMORY;
}

static void describe(const struct bare_console *console, memory_peeker *peek, void *context,
		     struct instruction_use *use)
{
	unsigned number = peek(context, console->pc);
	const struct m6502_opcode *opcode = &m6502_opcodes[number];
	unsigned reads = operations[opcode->operation].reads;
	unsigned writes = operations[opcode->operation].writes;
	unsigned own = opcode->mode == M6502_ACCUMULATOR ? IN_A : 0;

	*use = instruction_use_none();
	use->reads = (reads | own) % FLAGS;
	use->writes = (writes | own) % FLAGS;
	use->reads_flags = reads & FLAGS || opcode->kind == M6502_BRANCH;
	use->sets_flags = writes & FLAGS;
	use->tests_bits = opcode->operation == M6502_BIT;
	use->copies = source_of(reads, writes);
	use->size = 1;
	use->compares = opcode->operation == M6502_CMP || opcode->operation == M6502_CPX ||
			opcode->operation == M6502_CPY || opcode->operation == M6502_SBC ||
			opcode->operation == M6502_EOR;
	use->compared[0] = source_of(reads | COPIED, 0);
	use->compared[1] = opcode->mode == M6502_IMMEDIATE ? FROM_NOWHERE : FROM_MEMORY;
	use->has_constant = opcode->mode == M6502_IMMEDIATE;
	use->load_size = opcode->mode == M6502_INDIRECT ? 2 : is_pull(opcode);
	if (has_operand_in_memory(opcode)) {
		describe_addressing(opcode->mode, use);
		use->load_size = opcode->kind != M6502_WRITE;
	}
	use->has_load_address = use->load_size || has_operand_in_memory(opcode);
	find_operands(console, peek, context, number, use);
}

const struct cpu_uses m6502_uses = {
	.register_count = 4,
	.register_size = 1,
	.first_pointer = S,
	.stack_pointer = S,
	.stack_base = STACK_PAGE + 1,
	.flags_offset = 4,
	.input_flags = FLAG_N | FLAG_V | FLAG_Z | FLAG_C,
	.describe = describe,
	.find_operands = find_operands,
	.register_value = register_value,
};
