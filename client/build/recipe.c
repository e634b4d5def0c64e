/* SPDX-License-Identifier: MIT */
#include "client/build/recipe.h"

#define WRITES_OUTPUT "writes"

struct cook {
	struct recipe *recipe;
	const struct target *target;
	struct item_scope scope;
	uint8_t first_registers[PAGE_SIZE_BYTES];
	GArray *set_registers, *set_memory, *sweeps; /* Scripts. */
};

typedef bool item_reader(struct cook *cook, const char *name, const char *value, struct error *err);

bool recipe_is_offset(const char *name)
{
	size_t length = strlen("offset");

	return g_ascii_strncasecmp(name, "offset", length) == 0 &&
	       (name[length] == '\0' || (name[length] == '(' && g_str_has_suffix(name, ")")));
}

json_t *recipe_describe_axis(const char *name, const struct plan_axis *axis)
{
	return json_pack("{s:s, s:I, s:I, s:I}", "name", name, "first", axis->first, "step",
			 axis->step, "count", axis->count);
}

static GBytes *read_assignment(struct cook *cook, const char *name, const char *value,
			       struct location *location, struct error *err)
{
	if (!value) {
		error_set(err, ERROR_INPUT, "write it as NAME=VALUE");
		return NULL;
	}
	if (!item_read_location(&cook->scope, name, location, err))
		return NULL;
	return item_read_values(&cook->scope, value, location, err);
}

static bool set_register(struct cook *cook, const char *name, const char *value, struct error *err)
{
	if (!item_is_register(cook->target, name))
		return true;

	struct location location;
	g_autoptr(GBytes) data = read_assignment(cook, name, value, &location, err);

	if (!data)
		return false;

	const uint8_t *bytes = g_bytes_get_data(data, NULL);
	uint8_t *held = cook->first_registers + (location.address - IN_WORKSPACE);
	uint32_t spare = IN_WORKSPACE + cook->target->cpu->spare_offset;

	for (size_t i = 0; i < location.size; i++)
		held[i] = (uint8_t)((held[i] & ~location.mask) | (bytes[i] & location.mask));
	script_add_bytes(cook->set_registers, location.mask == 0xff ? location.address : spare,
			 bytes, location.size);
	if (location.mask != 0xff)
		script_add(cook->set_registers,
			   (struct op){ OP_MERGE, location.mask, location.address, .b = spare });
	return true;
}

static bool set_memory(struct cook *cook, const char *name, const char *value, struct error *err)
{
	if (item_is_register(cook->target, name))
		return true;

	struct location location;
	g_autoptr(GBytes) data = read_assignment(cook, name, value, &location, err);

	if (!data)
		return false;

	const uint8_t *bytes = g_bytes_get_data(data, NULL);

	if (location.is_range)
		script_add(cook->set_memory,
			   (struct op){ OP_FILL, location.size, location.address, .b = bytes[0] });
	else
		script_add_bytes(cook->set_memory, location.address, bytes, location.size);
	return true;
}

static bool add_axis(struct cook *cook, const char *name, const char *value, struct error *err)
{
	struct recipe *recipe = cook->recipe;
	const struct target *target = cook->target;
	struct location location;
	struct plan_axis axis;
	uint32_t first, last;

	if (recipe_is_offset(name))
		return true;
	if (!item_read_location(&cook->scope, name, &location, err) ||
	    !item_read_axis(cook->scope.symbols, value ? value : "", &axis, err) ||
	    !item_fit_value(&location, axis.first, &first, err) ||
	    !item_fit_value(&location, axis.first + (axis.count - 1) * axis.step, &last, err))
		return false;
	if (location.is_range)
		return error_set(err, ERROR_INPUT,
				 "only one register, flag or variable can be swept");
	if (recipe->axis_count == PLAN_MAX_AXES ||
	    axis.count > PLAN_MAX_INPUTS / recipe->input_count)
		return error_set(
			err, ERROR_INPUT,
			"that is too many: a case can have %d sweeps, and %d inputs in all",
			PLAN_MAX_AXES, PLAN_MAX_INPUTS);

	uint32_t step = axis.count > 1 ? (last - first) / (uint32_t)(axis.count - 1) : 0;
	uint32_t fields[] = { first, first, step, last };
	uint32_t offset = recipe->axis_count++ * AXIS_SIZE;
	uint32_t counter = IN_WORKSPACE + target_header(target, HEADER_AXES) + offset +
			   (target->cpu->is_big_endian ? 4 - location.size : 0);
	bool is_masked = location.mask != 0xff;
	g_autofree char *label = location.cpu_register ? g_ascii_strdown(name, -1) : g_strdup(name);

	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
		target_put(target, recipe->axes + offset + 4 * i, 4, fields[i]);
	script_add(cook->sweeps, (struct op){ is_masked ? OP_MERGE : OP_COPY,
					      is_masked ? location.mask : location.size,
					      location.address, .b = counter });
	recipe->input_count *= (uint32_t)axis.count;
	json_array_append_new(recipe->axes_json, recipe_describe_axis(label, &axis));
	return true;
}

static void add_output(struct recipe *recipe, const char *name, const struct location *location,
		       GBytes *expected)
{
	g_autofree char *text =
		expected ? g_base64_encode(g_bytes_get_data(expected, NULL), location->size) : NULL;

	script_add(recipe->report, (struct op){ OP_SEND, location->size, .a = location->address });
	recipe->output_size += location->size;
	json_array_append_new(recipe->outputs_json,
			      json_pack("{s:s, s:i, s:i, s:s*}", "name", name, "size",
					location->size, "mask", location->mask, "expected", text));
}

static bool add_expected(struct cook *cook, const char *name, const char *value, struct error *err)
{
	struct location location;
	g_autoptr(GBytes) expected = read_assignment(cook, name, value, &location, err);

	if (expected)
		add_output(cook->recipe, name, &location, expected);
	return expected;
}

static bool add_same(struct cook *cook, const char *name, const char *value, struct error *err)
{
	struct location location;

	if (value)
		return error_set(err, ERROR_INPUT, "it takes no value; use `expect` for that");
	if (g_ascii_strcasecmp(name, WRITES_OUTPUT) == 0) {
		cook->recipe->compares_writes = true;
		return true;
	}
	if (!item_read_location(&cook->scope, name, &location, err))
		return false;
	add_output(cook->recipe, name, &location, NULL);
	return true;
}

static bool add_reads(struct cook *cook, const char *name, const char *value, struct error *err)
{
	struct location location;

	cook->scope.wants_device = true;

	g_autoptr(GBytes) data = read_assignment(cook, name, value, &location, err);

	if (!data)
		return false;

	const uint8_t *bytes = g_bytes_get_data(data, NULL);

	for (uint32_t lane = 0; lane < location.size; lane++) {
		json_t *values = json_array();

		for (size_t at = lane; at < g_bytes_get_size(data); at += location.size)
			json_array_append_new(values, json_integer(bytes[at]));
		json_array_append_new(cook->recipe->reads,
				      json_pack("[io]", location.address + lane, values));
	}
	return true;
}

static bool read_items(struct cook *cook, const char *key, char *const *items, item_reader *read,
		       struct error *err)
{
	for (; items && *items; items++) {
		g_auto(GStrv) sides = item_split(*items, "=");

		if (!read(cook, sides[0], sides[1], err))
			return error_prefix(err, "%s '%s'", key, *items);
	}
	return true;
}

/* Registers come first, whatever the order, since memory can be named through them. */
static bool read_case(struct cook *cook, const struct variant *variant,
		      const struct test_case *test_case, const uint8_t *registers,
		      struct error *err)
{
	cook->target->cpu->default_registers(cook->target, cook->first_registers);
	if (!read_items(cook, "set", variant->set, set_register, err) ||
	    !read_items(cook, "set", test_case->set, set_register, err))
		return false;
	memcpy(cook->recipe->registers, registers ? registers : cook->first_registers,
	       cook->target->cpu->registers_size);
	return read_items(cook, "set", variant->set, set_memory, err) &&
	       read_items(cook, "set", test_case->set, set_memory, err) &&
	       read_items(cook, "sweep", test_case->sweep, add_axis, err) &&
	       read_items(cook, "expect", test_case->expect, add_expected, err) &&
	       read_items(cook, "same", test_case->same, add_same, err) &&
	       read_items(cook, "reads", test_case->reads, add_reads, err);
}

static void write_scripts(const struct cook *cook, const struct pairing *pairing)
{
	const struct target *target = cook->target;
	struct recipe *recipe = cook->recipe;
	uint8_t frame_word[sizeof(uint16_t)];

	target_put(target, frame_word, target->cpu->word_size,
		   target_header(target, HEADER_RETURNED));
	script_add_bytes(recipe->loads, target->stack, frame_word, target->cpu->word_size);
	script_add(recipe->loads,
		   (struct op){ OP_COPY, target->vectors_in_ram, 0, .b = target->rom.first });
	script_add_script(recipe->loads, pairing->variant->loads);
	if (pairing->setup)
		script_add_script(recipe->loads, pairing->setup->loads);
	script_add_script(recipe->loads, cook->set_memory);

	script_add_bytes(recipe->pass, IN_WORKSPACE, cook->first_registers,
			 target->cpu->registers_size);
	script_add_script(recipe->pass, cook->sweeps);
	if (pairing->setup) {
		/* The inputs go in again afterwards, or a result would be labelled with one that it
		 * never saw. */
		script_add(recipe->pass, (struct op){ OP_CALL, .a = pairing->setup->addresses[0] &
								    target->cpu->address_mask });
		script_add_script(recipe->pass, cook->set_registers);
		script_add_script(recipe->pass, cook->set_memory);
		script_add_script(recipe->pass, cook->sweeps);
	}
	script_add(recipe->pass, (struct op){ OP_TIME, .a = pairing->entry });
}

struct recipe *recipe_new(const struct pairing *pairing, const struct variant *variant,
			  const struct test_case *test_case, const uint8_t *registers,
			  struct error *err)
{
	struct recipe *recipe = g_new0(struct recipe, 1);
	g_autoptr(GArray) set_registers = script_new();
	g_autoptr(GArray) set_memory = script_new();
	g_autoptr(GArray) sweeps = script_new();
	struct cook cook = {
		.recipe = recipe,
		.target = pairing->target,
		.scope = { pairing->target, pairing->symbols, .registers = recipe->registers },
		.set_registers = set_registers,
		.set_memory = set_memory,
		.sweeps = sweeps,
	};

	recipe->loads = script_new();
	recipe->pass = script_new();
	recipe->report = script_new();
	recipe->input_count = 1;
	recipe->axes_json = json_array();
	recipe->outputs_json = json_array();
	recipe->reads = json_array();
	if (!read_case(&cook, variant, test_case, registers, err)) {
		recipe_free(recipe);
		return NULL;
	}
	recipe->used_pointers = cook.scope.used_pointers;
	write_scripts(&cook, pairing);
	return recipe;
}

void recipe_add_case(const struct recipe *recipe, const struct target *target, unsigned passes,
		     const GArray *before, const GArray *after, GArray *script)
{
	uint32_t axes = IN_WORKSPACE + target_header(target, HEADER_AXES);

	script_add_bytes(script, axes, recipe->axes, recipe->axis_count * AXIS_SIZE);

	unsigned case_index = script->len;

	script_add(script, (struct op){ OP_CASE, .count = passes });
	if (before)
		script_add_script(script, before);
	script_add_script(script, recipe->pass);
	script_add_script(script, recipe->report);
	script_add_script(script, after);
	script_add(script, (struct op){ .kind = OP_PASS });
	g_array_index(script, struct op, case_index).a = script->len;
	for (unsigned i = recipe->axis_count; i-- > 0;)
		script_add(script, (struct op){ OP_STEP, .a = axes + i * AXIS_SIZE });
}

void recipe_free(struct recipe *recipe)
{
	if (!recipe)
		return;
	g_array_unref(recipe->loads);
	g_array_unref(recipe->pass);
	g_array_unref(recipe->report);
	json_decref(recipe->axes_json);
	json_decref(recipe->outputs_json);
	json_decref(recipe->reads);
	g_free(recipe);
}
