/* SPDX-License-Identifier: MIT */
#pragma once

#include "client/asm/object.h"

/*
 * In any table keyed by names: the key that equals `name`, or else the only one that differs from
 * it in letter case alone. NULL if there is none, or several.
 */
const char *symbols_match(GHashTable *table, const char *name);
