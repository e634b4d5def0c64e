/* SPDX-License-Identifier: MIT */
#pragma once

#include "lib/rom/rom.h"

/* The ROM files of one machine. */
struct rom_forms {
	/* Fills in a zeroed `rom`. */
	bool (*read)(struct rom *rom, const uint8_t *file, size_t size, struct error *err);
	bool (*has_header)(const uint8_t *file, size_t size); /* NULL if they have none. */
	void (*mend_checksum)(struct rom *rom);		      /* NULL if nothing checks one. */
};

extern const struct rom_forms EACH_MACHINE(rom_forms);
