/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/image.h"

#include "kinds/routines/builder/space.h"
#include "lib/base/hash.h"

/* The decoder calibrates itself on the marks of these. */
#define PREAMBLE_BYTES 72

struct placed_script {
	GArray *ops; /* The last jumps to the next script. */
	uint32_t address;
	const struct sweep_loop *loop;
};

enum {
	OPENING,
	CLOSING,
	FIRST_SEGMENT
};

static uint8_t *bytes_at(struct image *image, uint32_t address, size_t size)
{
	const struct target *target = image->target;
	size_t offset = address - target->rom.first;

	while (image->rom->len < offset + size) {
		unsigned old_size = image->rom->len;

		g_byte_array_set_size(image->rom, old_size + target->rom_step);
		memcpy(image->rom->data + old_size, target->cpu->filler, 2);
		for (unsigned filled = 2; filled < target->rom_step; filled *= 2)
			memcpy(image->rom->data + old_size + filled, image->rom->data + old_size,
			       filled);
	}
	return image->rom->data + offset;
}

void image_write(struct image *image, uint32_t address, const void *bytes, size_t size)
{
	if (size > 0)
		memcpy(bytes_at(image, address, size), bytes, size);
}

bool image_holds(const struct image *image, uint32_t address, const void *bytes, size_t size)
{
	size_t offset = address - image->target->rom.first;

	return offset + size <= image->rom->len &&
	       memcmp(image->rom->data + offset, bytes, size) == 0;
}

/* Aligned for the 68000's long copies. */
static bool allocate(struct image *image, size_t size, uint32_t *address)
{
	struct space_request request = { .size = (uint32_t)size,
					 .alignment = image->target->cpu->address_size,
					 .lowest = image->lowest };

	return space_allocate(image->space, request, address);
}

static bool store_data(struct image *image, struct op *op)
{
	size_t size;
	const void *bytes = g_bytes_get_data(op->data, &size);
	uint32_t *address = g_hash_table_lookup(image->stored, op->data);

	if (!address) {
		address = arena_alloc(image->arena, sizeof(*address));
		if (!allocate(image, size, address))
			return false;
		image_write(image, *address, bytes, size);
		g_hash_table_insert(image->stored, op->data, address);
	}
	op->b += *address;
	return true;
}

static bool place_script(struct image *image, const GArray *script)
{
	GArray *ops = script_new(image->arena);
	struct placed_script placed = { .ops = ops };

	script_add_script(ops, script);
	script_add(ops, (struct op){ .kind = OP_JUMP });
	for (unsigned i = 0; i < ops->len; i++) {
		struct op *op = &g_array_index(ops, struct op, i);

		if (op->data && !store_data(image, op))
			return false;
	}
	if (!allocate(image, script_size(ops, ops->len, image->target), &placed.address))
		return false;
	g_array_append_val(image->scripts, placed);
	return true;
}

static void place_opening_and_closing(struct image *image)
{
	const struct target *target = image->target;
	struct op calibrate = { .kind = OP_TIME, .a = target_header(target, HEADER_CALIBRATION) };
	struct op seal = { .kind = OP_PASS };
	GArray *opening = script_new(image->arena);
	GArray *calibration = script_new(image->arena);
	GArray *closing = script_new(image->arena);
	uint8_t registers[PAGE_SIZE_BYTES] = { 0 };

	target->cpu->default_registers(target, registers);
	script_add_bytes(calibration, IN_WORKSPACE, registers, target->cpu->registers_size);
	script_add(calibration, calibrate);
	script_add(calibration, seal);

	script_add(opening,
		   (struct op){ .kind = OP_SEND, .count = PREAMBLE_BYTES, .a = calibrate.a });
	script_add(opening, seal);
	script_add(opening, (struct op){ .kind = OP_SEND,
					 .count = HEADER_FIELDS_OFFSET,
					 .a = target->header_address });
	script_add_script(opening, calibration);

	place_script(image, opening);

	script_add(closing, (struct op){ .kind = OP_CASE, .count = 1 });
	script_add_script(closing, calibration);
	place_script(image, closing);
}

static void write_harness(struct image *image, uint32_t workspace)
{
	const struct target *target = image->target;
	uint32_t pages = (workspace - target->linked_workspace) / PAGE_SIZE_BYTES;
	uint32_t first = MAX(target->harness.first, target->firmware_address);
	uint8_t *bytes = bytes_at(image, target->firmware_address, 0);

	for (size_t i = first - target->firmware_address;
	     i <= target->harness.last - target->firmware_address; i++)
		if (target->firmware[i] != target->moved_firmware[i])
			bytes[i] = (uint8_t)(target->firmware[i] + pages);
}

struct image *image_new(struct arena *arena, const struct target *target)
{
	struct image *image = arena_alloc(arena, sizeof(*image));
	uint32_t first_free = MAX(target->rom.first, target->firmware_front.last + 1);

	image->arena = arena;
	image->target = target;
	image->rom = ARENA_ADOPT(arena, g_byte_array_new(), g_byte_array_unref);
	image->space = space_new(arena);
	image->stored = ARENA_ADOPT(arena, g_hash_table_new(g_bytes_hash, g_bytes_equal),
				    g_hash_table_unref);
	image->scripts = ARENA_ADOPT(arena, g_array_new(false, false, sizeof(struct placed_script)),
				     g_array_unref);
	if (!target->rom_step)
		return image;

	image_write(image, target->firmware_address, target->firmware,
		    (size_t)(target->firmware_end - target->firmware));

	/* The harness's own scripts go just below it, and leave the usual origins to the user. */
	space_add(image->space,
		  (struct range){ target->harness.first - 0x100, target->harness.first - 1 });
	place_opening_and_closing(image);
	g_array_set_size(image->space, 0);
	space_add(image->space, (struct range){ first_free, target->harness.first - 0x101 });
	if (target->harness.last < target->rom.last)
		space_add(image->space,
			  (struct range){ target->harness.last + 1,
					  target->rom.last - target->firmware_back_size });

	return image;
}

/* It stays within 64 KiB, so that moving it changes one byte of each address in the harness. */
static unsigned choose_workspace(const struct image *image, const struct ram *ram,
				 uint32_t *workspace)
{
	const struct target *target = image->target;
	unsigned best = UINT_MAX;

	*workspace = target->workspace;
	if (machine_area(target->machine, target->workspace)->kind == AREA_RESERVED)
		return 0;
	for (uint32_t i = 0; i < 0x100 && best > 0; i++) {
		uint32_t address = (target->workspace & ~0xffffU) |
				   ((target->workspace + i * PAGE_SIZE_BYTES) & 0xffff);
		uint32_t page = address / PAGE_SIZE_BYTES, home;
		unsigned use = image->ram_uses[page] |
			       (ram && ram->table[page] ? ram->table[page]->use : 0);
		bool is_stack = page == (target->stack - 1) / PAGE_SIZE_BYTES;

		if (use < best && page != 0 && !is_stack &&
		    target_find_ram(target, address, PAGE_SIZE_BYTES, &home) && home == address) {
			best = use;
			*workspace = address;
		}
	}
	return best;
}

unsigned image_workspace_use(const struct image *image, const struct ram *ram)
{
	uint32_t workspace;

	return choose_workspace(image, ram, &workspace);
}

bool image_add_script(struct image *image, const GArray *script, const struct ram *ram,
		      uint32_t *address)
{
	if (!place_script(image, script))
		return false;
	*address = g_array_index(image->scripts, struct placed_script, image->scripts->len - 1)
			   .address;
	for (unsigned i = 0; i < ram->pages->len; i++) {
		const struct ram_page *page = ram->pages->pdata[i];

		image->ram_uses[page->address / PAGE_SIZE_BYTES] |= page->use;
	}
	return true;
}

void image_offer_loop(struct image *image, const struct sweep_loop *loop)
{
	g_array_index(image->scripts, struct placed_script, image->scripts->len - 1).loop = loop;
}

uint32_t image_find_data(const struct image *image, const void *bytes, size_t size)
{
	g_autoptr(GBytes) data = g_bytes_new_static(bytes, size);

	return *(const uint32_t *)g_hash_table_lookup(image->stored, data);
}

/*
 * Loops come last and go to the top, so that they move no code and lie far from users' tables. They
 * never make the ROM larger.
 */
static bool allocate_top(struct image *image, const GByteArray *bytes, uint32_t *address)
{
	const struct target *target = image->target;

	return space_allocate_highest(image->space, bytes->len, target->cpu->address_size,
				      target->rom.first + image->rom->len - 1, address);
}

/* The harness jumps aside for loops only in a ROM that has one, so that others keep their timing.
 */
static void write_detours(struct image *image)
{
	const struct target *target = image->target;
	unsigned word = target->cpu->word_size, size = target->cpu->address_size;

	for (uint32_t at = target_header(target, HEADER_DETOURS);; at += 2 * size) {
		const uint8_t *detour = bytes_at(image, at, 2 * size);
		uint32_t from = target_get(target, detour, size);

		if (!from)
			return;
		target_put(target, bytes_at(image, from, word), word, target->cpu->jump_opcode);
		image_write(image, from + word, detour + size, size);
	}
}

static bool prepare_for_loops(struct image *image)
{
	if (image->shared_by_loops)
		return true;

	g_autoptr(GByteArray) shared = sweep_loop_shared(image->target);
	uint32_t address;

	if (shared->len == 0)
		return true;
	if (!allocate_top(image, shared, &address))
		return false;
	image_write(image, address, shared->data, shared->len);
	write_detours(image);
	image->shared_by_loops = address;
	return true;
}

static void place_loop(struct image *image, const struct placed_script *script, uint32_t workspace)
{
	const struct target *target = image->target;
	struct sweep_loop_places places = {
		.workspace = workspace,
		.next_op = script->address + script_size(script->ops, script->ops->len - 1, target),
	};
	size_t axis = script->loop->axis_count;

	FOR_EACH_IN_ARRAY (struct op, op, script->ops)
		if (op->kind == OP_STEP)
			places.tables[--axis] = op->b;

	g_autoptr(GByteArray) draft = sweep_loop_compile(script->loop, target, &places);

	if (!draft || !prepare_for_loops(image) || !allocate_top(image, draft, &places.code))
		return;
	places.shared = image->shared_by_loops;

	g_autoptr(GByteArray) code = sweep_loop_compile(script->loop, target, &places);

	image_write(image, places.code, code->data, code->len);
	FOR_EACH_IN_ARRAY (struct op, op, script->ops)
		if (op->kind == OP_CASE)
			op->b = sweep_loop_entry(target, &places);
}

static void write_scripts(struct image *image, uint32_t workspace)
{
	const struct target *target = image->target;
	const struct placed_script *scripts = (const void *)image->scripts->data;
	unsigned size = target->cpu->address_size;

	target_put(target, bytes_at(image, target->header_address + HEADER_FIELDS_OFFSET, size),
		   size, scripts[OPENING].address);
	for (unsigned i = 0; i < image->scripts->len; i++) {
		GArray *ops = scripts[i].ops;
		struct op *jump = &g_array_index(ops, struct op, ops->len - 1);
		unsigned next = i == OPENING ? FIRST_SEGMENT : i + 1;

		if (i == CLOSING)
			jump->a = scripts[i].address + script_size(ops, ops->len - 1, target);
		else
			jump->a = scripts[next < image->scripts->len ? next : CLOSING].address;
		if (scripts[i].loop)
			place_loop(image, &scripts[i], workspace);
		script_encode(
			ops, target, scripts[i].address, workspace,
			bytes_at(image, scripts[i].address, script_size(ops, ops->len, target)));
	}
}

void image_finish(struct image *image, struct plan *plan, struct plan_image description)
{
	const struct target *target = image->target;
	uint32_t workspace;

	choose_workspace(image, NULL, &workspace);
	write_harness(image, workspace);
	write_scripts(image, workspace);

	/* The scripts are in the ROM, so its hash stands for the plan too. */
	struct hash hash = hash_bytes(image->rom->data, image->rom->len);
	uint8_t identity[PLAN_IDENTITY_BYTES];

	for (size_t i = 0; i < sizeof(identity); i++)
		identity[i] = (uint8_t)(g_ascii_xdigit_value(hash.hex[2 * i]) << 4 |
					g_ascii_xdigit_value(hash.hex[2 * i + 1]));
	image_write(image, target->header_address + HEADER_IDENTITY_OFFSET, identity,
		    sizeof(identity));

	uint32_t rom_offset = target->finish ? target->finish(image->rom) : 0;
	uint32_t header_offset = target->header_address - target->rom.first + rom_offset;

	description.rom_map =
		(struct plan_rom_map){ target->rom.last - target->rom.first, rom_offset };
	description.identity =
		(struct byte_range){ arena_copy(plan->arena, identity, sizeof(identity)),
				     sizeof(identity) };
	description.first_case_offset = header_offset + HEADER_FIRST_CASE_OFFSET;
	description.calibration =
		arena_copy(plan->arena, &target->calibration, sizeof(target->calibration));
	plan_add_image(plan, g_bytes_new(image->rom->data, image->rom->len), description);
}
