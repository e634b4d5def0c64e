/* SPDX-License-Identifier: MIT */
#pragma once

/* A ROM while it is being filled with code, data and scripts. */

#include <jansson.h>

#include "client/build/script.h"

#define RAM_SPAN 0x10000
#define RAM_PAGES (RAM_SPAN / PAGE_SIZE_BYTES)

/* In rising order of how badly the harness's workspace would be in the way. */
enum ram_use {
	RAM_UNUSED,
	RAM_READ,
	RAM_WRITTEN,
};

struct image {
	const struct target *target;
	GByteArray *rom; /* From target->rom.first. */
	GArray *space;
	GHashTable *stored; /* From GBytes to their address. */
	GArray *scripts;
	uint8_t ram_use[RAM_PAGES];
};

struct image *image_new(const struct target *target);
void image_free(struct image *image); /* Accepts NULL. */

/* The place must have been taken from `image->space`. */
void image_write(struct image *image, uint32_t address, const void *bytes, size_t size);

/* How badly the best page for the workspace is used, once `ram_use` is added to the image's. */
enum ram_use image_workspace_use(const struct image *image, const uint8_t *ram_use);

/* Chains a script after the last. Returns false if the ROM is full. */
bool image_add_script(struct image *image, const GArray *script, const uint8_t *ram_use);

/* Returns the ROM file, and adds what the daemon must know of it to `description`. */
GBytes *image_finish(struct image *image, json_t *description);
