/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/case_script.h"

#include "kinds/routines/builder/c_items.h"
#include "kinds/routines/builder/game/scene.h"
#include "lib/job/sweep.h"

#define WRITES_OUTPUT "writes"
#define EXIT_OUTPUT "exit"

struct script_writer {
	struct arena *arena, *scratch;
	const struct linked_variant *linked;
	GArray *given; /* struct given_input */
	struct case_script *case_script;
	const struct target *target;
	struct item_scope scope;
	uint8_t first_registers[PAGE_SIZE_BYTES];
	GArray *set_registers, *set_memory, *sweeps; /* Scripts. */
};

typedef bool item_reader(struct script_writer *writer, const char *name, const char *value,
			 struct error *err);

bool case_script_is_offset(const char *name)
{
	size_t length = strlen("offset");

	return g_ascii_strncasecmp(name, "offset", length) == 0 &&
	       (name[length] == '\0' || (name[length] == '(' && g_str_has_suffix(name, ")")));
}

static bool check_input(const struct script_writer *writer, const char *name, struct error *err)
{
	return !writer->scope.call || !g_str_equal(name, C_RESULT_NAME) ||
	       error_set(err, ERROR_INPUT, "that is an output; use `expect`");
}

static bool read_target(struct script_writer *writer, const char *name, const char *value,
			struct location *location, struct error *err)
{
	return value ? item_read_location(&writer->scope, name, location, err)
		     : error_set(err, ERROR_INPUT, "write it as NAME=VALUE");
}

static GBytes *read_assignment(struct script_writer *writer, const char *name, const char *value,
			       struct location *location, struct error *err)
{
	if (!read_target(writer, name, value, location, err))
		return NULL;
	return item_read_values(&writer->scope, value, location, err);
}

/* A range may lie across the stack, as when it fills all of RAM. A setup may move the stack. */
static bool check_launch_frame(const struct script_writer *writer, const struct location *location,
			       struct error *err)
{
	struct location frame = item_launch_frame(&writer->scope);

	if (!location->is_on_stack && (location->is_range || writer->linked->setup))
		return true;
	return !locations_overlap(&frame, location) ||
	       error_set(err, ERROR_INPUT,
			 "the call of the code overwrites that; the first argument, above the "
			 "return address, is at %u(sp)",
			 writer->target->cpu->address_size +
				 (writer->target->cpu->stack_base != 0));
}

static void add_set(struct script_writer *writer, const char *name, const char *value,
		    const struct location *location, const uint8_t *bytes)
{
	struct given_input given = { .name = arena_text(writer->scratch, name),
				     .location = *location,
				     .bytes = arena_copy(writer->scratch, bytes, location->size),
				     .is_one_value = !location->is_range && !strchr(value, ',') };

	if (given.is_one_value)
		expression_evaluate_layered(value, writer->scope.symbols, &given.value,
					    &(struct error){ 0 });
	g_array_append_val(writer->given, given);
}

static bool set_register(struct script_writer *writer, const char *name, const char *value,
			 struct error *err)
{
	if (!item_is_register(&writer->scope, name))
		return true;

	struct location location;
	g_autoptr(GBytes) data = read_assignment(writer, name, value, &location, err);

	if (!data)
		return false;

	const uint8_t *bytes = g_bytes_get_data(data, NULL);
	uint8_t *held = writer->first_registers + (location.address - IN_WORKSPACE);
	uint32_t spare = IN_WORKSPACE + writer->target->cpu->spare_offset;

	add_set(writer, name, value, &location, bytes);
	for (size_t i = 0; i < location.size; i++)
		held[i] = (uint8_t)((held[i] & ~location.mask) | (bytes[i] & location.mask));
	script_add_bytes(writer->set_registers, location.mask == 0xff ? location.address : spare,
			 bytes, location.size);
	if (location.mask != 0xff)
		script_add(writer->set_registers, (struct op){ .kind = OP_MERGE,
							       .count = location.mask,
							       .a = location.address,
							       .b = spare });
	return true;
}

static bool set_memory(struct script_writer *writer, const char *name, const char *value,
		       struct error *err)
{
	if (item_is_register(&writer->scope, name))
		return true;
	if (!check_input(writer, name, err))
		return false;

	struct location location;
	g_autoptr(GBytes) data = read_assignment(writer, name, value, &location, err);

	if (!data || !check_launch_frame(writer, &location, err))
		return false;

	const uint8_t *bytes = g_bytes_get_data(data, NULL);

	add_set(writer, name, value, &location, bytes);
	if (location.is_range && location_value_size(&location) == 1)
		script_add(writer->set_memory, (struct op){ .kind = OP_FILL,
							    .count = location.size,
							    .a = location.address,
							    .b = bytes[0] });
	else
		script_add_bytes(writer->set_memory, location.address, bytes, location.size);
	return true;
}

/* A sweep may replace a `set`, or a part of one. Any other overlap would make one of them a lie. */
static bool check_overlaps(const struct script_writer *writer, const struct location *location,
			   struct error *err)
{
	FOR_EACH_IN_ARRAY (struct given_input, given, writer->given) {
		if (!locations_overlap(&given->location, location))
			continue;
		if (!given->bytes)
			return error_set(err, ERROR_INPUT,
					 "it overlaps '%s', so that is swept twice", given->name);
		if (!location_holds(&given->location, location))
			return error_set(
				err, ERROR_INPUT,
				"it would overwrite '%s', which is set; sweep only the rest",
				given->name);
	}
	return true;
}

static bool add_counter(struct script_writer *writer, const struct sweep_axis *axis, uint32_t unit,
			struct error *err)
{
	struct case_script *case_script = writer->case_script;
	const struct target *target = writer->target;
	size_t index = case_script->swept.count,
	       table_size = (size_t)axis->count * sizeof(uint32_t);
	uint32_t first = (uint32_t)sweep_axis_value(axis, 0) * unit;
	uint32_t fields[] = { first, first, axis->random_bits ? 0 : (uint32_t)axis->step * unit,
			      (uint32_t)sweep_axis_value(axis, axis->count - 1) * unit };
	size_t room = (target->rom.last - target->rom.first + 1) / 2;

	case_script->units[index] = unit;
	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
		target_put(target, case_script->axes + index * AXIS_SIZE + 4 * i, 4, fields[i]);
	if (!axis->random_bits)
		return true;
	if (target->rom_step && table_size > room)
		return error_set(err, ERROR_INPUT, "the %s's ROM has room for %zu random values",
				 target->machine->title, room / sizeof(uint32_t));

	uint8_t *table = g_malloc(table_size);

	for (int64_t i = 0; i < axis->count; i++)
		target_put(target, table + 4 * i, 4, (uint32_t)sweep_axis_value(axis, i) * unit);
	case_script->tables[index] =
		ARENA_ADOPT(writer->scratch, g_bytes_new_take(table, table_size), g_bytes_unref);
	return true;
}

static bool add_axis(struct script_writer *writer, const char *name, const char *value,
		     struct error *err)
{
	struct case_script *case_script = writer->case_script;
	const struct target *target = writer->target;
	struct location location;

	if (case_script_is_offset(name))
		return true;
	if (!check_input(writer, name, err) ||
	    !item_read_location(&writer->scope, name, &location, err))
		return false;

	g_autofree char *label = location.cpu_register ? g_ascii_strdown(name, -1) : g_strdup(name);
	struct sweep_axis axis = { .name = arena_text(writer->arena, label) };

	if (!item_read_sweep(writer->scope.symbols, value ? value : "", &location, &axis, err) ||
	    !check_launch_frame(writer, &location, err) || !check_overlaps(writer, &location, err))
		return false;
	if (case_script->swept.count == PLAN_MAX_AXES ||
	    axis.count > PLAN_MAX_INPUTS / case_script->input_count)
		return error_set(
			err, ERROR_INPUT,
			"that is too many: a case can have %d sweeps, and %d inputs in all",
			PLAN_MAX_AXES, PLAN_MAX_INPUTS);
	if (!add_counter(writer, &axis, location_is_flag(&location) ? location.mask : 1, err))
		return false;

	uint32_t counter = IN_WORKSPACE + target_header(target, HEADER_AXES) +
			   (uint32_t)case_script->swept.count * AXIS_SIZE +
			   (target->cpu->is_big_endian ? 4 - location.size : 0);
	bool is_masked = location.mask != 0xff;
	struct given_input swept = { arena_text(writer->scratch, name), location,
				     .is_one_value = true, .axis = axis, .period = 1 };

	script_add(writer->sweeps, (struct op){ .kind = is_masked ? OP_MERGE : OP_COPY,
						.count = is_masked ? location.mask : location.size,
						.a = location.address,
						.b = counter });
	FOR_EACH_IN_ARRAY (struct given_input, earlier, writer->given)
		earlier->period *= (uint32_t)axis.count;
	g_array_append_val(writer->given, swept);
	case_script->input_count *= (uint32_t)axis.count;
	LIST_ADD(writer->arena, case_script->swept, axis);
	return true;
}

static void add_output(struct script_writer *writer, const char *name,
		       const struct location *location, GBytes *expected, const char *advice)
{
	struct case_script *case_script = writer->case_script;
	struct plan_output output = { .name = arena_text(writer->arena, name),
				      .size = location->size,
				      .mask = location->mask,
				      .is_number =
					      writer->scope.call &&
					      g_str_equal(name, C_RESULT_NAME) &&
					      c_type_is_integer(writer->scope.call->result.type),
				      .advice = arena_text(writer->arena, advice) };

	if (expected)
		output.expected = (struct byte_range){ arena_copy(writer->arena,
								  g_bytes_get_data(expected, NULL),
								  g_bytes_get_size(expected)),
						       g_bytes_get_size(expected) };
	script_add(case_script->report,
		   (struct op){ .kind = OP_SEND, .count = location->size, .a = location->address });
	case_script->output_size += location->size;
	LIST_ADD(writer->arena, case_script->outputs, output);
}

static bool add_expected(struct script_writer *writer, const char *name, const char *value,
			 struct error *err)
{
	struct location location;
	g_autofree char *advice = NULL;
	struct formula_scope scope = { &writer->scope,
				       writer->given,
				       writer->case_script->input_count,
				       writer->linked->variant->loads,
				       writer->first_registers,
				       writer->linked->setup != NULL };

	if (!read_target(writer, name, value, &location, err))
		return false;

	g_autoptr(GBytes) expected = formula_read_values(&scope, value, &location, &advice, err);

	if (expected)
		add_output(writer, name, &location, expected, advice);
	else if (advice)
		error_prefix(err, "%s", advice);
	return expected;
}

static bool add_same(struct script_writer *writer, const char *name, const char *value,
		     struct error *err)
{
	struct location location;

	if (value)
		return error_set(err, ERROR_INPUT, "it takes no value; use `expect` for that");
	if (g_ascii_strcasecmp(name, EXIT_OUTPUT) == 0)
		return true; /* It always is. */
	if (g_ascii_strcasecmp(name, WRITES_OUTPUT) == 0) {
		writer->case_script->compares_writes = true;
		return true;
	}
	if (!item_read_location(&writer->scope, name, &location, err))
		return false;
	add_output(writer, name, &location, NULL, NULL);
	return true;
}

static bool add_reads(struct script_writer *writer, const char *name, const char *value,
		      struct error *err)
{
	struct location location;

	writer->scope.wants_device = true;

	g_autoptr(GBytes) data = read_assignment(writer, name, value, &location, err);

	if (!data)
		return false;

	const uint8_t *bytes = g_bytes_get_data(data, NULL);

	for (uint32_t lane = 0; lane < location.size; lane++) {
		struct scripted_read read = { .address = location.address + lane };

		for (size_t at = lane; at < g_bytes_get_size(data); at += location.size)
			LIST_ADD(writer->arena, read.values, bytes[at]);
		LIST_ADD(writer->arena, writer->case_script->reads, read);
	}
	return true;
}

static bool read_items(struct script_writer *writer, const char *key, char *const *items,
		       item_reader *read, struct error *err)
{
	for (; items && *items; items++) {
		g_auto(GStrv) sides = item_split(*items, "=");

		if (!read(writer, sides[0], sides[1], err))
			return error_prefix(err, "%s '%s'", key, *items);
	}
	return true;
}

/* A rehearsal would show it too, but there is none under an OS. */
static bool check_pointers(const struct script_writer *writer, struct error *err)
{
	FOR_EACH_IN_ARRAY (struct given_input, given, writer->given) {
		const struct cpu_register *pointer = given->location.cpu_register;

		if (given->axis.count > 1 && pointer && pointer->is_pointer &&
		    writer->scope.used_pointers >> pointer->offset & 1)
			return error_set(err, ERROR_INPUT,
					 "%s differs from input to input, so memory cannot be "
					 "named through it",
					 pointer->name);
	}
	return true;
}

static char **join_items(struct arena *arena, char **first, char **second)
{
	g_autoptr(GStrvBuilder) items = g_strv_builder_new();

	if (first)
		g_strv_builder_addv(items, (const char **)first);
	if (second)
		g_strv_builder_addv(items, (const char **)second);
	return ARENA_ADOPT(arena, g_strv_builder_end(items), g_strfreev);
}

/* Registers come first, whatever the order, since memory can be named through them. */
static bool read_case(struct script_writer *writer, struct test_case *test_case,
		      const uint8_t *registers, struct error *err)
{
	if (writer->scope.call &&
	    !c_items_translate(writer->scratch, &writer->scope, test_case, err))
		return false;
	writer->target->cpu->default_registers(writer->target, writer->first_registers);
	scene_set_registers(writer->linked->game, writer->first_registers);
	if (!read_items(writer, "set", test_case->set, set_register, err))
		return false;
	memcpy(writer->case_script->registers, registers ? registers : writer->first_registers,
	       writer->target->cpu->registers_size);
	return read_items(writer, "set", test_case->set, set_memory, err) &&
	       read_items(writer, "sweep", test_case->sweep, add_axis, err) &&
	       read_items(writer, "expect", test_case->expect, add_expected, err) &&
	       read_items(writer, "same", test_case->same, add_same, err) &&
	       check_pointers(writer, err) &&
	       read_items(writer, "reads", test_case->reads, add_reads, err);
}

static void add_display(GArray *script, const struct target *target)
{
	for (size_t i = 0; i < G_N_ELEMENTS(target->display) && target->display[i].size; i++) {
		const struct device_setting *setting = &target->display[i];
		uint8_t bytes[sizeof(setting->value)];

		target_put(target, bytes, setting->size, setting->value);
		script_add_bytes(script, setting->address, bytes, setting->size);
	}
}

void case_script_set_frame_word(struct case_script *case_script, const struct target *target,
				enum frame_word use)
{
	struct op *load = &g_array_index(case_script->loads, struct op, 0);
	uint8_t word[sizeof(uint16_t)];

	target_put(target, word, load->count,
		   use == FRAME_WORD_ZERO ? 0 : target_header(target, HEADER_RETURNED));
	g_bytes_unref(load->data);
	load->data = g_bytes_new(word, load->count);
	case_script->frame_word = use;
}

static void write_scripts(const struct script_writer *writer, const struct linked_variant *linked)
{
	const struct target *target = writer->target;
	struct case_script *case_script = writer->case_script;
	const struct placement *setups[] = { linked->first_setup, linked->setup };
	uint32_t frame_word_address = target->stack;

	if (scene_find_frame_word(linked->game, &frame_word_address)) {
		script_add(case_script->loads, (struct op){ .kind = OP_COPY,
							    .count = target->cpu->word_size,
							    .a = frame_word_address });
		case_script_set_frame_word(case_script, target, FRAME_WORD_RETURN);
	}
	if (linked->game && linked->game->call)
		case_script->frame_word = FRAME_WORD_FIXED;
	script_add(case_script->loads, (struct op){ .kind = OP_COPY,
						    .count = target->vectors_in_ram,
						    .b = target->rom.first });
	script_add_script(case_script->loads, linked->variant->loads);
	for (size_t i = 0; i < G_N_ELEMENTS(setups); i++)
		if (setups[i])
			script_add_script(case_script->loads, setups[i]->loads);
	if (linked->call)
		c_call_add_defaults(linked->call, case_script->loads);
	script_add_script(case_script->loads, writer->set_memory);

	script_add_bytes(case_script->pass, IN_WORKSPACE, writer->first_registers,
			 target->cpu->registers_size);
	script_add_script(case_script->pass, writer->sweeps);
	for (size_t i = 0; i < G_N_ELEMENTS(setups); i++) {
		if (!setups[i])
			continue;
		/* The inputs go in again afterwards, or a result would be labelled with one that it
		 * never saw. */
		script_add(case_script->pass,
			   (struct op){ .kind = OP_CALL,
					.a = setups[i]->addresses[0] & target->cpu->address_mask });
		script_add_script(case_script->pass, writer->set_registers);
		script_add_script(case_script->pass, writer->set_memory);
		script_add_script(case_script->pass, writer->sweeps);
	}
	if (linked->call)
		c_call_add_launch(linked->call, linked->setup, case_script->pass);
	script_add(case_script->pass, (struct op){ .kind = OP_TIME, .a = linked->entry });
}

struct case_script *case_script_new(struct plan *plan, const struct sources *sources,
				    const struct linked_variant *linked,
				    const struct test_case *test_case, const uint8_t *registers,
				    struct error *err)
{
	struct arena *scratch = sources->arena;
	struct case_script *case_script = arena_alloc(scratch, sizeof(*case_script));
	struct script_writer writer = {
		.arena = plan->arena,
		.scratch = scratch,
		.linked = linked,
		.given = ARENA_ADOPT(scratch, g_array_new(false, false, sizeof(struct given_input)),
				     g_array_unref),
		.case_script = case_script,
		.target = linked->target,
		.scope = { .target = linked->target,
			   .symbols = linked->symbols,
			   .call = linked->call,
			   .registers = case_script->registers },
		.set_registers = script_new(scratch),
		.set_memory = script_new(scratch),
		.sweeps = script_new(scratch),
	};

	case_script->loads = script_new(scratch);
	case_script->pass = script_new(scratch);
	case_script->report = script_new(scratch);
	case_script->input_count = 1;
	case_script->test_case = *test_case;
	case_script->test_case.set = join_items(scratch, sources->variant->set, test_case->set);
	case_script->given = writer.given;
	if (linked->call && (test_case->same || test_case->expect))
		c_call_add_return(linked->call, case_script->report);
	if (!read_case(&writer, &case_script->test_case, registers, err))
		return NULL;
	case_script->symbols = writer.scope.symbols;
	case_script->used_pointers = writer.scope.used_pointers;
	if (test_case->has_display)
		add_display(case_script->pass, writer.target);
	write_scripts(&writer, linked);
	return case_script;
}

void case_script_add_case(const struct case_script *case_script, const struct target *target,
			  unsigned passes, const GArray *before, const GArray *after,
			  GArray *script)
{
	uint32_t axes = IN_WORKSPACE + target_header(target, HEADER_AXES);

	script_add_bytes(script, axes, case_script->axes,
			 (uint32_t)case_script->swept.count * AXIS_SIZE);

	unsigned case_index = script->len;

	script_add(script, (struct op){ .kind = OP_CASE, .count = passes });
	if (before)
		script_add_script(script, before);
	script_add_script(script, case_script->pass);
	script_add_script(script, case_script->report);
	script_add_script(script, after);
	script_add(script, (struct op){ .kind = OP_PASS });
	g_array_index(script, struct op, case_index).a = script->len;
	for (unsigned i = (unsigned)case_script->swept.count; i-- > 0;)
		script_add(script,
			   (struct op){ .kind = OP_STEP,
					.count = case_script->tables[i] ? sizeof(uint32_t) : 0,
					.a = axes + i * AXIS_SIZE,
					.data = case_script->tables[i] });
}

void case_script_choose_input(const struct case_script *case_script, const struct target *target,
			      uint32_t input, uint8_t *axes)
{
	for (size_t i = case_script->swept.count; i-- > 0;) {
		const struct sweep_axis *axis = &case_script->swept.items[i];

		target_put(target, axes + i * AXIS_SIZE, 4,
			   (uint32_t)sweep_axis_value(axis, input % axis->count) *
				   case_script->units[i]);
		input /= (uint32_t)axis->count;
	}
}
