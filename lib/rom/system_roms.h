/* SPDX-License-Identifier: MIT */
#pragma once

/* The machines' own ROMs, which the user supplies. They are known by content, and not by name. */

#include <stdint.h>

#include "lib/base/error.h"

struct system_rom {
	const char *title; /* For the message, such as "a Kickstart (1.3 is best)". */
	/* Zero if the file is not this ROM. Of several files, the one that ranks highest is used.
	 */
	unsigned (*rank)(const uint8_t *bytes, size_t size);
};

/*
 * Looks in that folder and in those just below it, and gives the caller one ROM in `found` for
 * each that is wanted. If any is missing it gives none, and an ERROR_INPUT names all that are.
 * `purpose` starts that sentence: "booting a disc".
 */
bool system_roms_find(const struct system_rom *wanted, size_t count, const char *purpose,
		      GBytes **found, struct error *err);
