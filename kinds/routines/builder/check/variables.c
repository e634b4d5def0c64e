/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/check/variables.h"

/* Labelled data that is longer than this, and not all zeros, is a table of constants. */
#define LONGEST_NUMBER 4

uint32_t usual_address(const struct target *target, uint32_t address)
{
	uint32_t home;

	address &= target->cpu->address_mask;
	return target_find_ram(target, address, 1, &home) ? home : address;
}

/* Small constants look like addresses in zero page, but only labels move with it. */
static struct program *link_with_zero_page_moved(struct arena *arena,
						 const struct placement *placement)
{
	const struct object *object = placement->object;
	uint32_t *addresses =
		arena_copy(arena, placement->addresses, object->section_count * sizeof(uint32_t));
	bool has_any = false;
	struct error ignored;

	for (size_t i = 0; i < object->section_count; i++)
		if (object->sections[i].kind == SECTION_ZERO_PAGE && object->sections[i].size &&
		    !object->sections[i].has_origin && addresses[i] > 0) {
			addresses[i]--;
			has_any = true;
		}
	if (!has_any)
		return NULL;
	return ARENA_ADOPT(
		arena,
		object_link(object, addresses, placement->stubs + EXIT_NUMBER_NAMED, &ignored),
		program_free);
}

static int by_address(const void *one, const void *other)
{
	const struct variable *a = one, *b = other;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	if (a->is_code != b->is_code)
		return a->is_code ? 1 : -1;
	if (!a->shared_size != !b->shared_size)
		return a->shared_size ? 1 : -1;
	return g_strcmp0(a->name, b->name);
}

/* Where each piece of a section starts. Of several at one address, the last is the best. */
static void find_starts(GArray *starts, const struct placement *placement, size_t index,
			const struct program *moved, struct symbol_layers others)
{
	const struct section *section = &placement->object->sections[index];
	const GArray *lines = placement->program->lines;
	uint32_t first = placement->addresses[index];
	bool is_code = false;
	GHashTableIter symbols;
	void *name, *value;

	g_array_append_val(starts, ((struct variable){ .address = 0 }));
	g_hash_table_iter_init(&symbols, placement->program->symbols);
	while (g_hash_table_iter_next(&symbols, &name, &value)) {
		const int64_t *then = moved ? g_hash_table_lookup(moved->symbols, name) : NULL;
		uint32_t offset = (uint32_t) * (const int64_t *)value - first;

		if (offset < section->size && !(then && section->kind == SECTION_ZERO_PAGE &&
						*then == *(const int64_t *)value))
			g_array_append_val(starts,
					   ((struct variable){ name, offset,
							       .shared_size = !!symbol_layers_find(
								       others, name) }));
	}
	FOR_EACH_IN_ARRAY (const struct source_line, line, lines) {
		if (line->address - first >= section->size || !line->size)
			continue;
		if (line->is_instruction || is_code)
			g_array_append_val(starts,
					   ((struct variable){ .address = line->address - first,
							       .is_code = line->is_instruction }));
		is_code = line->is_instruction;
	}
	g_array_sort(starts, by_address);
}

static void add_placement(struct arena *arena, struct variable_list *list,
			  const struct target *target, const struct placement *placement,
			  struct symbol_layers others)
{
	const struct program *moved = link_with_zero_page_moved(arena, placement);

	for (size_t i = 0; i < placement->object->section_count; i++) {
		g_autoptr(GArray) starts = g_array_new(false, false, sizeof(struct variable));
		size_t filled;
		const uint8_t *bytes =
			g_bytes_get_data(placement->program->contents->pdata[i], &filled);
		uint32_t first = usual_address(target, placement->addresses[i]);

		find_starts(starts, placement, i, moved, others);
		for (unsigned n = 0; n < starts->len; n++) {
			const struct variable *start = &g_array_index(starts, struct variable, n);
			uint32_t end = n + 1 < starts->len ? start[1].address
							   : placement->object->sections[i].size;

			if (end > start->address)
				LIST_ADD(arena, *list,
					 (struct variable){
						 .name = start->name,
						 .address = first + start->address,
						 .size = end - start->address,
						 .is_code = start->is_code,
						 .is_with_code =
							 placement->object->sections[i].kind ==
							 SECTION_CODE,
						 .contents = end <= filled ? bytes + start->address
									   : NULL,
					 });
		}
	}
}

const struct variable *variables_find(struct variable_list list, uint32_t address)
{
	size_t low = 0, high = list.count;

	/* Most of what code uses lies below it. */
	if (high && address < list.items->address)
		return NULL;
	while (low < high) {
		size_t middle = (low + high) / 2;
		const struct variable *variable = &list.items[middle];

		if (address < variable->address)
			high = middle;
		else if (address - variable->address >= variable->size)
			low = middle + 1;
		else
			return variable;
	}
	return NULL;
}

static bool stands_in(const struct variable *variable)
{
	uint32_t zeros = 0;

	while (variable->contents && zeros < variable->size && !variable->contents[zeros])
		zeros++;
	return !variable->contents || zeros == variable->size || variable->size <= LONGEST_NUMBER;
}

static bool start_alike(const struct variable *one, const struct variable *other, uint32_t size)
{
	for (uint32_t i = 0; i < size; i++)
		if ((one->contents ? one->contents[i] : 0) !=
		    (other->contents ? other->contents[i] : 0))
			return false;
	return true;
}

/* The other may have the name as a label, or as an equate for an address in RAM. */
static void match(struct variable *variable, const struct linked_variant *other,
		  struct variable_list others)
{
	const int64_t *value =
		variable->name ? symbol_layers_find(other->symbols, variable->name) : NULL;
	uint32_t address = value ? usual_address(other->target, (uint32_t)*value) : 0, home;
	const struct variable *twin = variables_find(others, address);

	if (!value)
		return;
	variable->other_address = address;
	if (twin && twin->name && g_ascii_strcasecmp(twin->name, variable->name) == 0) {
		variable->shared_size = MIN(variable->size, twin->size);
		/* Assembly may keep a variable among its code, but C does not. */
		variable->is_input =
			!(other->call && (variable->is_with_code || twin->is_with_code)) &&
			stands_in(variable) && stands_in(twin) &&
			start_alike(variable, twin, variable->shared_size) &&
			target_find_ram(other->target, address, 1, &home) &&
			target_find_ram(other->target, variable->address, 1, &home);
	} else if (!twin && !variable->contents &&
		   target_find_ram(other->target, address, variable->size, &home)) {
		variable->shared_size = variable->size;
	}
}

void variables_match(struct arena *arena, const struct linked_variant *const linked[2],
		     struct variable_list lists[2])
{
	for (unsigned side = 0; side < 2; side++) {
		const struct linked_variant *own = linked[side];

		lists[side] = (struct variable_list){ 0 };
		add_placement(arena, &lists[side], own->target, own->variant,
			      linked[!side]->symbols);
		if (own->first_setup)
			add_placement(arena, &lists[side], own->target, own->first_setup,
				      linked[!side]->symbols);
		if (own->setup)
			add_placement(arena, &lists[side], own->target, own->setup,
				      linked[!side]->symbols);
		if (lists[side].count)
			qsort(lists[side].items, lists[side].count, sizeof(struct variable),
			      by_address);
	}
	for (unsigned side = 0; side < 2; side++)
		FOR_EACH (variable, lists[side])
			match(variable, linked[!side], lists[!side]);
}
