/* SPDX-License-Identifier: MIT */
#pragma once

/* The free parts of an address space: a GArray of struct range, in order. */

#include "client/builder/target.h"

GArray *space_new(struct arena *arena);
/* Ranges are added in rising order. */
void space_add(GArray *space, struct range range);

/* Takes exactly these bytes. Returns false, and changes nothing, unless all of them are free. */
bool space_take(GArray *space, uint32_t address, uint32_t size);

struct space_request {
	uint32_t size;
	uint32_t alignment, phase; /* The address leaves `phase` when divided by `alignment`. */
	uint32_t lowest;
};

/* Takes the lowest place that fits. */
bool space_allocate(GArray *space, struct space_request request, uint32_t *address);
bool space_allocate_highest(GArray *space, uint32_t size, uint32_t alignment, uint32_t last,
			    uint32_t *address);
/* The size of the largest free part. */
uint32_t space_largest(const GArray *space);

/* Makes a range taken, or free as one piece, whatever its bytes were. */
void space_remove(GArray *space, struct range range);
void space_give(GArray *space, struct range range);
