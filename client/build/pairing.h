/* SPDX-License-Identifier: MIT */
#pragma once

/* A variant and a case's setup, assembled and placed together, so that each can use the other's
 * names. */

#include "client/build/placement.h"
#include "client/build/sources.h"

struct pairing {
	const struct target *target;
	struct placement *variant;
	struct placement *setup;   /* May be NULL. */
	struct object *own_object; /* The one that was assembled for these addresses, if any. */
	uint32_t entry;
	struct symbol_layers symbols; /* The weaker are the sources', and last only as long. */
};

/* `offsets` are items like the variant's own, which they override. `setup` may be NULL. */
struct pairing *pairing_new(struct sources *sources, const char *setup, char *const *offsets,
			    struct image *image, struct error *err);
void pairing_free(struct pairing *pairing); /* Accepts NULL. */

/* Whether an address is in one of its sections, or within `margin` of one. */
bool pairing_is_near(const struct pairing *pairing, uint32_t address, uint32_t margin);

static inline bool pairing_holds(const struct pairing *pairing, uint32_t address)
{
	return pairing_is_near(pairing, address, 0);
}

/* The line that holds an address, or NULL. */
const struct source_line *pairing_find_line(const struct pairing *pairing, uint32_t address);

/* Its exits, symbols and line map, for the plan. */
json_t *pairing_describe(const struct pairing *pairing);
