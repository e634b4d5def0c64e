/* SPDX-License-Identifier: MIT */
#include "client/build/placement.h"

#include "client/build/space.h"
#include "lib/job/plan.h"

#define SHORT_BRANCH_SIZE 2

/* Below this, users keep scratch variables that they name by equates. */
#define FIRST_ZERO_PAGE_VARIABLE 0x10

struct placer {
	const struct placement_request *request;
	const struct target *target;
	struct image *image;
	struct placement *placement;
	int32_t *stub_offsets; /* From the start of the first section. */
	uint32_t front, back;  /* What the stubs add before and after it. */
};

GArray *placement_ram_space(const struct target *target)
{
	GArray *space = space_new();

	for (const struct area *area = target->machine->areas; area->last != UINT32_MAX; area++)
		if (area->kind == AREA_RAM)
			space_add(space, (struct range){ area->home, area->home + area->size - 1 });
	return space;
}

static uint32_t stub_size(const struct placer *placer)
{
	const struct target_cpu *cpu = placer->target->cpu;

	return (placer->request->is_setup ? 0 : cpu->end_mark_size) + cpu->word_size +
	       cpu->address_size;
}

static int by_urgency(const void *left, const void *right)
{
	const struct object_exit *a = *(void *const *)left, *b = *(void *const *)right;

	if (a->has_short_branch != b->has_short_branch)
		return a->has_short_branch ? -1 : 1;
	return (int)a->first_branch_offset - (int)b->first_branch_offset;
}

/* Stubs follow the code, but one goes before it if a short branch cannot reach that far. */
static void lay_out_stubs(struct placer *placer)
{
	const struct object *object = placer->request->object;
	uint32_t size = object->sections[0].size, stub = stub_size(placer);
	uint32_t end = size + size % placer->target->cpu->word_size;
	g_autoptr(GPtrArray) exits = g_ptr_array_new();

	placer->stub_offsets[EXIT_NUMBER_END] = (int32_t)end;
	end += stub;
	for (size_t i = 0; i < object->exit_count; i++)
		g_ptr_array_add(exits, &object->exits[i]);
	g_ptr_array_sort(exits, by_urgency);
	for (unsigned i = 0; i < exits->len; i++) {
		const struct object_exit *exit = exits->pdata[i];
		int32_t *offset = &placer->stub_offsets[EXIT_NUMBER_NAMED + (exit - object->exits)];

		if (exit->has_short_branch &&
		    end > exit->first_branch_offset + SHORT_BRANCH_SIZE + INT8_MAX) {
			placer->front += stub;
			*offset = -(int32_t)placer->front;
		} else {
			*offset = (int32_t)end;
			end += stub;
		}
	}
	for (size_t exit = EXIT_NUMBER_NAMED + object->exit_count;
	     exit < placer->placement->exit_names->len; exit++, end += stub)
		placer->stub_offsets[exit] = (int32_t)end;
	placer->back = end - size;
}

static const uint32_t *fixed_origin(const struct placer *placer, size_t index)
{
	const struct section *section = &placer->request->object->sections[index];

	if (index == 0 && placer->request->origin)
		return placer->request->origin;
	return section->has_origin ? &section->origin : NULL;
}

static bool place_fixed(struct placer *placer, size_t index, uint32_t origin, struct error *err)
{
	const struct target *target = placer->target;
	const struct section *section = &placer->request->object->sections[index];
	uint32_t front = index == 0 ? placer->front : 0;
	uint32_t size = front + section->size + (index == 0 ? placer->back : 0);
	uint32_t first = (origin - front) & target->cpu->address_mask, home;
	bool is_rom = machine_area(target->machine, first)->kind == AREA_ROM;

	placer->placement->addresses[index] = origin;
	if (index == 0 && origin % target->cpu->word_size != 0)
		return error_set(err, ERROR_INPUT, "code cannot start at the odd address $%X",
				 origin);
	if (target_find_ram(target, first, size, &home)
		    ? space_take(placer->request->ram_space, home, size)
		    : is_rom && section->kind == SECTION_CODE &&
			      space_take(placer->image->space, first, size))
		return true;
	if (is_rom && first <= target->harness.last &&
	    first + size > target->harness.first - PAGE_SIZE_BYTES)
		return error_set(err, ERROR_INPUT,
				 "$%X-$%X collides with the harness at $%X-$%X; change its origin",
				 first, first + size - 1, target->harness.first - PAGE_SIZE_BYTES,
				 target->harness.last);
	return error_set(
		err, ERROR_INPUT,
		"$%X-$%X (%s%s) is not free for it: it starts in the %s, and overlaps other "
		"code or runs past the end; change its origin",
		first, first + size - 1, section->name, index == 0 ? " and its exits" : "",
		is_rom && range_holds(target->firmware_front, first)
			? "harness's vectors and header"
			: machine_area(target->machine, first)->name);
}

static bool place_zero_page(struct placer *placer, size_t index, struct error *err)
{
	const struct section *section = &placer->request->object->sections[index];
	uint32_t *address = &placer->placement->addresses[index];
	struct space_request request = { section->size, MAX(section->alignment, 1), .phase = 0 };

	if (section->size <= PAGE_SIZE_BYTES - FIRST_ZERO_PAGE_VARIABLE)
		request.lowest = FIRST_ZERO_PAGE_VARIABLE;
	if (space_allocate(placer->request->ram_space, request, address) &&
	    *address + section->size <= PAGE_SIZE_BYTES)
		return true;
	return error_set(err, ERROR_INPUT, "zero page has no room for the %u bytes of %s",
			 section->size, section->name);
}

static enum code_place place_of(const struct placer *placer, const struct section *section)
{
	const struct placement_request *request = placer->request;
	bool is_code = section->kind == SECTION_CODE;

	if (!is_code && request->data_place != PLACE_USUAL &&
	    (request->data_place != PLACE_ROM || section->kind == SECTION_DATA))
		return request->data_place;
	if (request->place == PLACE_USUAL || (request->place == PLACE_ROM && !is_code))
		return is_code && !placer->target->runs_from_ram ? PLACE_ROM : PLACE_RAM;
	return request->place;
}

static bool place_floating(struct placer *placer, size_t index, struct error *err)
{
	const struct placement_request *request = placer->request;
	const struct target *target = placer->target;
	const struct section *section = &request->object->sections[index];
	uint32_t front = index == 0 ? placer->front : 0;
	uint32_t offset = request->offsets ? request->offsets[index] : 0;
	uint32_t alignment = MAX(section->alignment, PAGE_SIZE_BYTES);
	enum code_place place = place_of(placer, section);
	bool is_ram = place != PLACE_ROM;
	struct space_request wanted = {
		.size = front + section->size + (index == 0 ? placer->back : 0),
		.alignment = alignment,
		.phase = (offset - front) % alignment,
		/* A store to the first page of ROM is more likely meant for a mapper than for code.
		 */
		.lowest = place == PLACE_SLOW_RAM ? target->slow_ram_sections
			  : is_ram		  ? target->ram_sections
						  : target->rom.first + PAGE_SIZE_BYTES,
	};
	uint32_t first;

	if (place == PLACE_SLOW_RAM && !target->slow_ram_sections)
		return error_set(err, ERROR_INPUT, "the %s has no slow RAM to place it in",
				 target->machine->title);
	if (offset % MAX(section->alignment, target->cpu->word_size) != 0)
		return error_set(err, ERROR_INPUT,
				 "%s is aligned to %u bytes, so it cannot have the offset %u",
				 section->name, MAX(section->alignment, target->cpu->word_size),
				 offset);
	if (!space_allocate(is_ram ? request->ram_space : placer->image->space, wanted, &first) ||
	    (place == PLACE_RAM && target->slow_ram_sections && first >= target->slow_ram_sections))
		return error_set(
			err, ERROR_INPUT,
			"its %u bytes of %s are too large for the %s's %s; make it smaller%s",
			section->size, section->name, target->machine->title,
			is_ram ? "RAM" : "ROM", is_ram ? ", or give it a lower origin" : "");
	placer->placement->addresses[index] =
		(first + front) | (is_ram ? target->ram_high_bits : 0);
	return true;
}

static bool place_sections(struct placer *placer, struct error *err)
{
	const struct object *object = placer->request->object;

	for (size_t i = 0; i < object->section_count; i++) {
		const uint32_t *origin = fixed_origin(placer, i);

		if (origin && !place_fixed(placer, i, *origin, err))
			return false;
	}
	for (size_t i = 0; i < object->section_count; i++) {
		bool is_zero_page = object->sections[i].kind == SECTION_ZERO_PAGE;

		if (!fixed_origin(placer, i) &&
		    !(is_zero_page ? place_zero_page : place_floating)(placer, i, err))
			return false;
	}
	return true;
}

static void write_stub(const struct placer *placer, size_t exit, uint8_t *bytes)
{
	const struct target *target = placer->target;
	const struct target_cpu *cpu = target->cpu;

	if (!placer->request->is_setup) {
		/* The stub for a return is in the harness, and opens with the same mark. */
		memcpy(bytes, target_firmware_at(target, target_header(target, HEADER_RETURNED)),
		       cpu->end_mark_size);
		bytes += cpu->end_mark_size;
	}
	target_put(target, bytes, cpu->word_size, cpu->jump_opcode);
	target_put(target, bytes + cpu->word_size, cpu->address_size,
		   target_header(target, HEADER_EXITS) +
			   (uint32_t)exit * target_header(target, HEADER_EXIT_SIZE));
}

static void store(struct placer *placer, uint32_t address, const void *bytes, size_t size)
{
	uint32_t home;

	address &= placer->target->cpu->address_mask;
	if (target_find_ram(placer->target, address, (uint32_t)size, &home))
		script_add_bytes(placer->placement->loads, home, bytes, (uint32_t)size);
	else
		image_write(placer->image, address, bytes, size);
}

static void store_sections(struct placer *placer)
{
	struct placement *placement = placer->placement;
	const GPtrArray *contents = placement->program->contents;
	uint32_t block_size = placer->front + placement->object->sections[0].size + placer->back;
	g_autofree uint8_t *block = g_malloc0(block_size);
	size_t size;
	const void *bytes = g_bytes_get_data(contents->pdata[0], &size);

	if (size > 0)
		memcpy(block + placer->front, bytes, size);
	for (size_t exit = EXIT_NUMBER_END; exit < placement->exit_names->len; exit++)
		write_stub(placer, exit, block + placer->front + placer->stub_offsets[exit]);
	placement->block.first =
		(placement->addresses[0] - placer->front) & placer->target->cpu->address_mask;
	placement->block.last = placement->block.first + block_size - 1;
	store(placer, placement->block.first, block, block_size);

	for (size_t i = 1; i < contents->len; i++) {
		bytes = g_bytes_get_data(contents->pdata[i], &size);
		store(placer, placement->addresses[i], bytes, size);
	}
}

static bool place(struct placer *placer, struct error *err)
{
	struct placement *placement = placer->placement;
	uint32_t most = target_header(placer->target, HEADER_EXIT_COUNT);

	if (placement->exit_names->len > most)
		return error_set(err, ERROR_INPUT, "it has %u exits, and the limit is %u",
				 placement->exit_names->len - EXIT_NUMBER_NAMED,
				 most - EXIT_NUMBER_NAMED);
	lay_out_stubs(placer);
	if (!place_sections(placer, err))
		return false;
	for (size_t exit = EXIT_NUMBER_END; exit < placement->exit_names->len; exit++)
		placement->stubs[exit] =
			placement->addresses[0] + (uint32_t)placer->stub_offsets[exit];
	placement->program = object_link(placement->object, placement->addresses,
					 placement->stubs + EXIT_NUMBER_NAMED, err);
	if (!placement->program)
		return false;
	for (size_t exit = placer->request->falls_to ? EXIT_NUMBER_END : EXIT_NUMBER_NAMED;
	     exit < placement->exit_names->len; exit++)
		if (!g_hash_table_contains(placement->program->symbols,
					   placement->exit_names->pdata[exit]))
			symbols_set(placement->program->symbols, placement->exit_names->pdata[exit],
				    placement->stubs[exit]);
	store_sections(placer);
	return true;
}

static GPtrArray *name_exits(const struct placement_request *request)
{
	GPtrArray *names = g_ptr_array_new();

	g_ptr_array_add(names, (char *)EXIT_RETURN);
	g_ptr_array_add(names, (char *)(request->falls_to ? request->falls_to : EXIT_END));
	for (size_t i = 0; i < request->object->exit_count; i++)
		g_ptr_array_add(names, request->object->exits[i].name);
	for (char *const *name = request->declared_exits; name && *name; name++)
		if (!g_ptr_array_find_with_equal_func(names, *name, g_str_equal, NULL))
			g_ptr_array_add(names, *name);
	return names;
}

struct placement *placement_new(const struct placement_request *request, struct image *image,
				struct error *err)
{
	struct placement *placement = g_new0(struct placement, 1);

	placement->object = request->object;
	placement->exit_names = name_exits(request);
	placement->addresses = g_new0(uint32_t, request->object->section_count);
	placement->stubs = g_new0(uint32_t, placement->exit_names->len);
	placement->loads = script_new();

	g_autofree int32_t *stub_offsets = g_new0(int32_t, placement->exit_names->len);
	struct placer placer = { request, image->target, image, placement, stub_offsets, 0, 0 };

	if (place(&placer, err))
		return placement;
	placement_free(placement);
	return NULL;
}

void placement_free(struct placement *placement)
{
	if (!placement)
		return;
	program_free(placement->program);
	g_free(placement->addresses);
	g_free(placement->stubs);
	g_ptr_array_unref(placement->exit_names);
	g_array_unref(placement->loads);
	g_free(placement);
}
