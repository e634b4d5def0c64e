/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/item.h"

#include <inttypes.h>

#include "kinds/routines/builder/c_place.h"
#include "lib/base/hash.h"

#define RANDOM_STEP 0x9e3779b1 /* Odd, so that no value comes twice. */

char **item_split(const char *text, const char *separator)
{
	const char *at = strstr(text, separator);
	char **sides = g_new0(char *, 3);

	sides[0] = g_strstrip(at ? g_strndup(text, (size_t)(at - text)) : g_strdup(text));
	if (at)
		sides[1] = g_strstrip(g_strdup(at + strlen(separator)));
	return sides;
}

/* Cuts off a ".b", ".w" or ".l" and returns its size, or returns zero. */
static uint32_t cut_size(char *text)
{
	static const char letters[] = "bwl";
	size_t length = strlen(text);

	if (length < 3 || text[length - 2] != '.' || text[length - 3] == '.')
		return 0;

	const char *letter = strchr(letters, g_ascii_tolower(text[length - 1]));

	if (!letter)
		return 0;
	text[length - 2] = '\0';
	g_strchomp(text);
	return 1U << (letter - letters);
}

/* A flag has no size, so "n.w" is a variable. */
static const struct cpu_register *find_register(const struct target *target, const char *name,
						uint32_t size)
{
	for (const struct cpu_register *found = target->cpu->registers; found->name; found++)
		if (g_ascii_strcasecmp(found->name, name) == 0 && (size == 0 || found->size > 1))
			return found;
	return NULL;
}

bool item_is_register(const struct item_scope *scope, const char *text)
{
	g_autofree char *name = g_strdup(text);
	uint32_t size = cut_size(name);

	return find_register(scope->target, name, size) && !c_place_is_named(scope, text);
}

/* Cuts the "(a0)" off "4(a0)", or leaves "(4)" of "(4,a0)". */
static const struct cpu_register *cut_pointer(const struct target *target, char *text)
{
	size_t length = strlen(text);
	char *start = MAX(strrchr(text, '('), strrchr(text, ','));

	if (!start || text[length - 1] != ')')
		return NULL;

	g_autofree char *name = g_strstrip(g_strndup(start + 1, strlen(start) - 2));
	const struct cpu_register *pointer = find_register(target, name + (*name == '%'), 0);

	if (!pointer || !pointer->is_pointer)
		return NULL;
	g_strlcpy(start, *start == ',' ? ")" : "", 2);
	g_strchomp(text);
	return pointer;
}

/* As the code finds it, which is after its return address was pushed. */
static uint32_t stack_pointer(const struct item_scope *scope)
{
	const struct target_cpu *cpu = scope->target->cpu;
	unsigned size = cpu->stack_base ? 1 : cpu->address_size;
	uint32_t value = target_get(scope->target, scope->registers + cpu->stack_offset, size) -
			 cpu->address_size;

	return cpu->stack_base ? cpu->stack_base + value % PAGE_SIZE_BYTES : value;
}

struct location item_launch_frame(const struct item_scope *scope)
{
	const struct target_cpu *cpu = scope->target->cpu;
	/* A 6502's pointer is at the free byte, and a 68000's at the last one pushed. */
	uint32_t first = stack_pointer(scope) - (cpu->stack_base ? 0 : cpu->launch_scratch_size);
	struct location frame = { .size = cpu->launch_scratch_size + cpu->address_size,
				  .mask = 0xff };

	if (!target_find_ram(scope->target, first & cpu->address_mask, frame.size, &frame.address))
		frame.mask = 0;
	return frame;
}

static bool read_address(struct item_scope *scope, char *text, uint32_t *address, bool *is_on_stack,
			 struct error *err)
{
	const struct target *target = scope->target;
	const struct cpu_register *pointer = cut_pointer(target, text);
	int64_t value = 0;

	if ((!pointer || *text) && !expression_evaluate_layered(text, scope->symbols, &value, err))
		return false;
	*is_on_stack = pointer && pointer->offset == target->cpu->stack_offset;
	if (pointer) {
		value += *is_on_stack ? stack_pointer(scope)
				      : target_get(target, scope->registers + pointer->offset,
						   pointer->size);
		scope->used_pointers |= UINT64_C(1) << pointer->offset;
	}
	if (*is_on_stack && target->cpu->stack_base &&
	    (uint64_t)(value - target->cpu->stack_base) >= PAGE_SIZE_BYTES)
		return error_set(err, ERROR_INPUT,
				 "that is outside the stack's page; make room above the return "
				 "address, as with s=$F0");
	if (target->cpu->address_size < sizeof(uint32_t) &&
	    (uint64_t)value > target->cpu->address_mask)
		return error_set(err, ERROR_INPUT, "%" PRId64 " is not an address", value);
	*address = (uint32_t)value & target->cpu->address_mask;
	return true;
}

bool item_find_in_ram(const struct target *target, struct location *location, struct error *err)
{
	uint32_t address = location->address;
	const struct area *area = machine_area(target->machine, address);

	if (location->size > UINT16_MAX)
		return error_set(err, ERROR_INPUT,
				 "%u bytes are more than the limit of %d; split the range",
				 location->size, UINT16_MAX);
	if (target_find_ram(target, address, location->size, &location->address))
		return true;
	if (area->kind == AREA_RAM)
		return error_set(err, ERROR_INPUT, "%u bytes from $%X run past the end of the %s",
				 location->size, address, area->name);
	return error_set(err, ERROR_INPUT, "$%X is in the %s, not in RAM", address, area->name);
}

static bool read_memory(struct item_scope *scope, const char *text, struct location *location,
			struct error *err)
{
	g_auto(GStrv) ends = item_split(text, "..");
	uint32_t last;

	if (!read_address(scope, ends[0], &location->address, &location->is_on_stack, err))
		return false;
	if (ends[1]) {
		if (!read_address(scope, ends[1], &last, &location->is_on_stack, err))
			return false;
		if (last < location->address || location->size > 1)
			return error_set(err, ERROR_INPUT,
					 "a range goes from its first byte to its last");
		location->size = last - location->address + 1;
		location->is_range = true;
	} else if (location->size == 0 && scope->target->cpu->word_size > 1) {
		return error_set(err, ERROR_INPUT, "give the size, as in '%s.b', '.w' or '.l'",
				 text);
	}
	location->size = MAX(location->size, 1);
	if (!scope->wants_device)
		return item_find_in_ram(scope->target, location, err);
	return (machine_area(scope->target->machine, location->address)->kind == AREA_DEVICE &&
		!location->is_range) ||
	       error_set(err, ERROR_INPUT,
			 "that is not a register of a device; for RAM, use `set`");
}

bool item_read_location(struct item_scope *scope, const char *text, struct location *location,
			struct error *err)
{
	g_autofree char *name = g_strdup(text);
	uint32_t size = cut_size(name);
	const struct cpu_register *found = find_register(scope->target, name, size);

	if (c_place_is_named(scope, text))
		return c_place_read(scope, text, location, err);
	if (c_place_is_mistaken(scope, text, found))
		return c_place_advise(scope->call, text, err);
	*location = (struct location){ .size = size, .mask = 0xff, .cpu_register = found };
	if (!found || scope->wants_device)
		return read_memory(scope, name, location, err);
	if (size == 0 && symbol_layers_find(scope->symbols, name))
		return error_set(
			err, ERROR_INPUT,
			"'%s' is both a register or flag and one of the code's names; write "
			"'%s.b' for the memory, or change its letter case for the register",
			name, name);
	location->size = size ? size : found->size;
	location->mask = found->mask;
	location->address = IN_WORKSPACE + found->offset;
	if (scope->target->cpu->is_big_endian)
		location->address += found->size - location->size;
	return true;
}

/* Checks that a value fits, signed or not, and moves a single flag's to its bit. */
static bool item_fit_value(const struct location *location, int64_t value, uint32_t *fitted,
			   struct error *err)
{
	bool is_flag = location_is_flag(location);
	unsigned bits = 8 * MIN(location_value_size(location), sizeof(*fitted));
	int64_t limit = INT64_C(1) << bits;

	if (is_flag && value != 0 && value != 1)
		return error_set(err, ERROR_INPUT, "a flag is 0 or 1, not %" PRId64, value);
	if (value >= limit || value < -limit / 2)
		return error_set(err, ERROR_INPUT, "%" PRId64 " does not fit in %u bits", value,
				 bits);
	*fitted = (uint32_t)(is_flag ? value * location->mask : value);
	return true;
}

bool item_hold_values(const struct item_scope *scope, struct location *location, unsigned count,
		      struct error *err)
{
	if (count > 1 && location->is_range && location->element_size) {
		if (count > location->size / location->element_size)
			return error_set(err, ERROR_INPUT, "it has room for %u values",
					 location->size / location->element_size);
		location->size = location->element_size;
		location->is_range = false;
	}
	if (count == 0 || (count > 1 && (location->cpu_register || location->is_range)))
		return error_set(err, ERROR_INPUT, "it takes one value");
	if (location->cpu_register || scope->wants_device)
		return true;
	location->size *= count;
	return item_find_in_ram(scope->target, location, err);
}

void item_put_value(const struct target *target, const struct location *location, uint8_t *bytes,
		    uint64_t value)
{
	uint32_t size = location_value_size(location);

	for (uint32_t at = 0; at < location->size; at++)
		bytes[at] =
			(uint8_t)(value >> 8 * (target->cpu->is_big_endian ? size - 1 - at % size
									   : at % size));
}

uint64_t item_float_bits(double value, uint32_t size)
{
	union {
		float single;
		uint32_t bits;
	} narrow = { (float)value };
	union {
		double whole;
		uint64_t bits;
	} wide = { value };

	return size == sizeof(narrow) ? narrow.bits : wide.bits;
}

static bool read_value(const struct item_scope *scope, const char *text,
		       const struct location *location, uint64_t *bits, struct error *err)
{
	uint32_t size = location_value_size(location), fitted;
	int64_t value;
	char *end;

	if (location->is_float) {
		*bits = item_float_bits(g_ascii_strtod(text, &end), size);
		return (end > text && !end[strspn(end, "fF ")]) ||
		       error_set(err, ERROR_INPUT,
				 "floating point takes a plain number, such as 1.5");
	}
	if (!expression_evaluate_layered(text, scope->symbols, &value, err) ||
	    (size <= sizeof(fitted) && !item_fit_value(location, value, &fitted, err)))
		return false;
	*bits = size <= sizeof(fitted) ? fitted : (uint64_t)value;
	return true;
}

GBytes *item_read_values(const struct item_scope *scope, const char *text,
			 struct location *location, struct error *err)
{
	g_auto(GStrv) values = g_strsplit(text, ",", -1);
	unsigned count = g_strv_length(values);
	g_autoptr(GByteArray) bytes = g_byte_array_new();

	if (!item_hold_values(scope, location, count, err))
		return NULL;

	struct location each = *location;

	each.size /= scope->wants_device ? 1 : count;
	g_byte_array_set_size(bytes, count * each.size);
	for (unsigned i = 0; i < count; i++) {
		uint64_t value;

		if (!read_value(scope, values[i], &each, &value, err))
			return NULL;
		item_put_value(scope->target, &each, bytes->data + i * each.size, value);
	}
	return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

bool item_read_axis(struct symbol_layers symbols, const char *text, struct sweep_axis *axis,
		    struct error *err)
{
	g_auto(GStrv) parts = item_split(text, ":");
	g_auto(GStrv) ends = item_split(parts[0], "..");
	int64_t first, last, step = 1;

	if (!ends[1])
		return error_set(err, ERROR_INPUT, "write the values as LO..HI or LO..HI:STEP");
	if (!expression_evaluate_layered(ends[0], symbols, &first, err) ||
	    !expression_evaluate_layered(ends[1], symbols, &last, err) ||
	    (parts[1] && !expression_evaluate_layered(parts[1], symbols, &step, err)))
		return false;
	if (first < INT32_MIN || last > UINT32_MAX || step > UINT32_MAX)
		return error_set(err, ERROR_INPUT, "its values do not fit in 32 bits");
	if (last < first || step < 1)
		return error_set(err, ERROR_INPUT,
				 "a sweep goes upward, from LO to HI in steps of 1 or more");
	axis->first = first;
	axis->step = step;
	axis->count = (last - first) / step + 1;
	return true;
}

/* Where there are fewer values than were asked for, it takes them all. */
static bool read_random(struct symbol_layers symbols, const char *count,
			const struct location *location, struct sweep_axis *axis, struct error *err)
{
	uint32_t seed = 0;

	if (!count || !*count)
		return error_set(err, ERROR_INPUT, "say how many values, as in random:100");
	if (!expression_evaluate_layered(count, symbols, &axis->count, err))
		return false;
	if (axis->count < 1)
		return error_set(err, ERROR_INPUT, "it needs at least one value");
	for (const char *at = axis->name; *at; at++)
		seed = digest_fold(seed, (uint8_t)g_ascii_tolower(*at));
	axis->random_bits = location_is_flag(location)
				    ? 1
				    : 8 * (location->size - 1) + g_bit_storage(location->mask);
	axis->first = seed;
	axis->step = RANDOM_STEP;
	axis->count = MIN(axis->count, INT64_C(1) << axis->random_bits);
	return true;
}

bool item_read_sweep(struct symbol_layers symbols, const char *text,
		     const struct location *location, struct sweep_axis *axis, struct error *err)
{
	g_auto(GStrv) parts = item_split(text, ":");
	uint32_t fitted;

	if (location->is_range)
		return error_set(err, ERROR_INPUT,
				 "only one register, flag or variable can be swept");
	if (location->is_float || location->size > sizeof(fitted))
		return error_set(err, ERROR_INPUT, "only an integer of up to 32 bits can be swept");
	if (g_ascii_strcasecmp(parts[0], "random") == 0)
		return read_random(symbols, parts[1], location, axis, err);
	if (!item_read_axis(symbols, text, axis, err))
		return false;

	int64_t last = axis->first + (axis->count - 1) * axis->step,
		twin = last - (INT64_C(1) << 32);

	/* The harness's counter would take that one for the last. */
	if (twin >= axis->first && (twin - axis->first) % axis->step == 0)
		return error_set(err, ERROR_INPUT,
				 "%" PRId64 " and %" PRId64
				 " are the same 32 bits; sweep a narrower range",
				 twin, last);
	return item_fit_value(location, axis->first, &fitted, err) &&
	       item_fit_value(location, last, &fitted, err);
}
