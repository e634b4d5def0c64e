/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/space.h"

GArray *space_new(struct arena *arena)
{
	return ARENA_ADOPT(arena, g_array_new(false, false, sizeof(struct range)), g_array_unref);
}

void space_add(GArray *space, struct range range)
{
	g_array_append_val(space, range);
}

bool space_take(GArray *space, uint32_t address, uint32_t size)
{
	for (unsigned i = 0; i < space->len && size > 0; i++) {
		struct range free = g_array_index(space, struct range, i);

		if (!range_holds(free, address) || size - 1 > free.last - address)
			continue;

		struct range before = { free.first, address - 1 };
		struct range after = { address + size, free.last };

		g_array_remove_index(space, i);
		if (after.first <= after.last)
			g_array_insert_val(space, i, after);
		if (address > free.first)
			g_array_insert_val(space, i, before);
		return true;
	}
	return size == 0;
}

bool space_allocate(GArray *space, struct space_request request, uint32_t *address)
{
	for (unsigned i = 0; i < space->len; i++) {
		struct range free = g_array_index(space, struct range, i);
		uint64_t first = MAX(free.first, request.lowest);

		first += (request.alignment + request.phase - first % request.alignment) %
			 request.alignment;
		if (first + MAX(request.size, 1) - 1 <= free.last) {
			*address = (uint32_t)first;
			return space_take(space, *address, request.size);
		}
	}
	return false;
}

bool space_allocate_highest(GArray *space, uint32_t size, uint32_t alignment, uint32_t last,
			    uint32_t *address)
{
	for (unsigned i = space->len; i-- > 0;) {
		uint32_t end = MIN(g_array_index(space, struct range, i).last, last) + 1;

		*address = (end - size) / alignment * alignment;
		if (space_take(space, *address, size))
			return true;
	}
	return false;
}

uint32_t space_largest(const GArray *space)
{
	uint32_t largest = 0;

	for (unsigned i = 0; i < space->len; i++) {
		struct range range = g_array_index(space, struct range, i);

		largest = MAX(largest, range.last - range.first + 1);
	}
	return largest;
}

void space_remove(GArray *space, struct range range)
{
	for (unsigned i = space->len; i-- > 0;) {
		struct range free = g_array_index(space, struct range, i);
		uint32_t first = MAX(free.first, range.first);

		if (ranges_overlap(free, range))
			space_take(space, first, MIN(free.last, range.last) - first + 1);
	}
}

void space_give(GArray *space, struct range range)
{
	unsigned index = 0;

	space_remove(space, range);
	while (index < space->len && g_array_index(space, struct range, index).first < range.first)
		index++;
	g_array_insert_val(space, index, range);
}
