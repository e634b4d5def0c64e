/* SPDX-License-Identifier: MIT */
#pragma once

#include "client/asm/object.h"

/*
 * In any table keyed by names: the key that equals `name`, or else the only one that differs from
 * it in letter case alone. NULL if there is none, or several.
 */
const char *symbols_match(GHashTable *table, const char *name);

/* What a source is given for names that its text does not define. */

/* Whether it has one with just this spelling, which then is not another case of the text's own. */
bool source_has_name(const struct source *source, const char *name);
/* The spelling with which its list of exits has the name, or NULL. */
const char *source_find_exit(const struct source *source, const char *name);
/* NULL if there is none. `is_target` says that the code would jump there. */
const int64_t *source_find_value(const struct source *source, const char *name, bool is_target);
