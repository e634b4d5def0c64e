/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/check/places.h"

#define PLACES_A_BATCH 64
#define LOWEST_AREA 0x400 /* Above zero page, the 6502's stack and the 68000's vectors. */

static void give_address(struct places *places, struct place *place, unsigned side,
			 uint32_t address)
{
	struct place ***page = &places->pages[side][address / PAGE_SIZE_BYTES];

	if (!*page)
		*page = arena_alloc(places->arena, PAGE_SIZE_BYTES * sizeof(struct place *));
	(*page)[address % PAGE_SIZE_BYTES] = place;
	place->sides[side].address = address;
}

static struct place *add_place(struct places *places, unsigned side, uint32_t address,
			       uint32_t other_address)
{
	if (places->spare == places->spare_end) {
		places->spare = arena_alloc(places->arena, PLACES_A_BATCH * sizeof(struct place));
		places->spare_end = places->spare + PLACES_A_BATCH;
	}

	struct place *place = places->spare++;

	place->number = -1;
	place->sides[!side].address = NO_ADDRESS;
	give_address(places, place, side, address);
	if (other_address != NO_ADDRESS && !places_find(places, !side, other_address))
		give_address(places, place, !side, other_address);
	return place;
}

struct place *places_at(struct places *places, unsigned side, uint32_t address)
{
	struct place *place = places_find(places, side, address);

	if (place)
		return place;

	const struct variable *variable = variables_find(places->variables[side], address);

	if (!variable)
		return add_place(places, side, address,
				 variables_find(places->variables[!side], address) ? NO_ADDRESS
										   : address);

	uint32_t offset = address - variable->address;
	bool is_shared = offset < variable->shared_size;

	place = add_place(places, side, address,
			  is_shared ? variable->other_address + offset : NO_ADDRESS);
	place->variable = variable;
	place->name = variable->name;
	place->offset = offset;
	place->is_constant = !is_shared || (variable->contents && !variable->is_input);
	return place;
}

struct place *places_after(struct places *places, const struct place *place, uint32_t offset)
{
	return places_at(places, place_owner(place),
			 (place_address(place) + offset) & places->target->cpu->address_mask);
}

static bool was_touched(const struct places *survey, unsigned side, uint32_t address)
{
	const struct place *place = places_find(survey, side, address);

	return place && place->sides[side].is_touched && !place->name;
}

/* Any constant may look like an address, so each variant must have used its own value as one. */
static bool find_moved_equate(const struct places *survey, const char *name, const int64_t *value,
			      uint32_t addresses[2])
{
	const int64_t *other = symbol_layers_find(survey->linked[1]->symbols, name);

	if (!other || *other == *value)
		return false;
	addresses[0] = usual_address(survey->target, (uint32_t)*value);
	addresses[1] = usual_address(survey->target, (uint32_t)*other);
	for (unsigned side = 0; side < 2; side++)
		if (!was_touched(survey, side, addresses[side]) ||
		    variables_find(survey->variables[side], addresses[side]))
			return false;
	return addresses[0] != addresses[1];
}

static gboolean may_have_moved(void *name, void *value, void *context)
{
	const struct places *places = context;
	const int64_t *own = value, *other = symbol_layers_find(places->linked[1]->symbols, name);

	return other && *other != *own &&
	       !linked_variant_is_near(places->linked[0], (uint32_t)*own, 1);
}

bool places_may_have_moved_equates(const struct places *places)
{
	return g_hash_table_find(places->linked[0]->symbols.own, may_have_moved, (void *)places);
}

static gboolean is_at(G_GNUC_UNUSED void *name, void *value, void *address)
{
	return (*(const int64_t *)value & 0xffffff) == *(const uint32_t *)address;
}

/* An equate has no size. It is taken to reach as far as both use it, up to the next name. */
static void add_equate(struct places *places, const struct places *survey, const char *name,
		       const uint32_t addresses[2])
{
	for (uint32_t offset = 0;; offset++) {
		for (unsigned side = 0; side < 2; side++) {
			uint32_t address = addresses[side] + offset;

			if (address > places->target->cpu->address_mask ||
			    !was_touched(survey, side, address) ||
			    places_find(places, side, address) ||
			    (offset &&
			     g_hash_table_find(places->linked[side]->symbols.own, is_at, &address)))
				return;
		}

		struct place *place =
			add_place(places, 0, addresses[0] + offset, addresses[1] + offset);

		place->name = name;
		place->offset = offset;
	}
}

static void add_equates(struct places *places, const struct places *survey)
{
	GHashTableIter symbols;
	void *name, *value;
	uint32_t addresses[2];

	g_hash_table_iter_init(&symbols, survey->linked[0]->symbols.own);
	while (g_hash_table_iter_next(&symbols, &name, &value))
		if (find_moved_equate(survey, name, value, addresses))
			add_equate(places, survey, name, addresses);
}

struct places *places_new(struct arena *arena, const struct linked_variant *const linked[2],
			  const struct places *survey)
{
	struct places *places = arena_alloc(arena, sizeof(*places));
	const struct target *target = linked[0]->target;
	size_t pages = target->cpu->address_mask / PAGE_SIZE_BYTES + 1;

	places->arena = arena;
	places->target = target;
	places->uses = target->cpu == &target_m68k ? &m68k_uses : &m6502_uses;
	places->last_area = target->cpu->address_mask + 1;
	for (int number = 0; number < MOST_REGISTERS; number++)
		places->registers[number] =
			(struct place){ .number = number, .width = places->uses->register_size };
	variables_match(arena, linked, places->variables);
	for (unsigned side = 0; side < 2; side++) {
		places->linked[side] = linked[side];
		places->pages[side] = arena_take(arena, g_malloc0(pages * sizeof(struct place **)));
	}
	/* What the other has as an equate would not be found from its side. */
	for (unsigned side = 0; side < 2; side++)
		FOR_EACH (variable, places->variables[side])
			if (!variables_find(places->variables[!side], variable->other_address))
				for (uint32_t i = 0; i < variable->shared_size; i++)
					places_at(places, side, variable->address + i);
	if (survey)
		add_equates(places, survey);
	return places;
}

static bool is_unused(const struct places *places, uint32_t first, uint32_t size)
{
	for (unsigned side = 0; side < 2; side++)
		for (uint32_t at = first - PAGE_SIZE_BYTES; at < first + size;
		     at += PAGE_SIZE_BYTES)
			if (places->pages[side][at / PAGE_SIZE_BYTES] ||
			    linked_variant_is_near(places->linked[side], at, PAGE_SIZE_BYTES))
				return false;
	return true;
}

/* From the top of RAM down, and round again with less care once all is taken. */
static uint32_t take_area(struct places *places, unsigned width)
{
	const struct target *target = places->target;
	uint32_t stride = target->scratch_stride ? target->scratch_stride : LOWEST_AREA;
	uint32_t mask = target->cpu->address_mask, area = places->last_area, home;

	for (uint32_t tries = 0; tries < 2 * (mask / stride); tries++) {
		area = (area - stride) & mask;
		if (area >= LOWEST_AREA && target_find_ram(target, area, stride / 2, &home) &&
		    home == area && (width != 2 || ((uint32_t)(int16_t)area & mask) == area) &&
		    (tries > mask / stride || is_unused(places, area, stride / 2)))
			break;
	}
	places->last_area = area;
	return area | target->ram_high_bits;
}

void places_set_role(struct places *places, struct place *input, enum input_role role,
		     unsigned wide_period)
{
	unsigned bytes = input->number < 0 ? input->width : 1;

	/* Only a 68000 has inputs of several bytes, so the last is the lowest. */
	for (unsigned i = 0; i < bytes; i++) {
		struct place *place = i ? places_after(places, input, i) : input;

		place->role = role == INPUT_SMALL && i + 1 < bytes ? INPUT_ZERO : role;
		place->wide_period = wide_period;
	}
}

void places_make_pointer(struct places *places, struct place *input)
{
	places_set_role(places, input, INPUT_POINTER, 0);
	if (input->number >= (int)places->uses->first_pointer)
		return;

	uint32_t area = take_area(places, input->width);

	/* Of a 6502's pointer, only the page is held. */
	input->pointer = places->uses->register_size == 1 ? area / PAGE_SIZE_BYTES : area;
	for (unsigned i = 0; input->number < 0 && input->width > 1 && i < input->width; i++)
		places_after(places, input, i)->pointer = area >> 8 * (input->width - 1 - i) & 0xff;
}
