/* SPDX-License-Identifier: MIT */
#pragma once

/* A ROM while it is being filled with code, data and scripts. */

#include "kinds/routines/builder/ram.h"
#include "kinds/routines/builder/sweep/sweep_loop.h"

struct game;

struct image {
	struct arena *arena; /* Owns it, and all that is placed in it. */
	const struct target *target;
	GByteArray *rom; /* From target->rom.first. */
	GArray *space;
	uint32_t lowest;		  /* Of what may lie anywhere in that. */
	struct game *game;		  /* NULL unless it is built round one. */
	const uint8_t *const *game_pages; /* Those of its ROM, as they were then. */
	GHashTable *stored;		  /* From GBytes to their address. */
	GArray *scripts;
	uint32_t shared_by_loops;    /* Its address, once a loop has been placed. */
	uint8_t ram_uses[RAM_PAGES]; /* How its variants use each page. */
};

struct image *image_new(struct arena *arena, const struct target *target);

/* The place must have been taken from `image->space`. */
void image_write(struct image *image, uint32_t address, const void *bytes, size_t size);

bool image_holds(const struct image *image, uint32_t address, const void *bytes, size_t size);

/* How the best page for the workspace is used, by the image's variants and by `ram`. */
unsigned image_workspace_use(const struct image *image, const struct ram *ram);

/* Chains a script after the last, with the RAM that it uses. Returns false if the ROM is full. */
bool image_add_script(struct image *image, const GArray *script, const struct ram *ram,
		      uint32_t *address);

/* Speeds up the last script, if the ROM has room when all else is in it. Takes NULL. */
void image_offer_loop(struct image *image, const struct sweep_loop *loop);

/* The address of the data of an op that has been added. */
uint32_t image_find_data(const struct image *image, const void *bytes, size_t size);

/* Adds the ROM file to the plan, and `description` once it is completed. */
void image_finish(struct image *image, struct plan *plan, struct plan_image description);
