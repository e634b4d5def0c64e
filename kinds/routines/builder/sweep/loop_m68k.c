/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/sweep/compiler.h"
#include "kinds/routines/builder/sweep/m68k_code.h"

/* These are as firmware/m68k/harness.inc has them. */
#define USP_BELOW_SP 0x200
#define RETURN_TOP_BYTE 0x27000000

#define REGISTER_COUNT 16
#define MARK_COUNT 4 /* Of data: as many in a byte as there are kinds. */

/* The workspace: from its start, */
enum {
	USER_STACK = 60,
	USER_SR = 64
};
/* and from HEADER_CASE_STATE. */
enum {
	CASE_NUMBER,
	CASE_GUARD = 4,
	CASE_PASSES_LEFT = 10,
	CASE_EXIT = 16,
	CASE_LOOP_CRC = 26
};

/*
 * The shared table has a row for each byte: code that sends it, and its entry for the CRC. Every
 * byte is held as the offset of its row, even the two of the CRC.
 */
enum {
	ROW_CRC_HIGH = 10,
	ROW_CRC_LOW = 12,
	ROW_SHIFT = 4
};

/* Data registers, */
enum {
	BYTE,
	CRC_HIGH,
	CRC_LOW,
	CRC_REGISTERS = 1 << CRC_HIGH | 1 << CRC_LOW
};
/* and address registers, after one for each mark. */
enum {
	ROWS = MARK_COUNT,
	SPARE,
	WORKSPACE,
	STACK,
	FIXED_REGISTERS = (((1 << SPARE) - 1) | 1 << WORKSPACE) << 8
};

struct m68k_loop {
	struct m68k_code code;
	uint32_t fixed_values;
	unsigned to_preparation;
	uint32_t exits_go_to;
	struct late_store lasting[USER_STACK]; /* Made once, since nothing undoes them. */
	unsigned lasting_count;
};

static struct m68k_loop *own_of(const struct compiler *compiler)
{
	return compiler->own;
}

#define CODE (&own_of(compiler)->code)
#define ADD(operation, ...) m68k_code_add(CODE, CODE_##operation, __VA_ARGS__)
#define ADD_IMMEDIATE(operation, ...) m68k_code_add_immediate(CODE, CODE_##operation, __VA_ARGS__)
#define MOVE(size, from, to) m68k_code_add_move(CODE, size, from, to)
#define D(number) m68k_register(CODE_DATA, number)
#define A(number) m68k_register(CODE_ADDRESS, number)
#define CONSTANT(value) m68k_value(CODE_IMMEDIATE, value)

/* For when the registers are the user's. */
static struct m68k_operand absolute(const struct compiler *compiler, uint32_t address)
{
	return m68k_value(CODE_ABSOLUTE, compiler_resolve(compiler, address));
}

static struct m68k_operand at(const struct compiler *compiler, uint32_t address)
{
	if (address & IN_WORKSPACE)
		return (struct m68k_operand){ CODE_DISPLACED, WORKSPACE, address - IN_WORKSPACE };
	return absolute(compiler, address);
}

static void write_rows(const struct target *target, GByteArray *bytes)
{
	const uint8_t *crcs = target_firmware_at(target, target_header(target, HEADER_CRC_TABLES));
	struct m68k_code code = { .bytes = bytes };

	for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
		for (unsigned i = MARK_COUNT; i-- > 0;)
			m68k_code_add(&code, CODE_TST, 1, 0,
				      m68k_register(CODE_INDIRECT, (byte >> 2 * i) % MARK_COUNT));
		m68k_code_add(&code, CODE_JMP, 0, 0, m68k_register(CODE_INDIRECT, SPARE));
		m68k_code_add_word(&code, (uint32_t)*crcs++ << ROW_SHIFT);
		m68k_code_add_word(&code, (uint32_t)*crcs++ << ROW_SHIFT);
		g_byte_array_append(bytes, target->cpu->filler, sizeof(target->cpu->filler));
	}
}

/* Whether one operand can give the first `size` of these bytes. */
static bool are_one_source(const struct late_store *stores, unsigned size)
{
	struct stored_byte first = stores->source;

	for (unsigned i = 1; i < size; i++)
		if (stores[i].address != stores->address + i ||
		    stores[i].source.is_constant != first.is_constant ||
		    (!first.is_constant && stores[i].source.value != first.value + i))
			return false;
	return size == 1 ||
	       (stores->address % 2 == 0 && (first.is_constant || first.value % 2 == 0));
}

static struct m68k_operand join_sources(const struct compiler *compiler,
					const struct late_store *stores, unsigned size)
{
	uint32_t value = 0;

	if (!stores->source.is_constant)
		return at(compiler, stores->source.value);
	for (unsigned i = 0; i < size; i++)
		value = value << 8 | stores[i].source.value;
	return CONSTANT(value);
}

static void add_stores(struct compiler *compiler, const struct late_store *stores, unsigned count)
{
	for (unsigned i = 0, size; i < count; i += size) {
		for (size = 4; size > count - i || !are_one_source(stores + i, size);)
			size /= 2;
		MOVE(size, join_sources(compiler, stores + i, size),
		     at(compiler, stores[i].address));
	}
}

/* Gives those bytes without storing them, if one operand can. */
static struct m68k_operand take_source(struct compiler *compiler, uint32_t address, unsigned size)
{
	struct late_store stores[VALUE_SIZE] = { 0 };

	for (unsigned i = 0; i < size; i++)
		stores[i] = (struct late_store){ address + i,
						 compiler_source_of(compiler, address + i) };
	if (!are_one_source(stores, size))
		return at(compiler, address);
	for (unsigned i = 0; i < size; i++)
		compiler_drop_store(compiler, address + i);
	return join_sources(compiler, stores, size);
}

static void add_merge(struct compiler *compiler, const struct op *op)
{
	MOVE(1, take_source(compiler, op->a, 1), D(CRC_HIGH));
	MOVE(1, take_source(compiler, op->b, 1), D(BYTE));
	ADD(EOR, 1, CRC_HIGH, D(BYTE));
	ADD_IMMEDIATE(ANDI, 1, op->count, D(BYTE));
	ADD(EOR, 1, CRC_HIGH, D(BYTE));
	MOVE(1, D(BYTE), at(compiler, op->a));
}

static unsigned reported_registers(const struct compiler *compiler)
{
	unsigned registers = 0;

	for (unsigned n = 0; n < REGISTER_COUNT; n++)
		registers |= (unsigned)compiler_reports(compiler, IN_WORKSPACE + 4 * n, 4) << n;
	return registers;
}

static void add_saves(struct compiler *compiler, unsigned registers)
{
	while (registers) {
		unsigned first = (unsigned)__builtin_ctz(registers);
		unsigned later = registers & (registers + (1U << first));

		m68k_code_add_saves(CODE, 4, registers - later,
				    absolute(compiler, IN_WORKSPACE + 4 * first));
		registers = later;
	}
}

/*
 * With no setup, only the report saves registers over those that the launch loads. So they are
 * stored once, or once for each case unless a merge has already begun the pass.
 */
static void store_registers_early(struct compiler *compiler)
{
	struct m68k_loop *own = own_of(compiler);
	unsigned saved = reported_registers(compiler), count = 0;
	bool has_begun = compiler_here(compiler) != compiler->next_pass;
	struct late_store changing[USER_STACK];

	for (uint32_t offset = 0; offset < USER_STACK; offset++) {
		struct late_store store = { IN_WORKSPACE + offset,
					    compiler_source_of(compiler, IN_WORKSPACE + offset) };

		if (store.source.is_constant && !(saved >> offset / 4 & 1))
			own->lasting[own->lasting_count++] = store;
		else
			changing[count++] = store;
		compiler_drop_store(compiler, store.address);
	}
	add_stores(compiler, changing, count);
	if (!has_begun)
		compiler->next_pass = compiler_here(compiler);
}

/* Leaves out the stores that a frame would replace, or that nothing reads. */
static void drop_needless_stores(struct compiler *compiler, struct m68k_operand stack)
{
	const struct target_cpu *cpu = compiler->target->cpu;

	for (unsigned i = 1; i <= cpu->address_size + cpu->launch_scratch_size; i++)
		if (stack.mode == CODE_IMMEDIATE)
			compiler_drop_store(compiler, (stack.value - i) & cpu->address_mask);
	for (uint32_t offset = cpu->spare_offset; offset < cpu->registers_size; offset++)
		compiler_drop_store(compiler, IN_WORKSPACE + offset);
}

static void add_frame(struct compiler *compiler, const struct op *op)
{
	const struct target *target = compiler->target;
	struct m68k_operand stack = take_source(compiler, IN_WORKSPACE + USER_STACK, 4);
	struct m68k_operand flags = take_source(compiler, IN_WORKSPACE + USER_SR, 2);
	struct m68k_operand pushed = m68k_register(CODE_PUSHED, STACK);

	drop_needless_stores(compiler, stack);
	if (!compiler->has_setup)
		store_registers_early(compiler);
	add_stores(compiler, (const void *)compiler->stores->data, compiler->stores->len);
	MOVE(4, stack, A(STACK));
	ADD(LEA, 0, SPARE, (struct m68k_operand){ CODE_DISPLACED, STACK, (uint32_t)-USP_BELOW_SP });
	m68k_code_add_word(CODE, CODE_MOVE_TO_USP | SPARE);
	MOVE(4,
	     CONSTANT(op->kind == OP_CALL
			      ? target_header(target, HEADER_EXITS)
			      : RETURN_TOP_BYTE + target_header(target, HEADER_RETURNED)),
	     pushed);
	MOVE(4, CONSTANT(op->a), pushed);
	MOVE(2, flags, pushed);
}

/*
 * Up to a period of the refresh, as in the script. That one's waits soon repeat, so a long sweep
 * would meet the refresh at only a few phases. A CRC of zero would stay so from pass to pass.
 */
static void add_delay(struct compiler *compiler)
{
	ADD(LSR, 2, ROW_SHIFT, D(CRC_LOW));
	ADD(ADD, 2, CRC_LOW, at(compiler, compiler->state + CASE_PASSES_LEFT));
	ADD(LSL_BY_DATA, 2, CRC_LOW, D(CRC_LOW));
}

/* It is the end mark's instruction, with another address. */
static void add_begin_mark(struct compiler *compiler)
{
	const struct target *target = compiler->target;

	g_byte_array_append(compiler->bytes,
			    target_firmware_at(target, target_header(target, HEADER_RETURNED)),
			    target->cpu->end_mark_size - target->cpu->address_size);
	m68k_code_add_long(CODE, target->machine->begin_mark);
}

static void add_exit_jump(struct compiler *compiler, uint32_t address)
{
	const struct target *target = compiler->target;

	MOVE(4, CONSTANT(address),
	     at(compiler,
		IN_WORKSPACE + target_header(target, HEADER_LEAVE_TO) + target->cpu->word_size));
}

static void add_fixed_registers(struct compiler *compiler)
{
	m68k_code_add_loads(CODE, 4, m68k_value(CODE_RELATIVE, own_of(compiler)->fixed_values),
			    FIXED_REGISTERS);
}

static void add_own_registers(struct compiler *compiler)
{
	add_fixed_registers(compiler);
	m68k_code_add_loads(CODE, 2, at(compiler, compiler->state + CASE_LOOP_CRC), CRC_REGISTERS);
}

/* As in the script, registers come from RAM, since using that moves the Mega Drive's refresh. */
static void add_launch(struct compiler *compiler, const struct op *op)
{
	unsigned exit_place = compiler->bytes->len + compiler->target->cpu->word_size;

	if (compiler->has_setup)
		add_exit_jump(compiler, 0);
	add_frame(compiler, op);
	if (op->kind == OP_TIME)
		add_delay(compiler);
	m68k_code_add_loads(CODE, 4, m68k_register(CODE_INDIRECT, WORKSPACE),
			    (1U << (REGISTER_COUNT - 1)) - 1);
	if (op->kind == OP_TIME)
		add_begin_mark(compiler);
	m68k_code_add_word(CODE, CODE_RTR);

	own_of(compiler)->exits_go_to = compiler_here(compiler);
	if (compiler->has_setup)
		target_put(compiler->target, compiler->bytes->data + exit_place, 4,
			   compiler_here(compiler));
	if (op->kind == OP_CALL) {
		add_saves(compiler, (1U << REGISTER_COUNT) - 1);
		add_own_registers(compiler);
	}
}

static void add_send(struct compiler *compiler, unsigned data_register)
{
	enum {
		LEA_AND_JMP_SIZE = 8
	};

	ADD(LEA, 0, SPARE, m68k_value(CODE_RELATIVE, compiler_here(compiler) + LEA_AND_JMP_SIZE));
	ADD(JMP, 0, 0, m68k_indexed(ROWS, data_register, 0));
}

static void add_byte_send(struct compiler *compiler, uint32_t address)
{
	m68k_code_add_word(CODE, CODE_MOVEQ | BYTE << 9);
	MOVE(1, at(compiler, address), D(BYTE));
	ADD(LSL, 2, ROW_SHIFT, D(BYTE));
	add_send(compiler, BYTE);
}

static void add_output(struct compiler *compiler, uint32_t address)
{
	add_byte_send(compiler, address);
	ADD(EOR, 2, CRC_HIGH, D(BYTE));
	MOVE(2, m68k_indexed(ROWS, BYTE, ROW_CRC_HIGH), D(CRC_HIGH));
	ADD(EOR, 2, CRC_LOW, D(CRC_HIGH));
	MOVE(2, m68k_indexed(ROWS, BYTE, ROW_CRC_LOW), D(CRC_LOW));
}

/* The harness needs it there if the next pass crashes. */
static void add_crc_keeping(struct compiler *compiler)
{
	m68k_code_add_saves(CODE, 2, CRC_REGISTERS, at(compiler, compiler->state + CASE_LOOP_CRC));
}

static void add_case(struct compiler *compiler)
{
	uint32_t number = compiler->state + CASE_NUMBER;

	add_byte_send(compiler, number + VALUE_SIZE - NUMBER_SIZE);
	m68k_code_add_loads(CODE, 2, m68k_indexed(ROWS, BYTE, ROW_CRC_HIGH), CRC_REGISTERS);
	for (uint32_t i = VALUE_SIZE - NUMBER_SIZE + 1; i < VALUE_SIZE; i++)
		add_output(compiler, number + i);
	add_crc_keeping(compiler);
	ADD(ADDQ, 4, 1, at(compiler, number));
	MOVE(2, CONSTANT(compiler->loop->passes), at(compiler, compiler->state + CASE_PASSES_LEFT));
}

static void add_exit_send(struct compiler *compiler)
{
	add_own_registers(compiler);
	add_output(compiler, compiler->state + CASE_EXIT);
}

static void add_pass_end(struct compiler *compiler)
{
	ADD(SUBQ, 2, 1, absolute(compiler, compiler->state + CASE_PASSES_LEFT));

	unsigned to_last = m68k_code_skip(CODE, CODE_BEQ);

	add_exit_send(compiler);
	add_crc_keeping(compiler);
	m68k_code_add_branch(CODE, CODE_BRA, compiler->next_pass);

	m68k_code_land(CODE, to_last);
	add_saves(compiler, reported_registers(compiler));
	add_exit_send(compiler);
}

static void add_copy(struct compiler *compiler, uint32_t to, uint32_t from)
{
	MOVE(1, at(compiler, from), at(compiler, to));
}

static void add_crc(struct compiler *compiler)
{
	add_send(compiler, CRC_HIGH);
	add_send(compiler, CRC_LOW);
}

/* A table's axis has its place in the table for a step. */
static void add_step(struct compiler *compiler, const struct loop_axis *axis)
{
	struct m68k_operand value = at(compiler, axis->address + AXIS_VALUE);
	struct m68k_operand place = at(compiler, axis->address + AXIS_STEP);

	ADD_IMMEDIATE(CMPI, 4, axis->last, value);

	unsigned to_winding = m68k_code_skip(CODE, CODE_BEQ);

	if (axis->table) {
		ADD(ADDQ, 4, VALUE_SIZE, place);
		MOVE(4, place, D(BYTE));
		ADD_IMMEDIATE(ADDI, 4, axis->table, D(BYTE));
		MOVE(4, D(BYTE), A(SPARE));
		MOVE(4, m68k_register(CODE_INDIRECT, SPARE), value);
	} else {
		ADD_IMMEDIATE(ADDI, 4, axis->step, value);
	}
	m68k_code_add_branch(CODE, CODE_BRA, compiler->next_case);
	m68k_code_land(CODE, to_winding);
	MOVE(4, CONSTANT(axis->first), value);
	if (axis->table)
		ADD(CLR, 4, 0, place);
}

/* What runs first is written last, when all that it must prepare is known. */
static void add_opening(struct compiler *compiler)
{
	struct m68k_loop *own = own_of(compiler);

	own->code = (struct m68k_code){ compiler->bytes, compiler->places->code };
	own->to_preparation = m68k_code_skip(CODE, CODE_BRA);
	own->fixed_values = compiler_here(compiler);
	for (uint32_t i = 0; i < MARK_COUNT; i++)
		m68k_code_add_long(CODE, compiler->target->machine->data_mark + 2 * i);
	m68k_code_add_long(CODE, compiler->places->shared);
	m68k_code_add_long(CODE, compiler->places->workspace);
}

static void add_closing(struct compiler *compiler)
{
	const struct m68k_loop *own = own_of(compiler);

	/* The script has its marks in a4, its next op in a5, and its stack in the workspace. */
	ADD(CLR, 4, 0, at(compiler, compiler->state + CASE_GUARD));
	MOVE(4, A(0), A(4));
	MOVE(4, CONSTANT(compiler->places->next_op), A(5));
	ADD(LEA, 0, STACK, at(compiler, IN_WORKSPACE + PAGE_SIZE_BYTES));
	ADD(JMP, 0, 0, absolute(compiler, target_header(compiler->target, HEADER_GO_TO)));

	m68k_code_land(CODE, own->to_preparation);
	add_fixed_registers(compiler);
	add_exit_jump(compiler, own->exits_go_to);
	add_stores(compiler, own->lasting, own->lasting_count);
	m68k_code_add_branch(CODE, CODE_BRA, compiler->next_case);
}

const struct loop_writer loop_writer_m68k = {
	.own_size = sizeof(struct m68k_loop),
	.write_shared = write_rows,
	.add_opening = add_opening,
	.add_case = add_case,
	.add_merge = add_merge,
	.add_launch = add_launch,
	.add_pass_end = add_pass_end,
	.add_copy = add_copy,
	.add_output = add_output,
	.add_crc = add_crc,
	.add_step = add_step,
	.add_closing = add_closing,
};
