/* SPDX-License-Identifier: MIT */
#pragma once

/* What devices answer on a virtual bench: for each byte's address, its values in turn. */

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Takes a reference to [[address, [value, ...]], ...]. Anything else in it is never matched. */
struct scripted_reads *scripted_reads_new(json_t *json);
void scripted_reads_free(struct scripted_reads *reads); /* Accepts NULL. */

void scripted_reads_rewind(struct scripted_reads *reads);
/* The last value repeats. Returns false, and leaves `*value` alone, if the address has none. */
bool scripted_reads_next(struct scripted_reads *reads, uint32_t address, uint8_t *value);
