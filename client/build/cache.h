/* SPDX-License-Identifier: MIT */
#pragma once

/* Plans that were built before. Any failure here only means that a plan is built again. */

#include "client/build/cache_key.h"
#include "lib/job/plan.h"

/* Returns NULL unless every input is as it was. Adds the ROMs to `roms`. The JSON has no commit. */
json_t *cache_find(const struct hash *key, GPtrArray *roms);
void cache_add(const struct hash *key, GVariant *inputs, const struct plan *plan);
