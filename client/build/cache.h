/* SPDX-License-Identifier: MIT */
#pragma once

/* Files of earlier builds, of bounded total size. Any failure here only costs a new build. */

#include <glib.h>

#include "client/build/cache_key.h"

/* Returns NULL if the entry is missing or damaged. */
GBytes *cache_find(const struct hash *key);

/* Makes the folder if need be. */
bool cache_is_usable(void);
void cache_add(const struct hash *key, const void *bytes, size_t size);
