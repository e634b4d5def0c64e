/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/sweep/compiler.h"
#include "kinds/routines/builder/sweep/m6502_code.h"

#define FRAME_SIZE 3
#define GUARD 0xb5

/* The workspace, as firmware/m6502/harness.inc has it: from its start, */
enum {
	USER_A,
	USER_X,
	USER_Y,
	USER_S,
	USER_P
};
/* and from HEADER_CASE_STATE. */
enum {
	CASE_NUMBER,
	CASE_GUARD = 3,
	CASE_CRC,
	CASE_PASSES_LEFT = 6,
	CASE_LOOP_ROOM
};

/* The bytes of a CRC, each as the operands that it is the exclusive or of. */
struct running_crc {
	struct code_operand high[2], low;
	unsigned high_count;
	bool has_low, uses_y;
};

struct m6502_loop {
	struct m6502_code code;
	struct running_crc crc;
	unsigned exit_pointer;
};

static struct m6502_loop *own_of(const struct compiler *compiler)
{
	return compiler->own;
}

#define CODE (&own_of(compiler)->code)
#define ADD(operation, operand) m6502_code_add(CODE, M6502_##operation, operand)
#define ADD_IMPLIED(operation) m6502_code_add_implied(CODE, M6502_##operation)
#define SKIP(operation) m6502_code_skip(CODE, M6502_##operation)

static struct code_operand at(const struct compiler *compiler, uint32_t address)
{
	return m6502_at(compiler_resolve(compiler, address));
}

static void add_move(struct compiler *compiler, uint32_t address, struct code_operand source)
{
	ADD(LDA, source);
	ADD(STA, at(compiler, address));
}

static void add_pointer(struct compiler *compiler, uint32_t address, uint32_t value)
{
	add_move(compiler, address, m6502_constant(value));
	add_move(compiler, address + 1, m6502_constant(value >> 8));
}

static struct code_operand source_of(const struct compiler *compiler, uint32_t address)
{
	struct stored_byte source = compiler_source_of(compiler, address);

	return source.is_constant ? m6502_constant(source.value) : at(compiler, source.value);
}

static void add_merge(struct compiler *compiler, const struct op *op)
{
	struct code_operand old = source_of(compiler, op->a);

	ADD(LDA, source_of(compiler, op->b));
	ADD(EOR, old);
	ADD(AND, m6502_constant(op->count));
	ADD(EOR, old);
	ADD(STA, at(compiler, op->a));
}

/* The registers go straight to the CPU, and not through the workspace. */
static void add_stores(struct compiler *compiler)
{
	struct code_operand held = { .mode = M6502_IMPLIED };

	FOR_EACH_IN_ARRAY (struct late_store, store, compiler->stores) {
		struct code_operand source = source_of(compiler, store->address);

		if (store->address & IN_WORKSPACE)
			continue;
		if (source.mode != held.mode || source.value != held.value)
			ADD(LDA, source);
		held = source;
		ADD(STA, at(compiler, store->address));
	}
}

static void add_push(struct compiler *compiler, struct code_operand source)
{
	ADD(LDA, source);
	ADD_IMPLIED(PHA);
}

static void add_entering(struct compiler *compiler, const struct op *op)
{
	const struct target *target = compiler->target;
	struct code_operand stack = source_of(compiler, IN_WORKSPACE + USER_S);
	uint32_t return_address =
		target_header(target, op->kind == OP_CALL ? HEADER_EXITS : HEADER_RETURNED) - 1;

	for (uint32_t i = 0; i < FRAME_SIZE && stack.mode == M6502_IMMEDIATE; i++)
		compiler_drop_store(compiler, target->cpu->stack_base + (uint8_t)(stack.value - i));
	add_stores(compiler);
	ADD(LDX, stack);
	ADD_IMPLIED(TXS);
	add_push(compiler, m6502_constant(return_address >> 8));
	add_push(compiler, m6502_constant(return_address));
	add_push(compiler, source_of(compiler, IN_WORKSPACE + USER_P));
	ADD(LDA, source_of(compiler, IN_WORKSPACE + USER_A));
	ADD(LDX, source_of(compiler, IN_WORKSPACE + USER_X));
	ADD(LDY, source_of(compiler, IN_WORKSPACE + USER_Y));
	ADD_IMPLIED(PLP);
	if (op->kind == OP_CALL) {
		m6502_code_add_jump(CODE, op->a);
		return;
	}
	ADD(STA, m6502_at(target->machine->begin_mark));
	ADD(JMP, ((struct code_operand){ M6502_INDIRECT, compiler->places->code }));
}

static bool is_wanted(const struct compiler *compiler, unsigned offset, bool wants_all)
{
	return wants_all || compiler_reports(compiler, IN_WORKSPACE + offset, 1);
}

/* Does as `leave` does, as far as anything could tell. A keeps the exit. */
static void add_leaving(struct compiler *compiler, bool wants_all)
{
	uint32_t stack_base = compiler->target->cpu->stack_base;

	ADD_IMPLIED(SEI);
	ADD_IMPLIED(CLD);
	if (is_wanted(compiler, USER_X, wants_all))
		ADD(STX, at(compiler, IN_WORKSPACE + USER_X));
	if (is_wanted(compiler, USER_Y, wants_all))
		ADD(STY, at(compiler, IN_WORKSPACE + USER_Y));
	if (!is_wanted(compiler, USER_S, wants_all) && !is_wanted(compiler, USER_P, wants_all) &&
	    !compiler_reports(compiler, stack_base, PAGE_SIZE_BYTES))
		return;
	ADD_IMPLIED(TAY);
	ADD_IMPLIED(PLA);
	ADD(STA, at(compiler, IN_WORKSPACE + USER_P));
	ADD_IMPLIED(TSX);
	ADD(STX, at(compiler, IN_WORKSPACE + USER_S));
	ADD(LDA, m6502_constant(0));
	ADD(STA, ((struct code_operand){ M6502_ABSOLUTE_X, stack_base }));
	ADD_IMPLIED(TYA);
}

/* Points the exits at code that is yet to come. */
static void add_exit_pointer(struct compiler *compiler)
{
	own_of(compiler)->exit_pointer = compiler->bytes->len;
	add_pointer(compiler, IN_WORKSPACE + target_header(compiler->target, HEADER_LEAVE_TO), 0);
}

static void lead_exits_here(struct compiler *compiler)
{
	uint8_t *low = compiler->bytes->data + own_of(compiler)->exit_pointer + 1;

	low[0] = (uint8_t)compiler_here(compiler);
	low[m6502_mode_size(M6502_IMMEDIATE) + m6502_mode_size(M6502_ABSOLUTE)] =
		(uint8_t)(compiler_here(compiler) >> 8);
}

/* With no setup, the exits always lead to the same place, and their pointer is set only once. */
static void add_launch(struct compiler *compiler, const struct op *op)
{
	if (compiler->has_setup)
		add_exit_pointer(compiler);
	add_entering(compiler, op);
	lead_exits_here(compiler);
	if (op->kind == OP_CALL)
		add_leaving(compiler, true);
}

static void resume_crc(struct compiler *compiler)
{
	own_of(compiler)->crc =
		(struct running_crc){ .high = { at(compiler, compiler->state + CASE_CRC) },
				      .low = at(compiler, compiler->state + CASE_CRC + 1),
				      .high_count = 1,
				      .has_low = true };
}

/* Sends A. X and Y take turns to hold the place in the tables, which stands for a part of the CRC.
 */
static void add_send(struct compiler *compiler)
{
	struct running_crc *crc = &own_of(compiler)->crc;
	enum m6502_mode mode = crc->uses_y ? M6502_ABSOLUTE_Y : M6502_ABSOLUTE_X;
	uint32_t tables = target_header(compiler->target, HEADER_CRC_TABLES);

	ADD(STA, m6502_at(compiler->target->machine->data_mark));
	for (unsigned i = 0; i < crc->high_count; i++)
		ADD(EOR, crc->high[i]);
	m6502_code_add_implied(CODE, crc->uses_y ? M6502_TAY : M6502_TAX);
	*crc = (struct running_crc){ .high = { { mode, tables + PAGE_SIZE_BYTES }, crc->low },
				     .low = { mode, tables },
				     .high_count = 1U + crc->has_low,
				     .has_low = true,
				     .uses_y = !crc->uses_y };
}

static void add_crc_stores(struct compiler *compiler, uint32_t high, uint32_t low)
{
	const struct running_crc *crc = &own_of(compiler)->crc;

	ADD(LDA, crc->high[0]);
	if (crc->high_count > 1)
		ADD(EOR, crc->high[1]);
	ADD(STA, at(compiler, high));
	add_move(compiler, low, crc->low);
}

/* The harness needs it there if the next pass crashes. */
static void add_crc_keeping(struct compiler *compiler)
{
	add_crc_stores(compiler, compiler->state + CASE_CRC, compiler->state + CASE_CRC + 1);
}

static void add_case(struct compiler *compiler)
{
	unsigned skips[NUMBER_SIZE];

	own_of(compiler)->crc = (struct running_crc){ 0 };
	for (unsigned i = 0; i < NUMBER_SIZE; i++) {
		ADD(LDA, at(compiler, compiler->state + CASE_NUMBER + i));
		add_send(compiler);
	}
	add_crc_keeping(compiler);
	for (unsigned i = NUMBER_SIZE; i-- > 0;) {
		ADD(INC, at(compiler, compiler->state + CASE_NUMBER + i));
		skips[i] = SKIP(BNE);
	}
	for (unsigned i = 0; i < NUMBER_SIZE; i++)
		m6502_code_land(CODE, skips[i]);
	add_move(compiler, compiler->state + CASE_PASSES_LEFT,
		 m6502_constant(compiler->loop->passes));
}

static void add_pass_end(struct compiler *compiler)
{
	ADD(DEC, at(compiler, compiler->state + CASE_PASSES_LEFT));

	unsigned to_last = SKIP(BEQ);

	resume_crc(compiler);
	add_send(compiler);
	add_crc_keeping(compiler);
	m6502_code_add_jump(CODE, compiler->next_pass);

	m6502_code_land(CODE, to_last);
	add_leaving(compiler, false);
	resume_crc(compiler);
	add_send(compiler);
}

static void add_copy(struct compiler *compiler, uint32_t to, uint32_t from)
{
	add_move(compiler, to, at(compiler, from));
}

static void add_output(struct compiler *compiler, uint32_t address)
{
	ADD(LDA, at(compiler, address));
	add_send(compiler);
}

static void add_crc(struct compiler *compiler)
{
	uint32_t data_mark = compiler->target->machine->data_mark;

	add_crc_stores(compiler, data_mark, data_mark);
}

/* Adds to a number of `size` bytes. If `done` is not zero, jumps there once no carry is left. */
static void add_sum(struct compiler *compiler, uint32_t to, uint32_t from, uint32_t addend,
		    unsigned size, uint32_t done)
{
	ADD_IMPLIED(CLC);
	for (unsigned i = 0; i < size; i++, addend >>= 8) {
		ADD(LDA, at(compiler, from + i));
		ADD(ADC, m6502_constant(addend));
		ADD(STA, at(compiler, to + i));
		if (!done || addend > 0xff)
			continue;

		unsigned to_carry = SKIP(BCS);

		m6502_code_add_jump(CODE, done);
		m6502_code_land(CODE, to_carry);
	}
}

/*
 * A table's axis has its place in the table for a step. Zero page is the user's, so the entry is
 * read by a loop that is written to the workspace.
 */
static void add_look_up(struct compiler *compiler, uint32_t axis, uint32_t table)
{
	uint32_t room = compiler->state + CASE_LOOP_ROOM;
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	struct m6502_code loop = { bytes, compiler_resolve(compiler, room) };

	m6502_code_add(&loop, M6502_LDA, (struct code_operand){ M6502_ABSOLUTE_X, 0 });
	m6502_code_add(&loop, M6502_STA,
		       (struct code_operand){ M6502_ABSOLUTE_X, compiler_resolve(compiler, axis) });
	m6502_code_add_implied(&loop, M6502_DEX);
	m6502_code_add(&loop, M6502_BPL,
		       (struct code_operand){ M6502_RELATIVE, -(bytes->len + 2) });
	m6502_code_add_jump(&loop, compiler->next_case);
	for (unsigned i = 0; i < bytes->len; i++)
		add_move(compiler, room + i, m6502_constant(bytes->data[i]));
	add_sum(compiler, axis + AXIS_STEP, axis + AXIS_STEP, VALUE_SIZE, 2, 0);
	add_sum(compiler, room + 1, axis + AXIS_STEP, table, 2, 0);
	ADD(LDX, m6502_constant(VALUE_SIZE - 1));
	m6502_code_add_jump(CODE, loop.origin);
}

static void add_step(struct compiler *compiler, const struct loop_axis *axis)
{
	uint32_t value = axis->address + AXIS_VALUE;
	unsigned to_advance[VALUE_SIZE];

	for (unsigned i = 0; i < VALUE_SIZE; i++) {
		ADD(LDA, at(compiler, value + i));
		ADD(CMP, m6502_constant(axis->last >> 8 * i));
		to_advance[i] = SKIP(BNE);
	}
	for (unsigned i = 0; i < VALUE_SIZE; i++)
		add_move(compiler, value + i, m6502_constant(axis->first >> 8 * i));
	if (axis->table)
		add_pointer(compiler, axis->address + AXIS_STEP, 0);

	unsigned to_outer = SKIP(JMP);

	for (unsigned i = 0; i < VALUE_SIZE; i++)
		m6502_code_land(CODE, to_advance[i]);
	if (axis->table) {
		add_look_up(compiler, axis->address, axis->table);
	} else {
		add_sum(compiler, value, value, axis->step, VALUE_SIZE, compiler->next_case);
		m6502_code_add_jump(CODE, compiler->next_case);
	}
	m6502_code_land(CODE, to_outer);
}

static void add_opening(struct compiler *compiler)
{
	*CODE = (struct m6502_code){ compiler->bytes, compiler->places->code };
	add_move(compiler, compiler->state + CASE_GUARD, m6502_constant(GUARD));
	add_exit_pointer(compiler);
}

static void add_closing(struct compiler *compiler)
{
	uint32_t next_op = compiler->places->next_op;

	add_move(compiler, compiler->state + CASE_GUARD, m6502_constant(0));
	add_pointer(compiler, compiler->state + CASE_CRC, 0);
	ADD(LDA, m6502_constant(next_op));
	ADD(LDX, m6502_constant(next_op >> 8));
	m6502_code_add_jump(CODE, target_header(compiler->target, HEADER_GO_TO));
}

const struct loop_writer loop_writer_m6502 = {
	.own_size = sizeof(struct m6502_loop),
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
