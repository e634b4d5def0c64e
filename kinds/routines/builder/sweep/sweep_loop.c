/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/sweep/compiler.h"

/* In a pass and its report. Past this, the script's own loops are not much slower. */
#define MOST_MOVED_BYTES 320

uint32_t compiler_resolve(const struct compiler *compiler, uint32_t address)
{
	return address & IN_WORKSPACE ? address - IN_WORKSPACE + compiler->places->workspace
				      : address;
}

struct stored_byte compiler_source_of(const struct compiler *compiler, uint32_t address)
{
	FOR_EACH_IN_ARRAY (struct late_store, store, compiler->stores)
		if (store->address == address)
			return store->source;
	return (struct stored_byte){ false, address };
}

void compiler_drop_store(struct compiler *compiler, uint32_t address)
{
	for (unsigned i = compiler->stores->len; i-- > 0;)
		if (g_array_index(compiler->stores, struct late_store, i).address == address)
			g_array_remove_index(compiler->stores, i);
}

bool compiler_reports(const struct compiler *compiler, uint32_t first, uint32_t size)
{
	FOR_EACH_IN_ARRAY (struct op, op, compiler->loop->report) {
		uint32_t source = op->kind == OP_COPY ? op->b : op->a;

		if (source < first + size && first < source + op->count)
			return true;
	}
	return false;
}

/* A source is a constant, a counter or ROM, so it cannot change meanwhile. */
static void put_off_stores(struct compiler *compiler, const struct op *op)
{
	const uint8_t *data = op->data ? g_bytes_get_data(op->data, NULL) : NULL;

	for (uint32_t i = 0; i < op->count; i++) {
		struct late_store store = { op->a + i, { true, (uint8_t)op->b } };

		if (data)
			store.source.value = data[op->b + i];
		else if (op->kind == OP_COPY)
			store.source = compiler_source_of(compiler, op->b + i);
		compiler_drop_store(compiler, store.address);
		g_array_append_val(compiler->stores, store);
	}
}

static void add_pass(struct compiler *compiler, const struct loop_writer *writer)
{
	FOR_EACH_IN_ARRAY (struct op, op, compiler->loop->pass) {
		if (op->kind == OP_FILL || op->kind == OP_COPY) {
			put_off_stores(compiler, op);
		} else if (op->kind == OP_MERGE) {
			writer->add_merge(compiler, op);
			compiler_drop_store(compiler, op->a);
		} else {
			writer->add_launch(compiler, op);
			g_array_set_size(compiler->stores, 0);
		}
	}
	writer->add_pass_end(compiler);
}

static void add_report(struct compiler *compiler, const struct loop_writer *writer)
{
	FOR_EACH_IN_ARRAY (struct op, op, compiler->loop->report)
		for (uint32_t i = 0; i < op->count; i++) {
			/* The result of C is first gathered from its registers. */
			if (op->kind == OP_COPY)
				writer->add_copy(compiler, op->a + i, op->b + i);
			else
				writer->add_output(compiler, op->a + i);
		}
	writer->add_crc(compiler);
}

static struct loop_axis axis_at(const struct compiler *compiler, size_t index)
{
	const struct target *target = compiler->target;
	const uint8_t *fields = compiler->loop->axes + index * AXIS_SIZE;

	return (struct loop_axis){
		.address = IN_WORKSPACE + target_header(target, HEADER_AXES) +
			   (uint32_t)index * AXIS_SIZE,
		.table = compiler->places->tables[index],
		.first = target_get(target, fields + AXIS_FIRST, VALUE_SIZE),
		.step = target_get(target, fields + AXIS_STEP, VALUE_SIZE),
		.last = target_get(target, fields + AXIS_LAST, VALUE_SIZE),
	};
}

static void add_loop(struct compiler *compiler, const struct loop_writer *writer)
{
	const GArray *pass = compiler->loop->pass;
	unsigned address_size = compiler->target->cpu->address_size;

	g_byte_array_set_size(compiler->bytes, address_size);
	target_put(compiler->target, compiler->bytes->data, address_size,
		   g_array_index(pass, struct op, pass->len - 1).a);
	writer->add_opening(compiler);
	compiler->next_case = compiler_here(compiler);
	writer->add_case(compiler);
	compiler->next_pass = compiler_here(compiler);
	add_pass(compiler, writer);
	add_report(compiler, writer);
	for (size_t i = compiler->loop->axis_count; i-- > 0;) {
		struct loop_axis axis = axis_at(compiler, i);

		writer->add_step(compiler, &axis);
	}
	writer->add_closing(compiler);
}

static uint64_t count_moved_bytes(const GArray *script)
{
	uint64_t count = 0;

	FOR_EACH_IN_ARRAY (struct op, op, script)
		count += op->kind == OP_MERGE ? 1 : op->count;
	return count;
}

GByteArray *sweep_loop_shared(const struct target *target)
{
	GByteArray *bytes = g_byte_array_new();

	if (target->cpu->loop_writer->write_shared)
		target->cpu->loop_writer->write_shared(target, bytes);
	return bytes;
}

GByteArray *sweep_loop_compile(const struct sweep_loop *loop, const struct target *target,
			       const struct sweep_loop_places *places)
{
	if (count_moved_bytes(loop->pass) + count_moved_bytes(loop->report) > MOST_MOVED_BYTES)
		return NULL;

	const struct loop_writer *writer = target->cpu->loop_writer;
	g_autoptr(GArray) stores = g_array_new(false, false, sizeof(struct late_store));
	g_autofree void *own = g_malloc0(writer->own_size);
	struct compiler compiler = {
		.loop = loop,
		.target = target,
		.places = places,
		.bytes = g_byte_array_new(),
		.stores = stores,
		.state = IN_WORKSPACE + target_header(target, HEADER_CASE_STATE),
		.own = own,
	};

	FOR_EACH_IN_ARRAY (struct op, op, loop->pass)
		compiler.has_setup |= op->kind == OP_CALL;
	add_loop(&compiler, writer);
	return compiler.bytes;
}
