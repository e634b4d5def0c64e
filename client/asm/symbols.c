/* SPDX-License-Identifier: MIT */
#include "client/asm/symbols.h"

GHashTable *symbols_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void symbols_set(GHashTable *symbols, const char *name, int64_t value)
{
	g_hash_table_replace(symbols, g_strdup(name), g_memdup2(&value, sizeof(value)));
}

const char *symbols_match(GHashTable *table, const char *name)
{
	GHashTableIter iterator;
	const char *match = NULL;
	void *key;

	if (!table)
		return NULL;
	if (g_hash_table_lookup_extended(table, name, &key, NULL))
		return key;
	g_hash_table_iter_init(&iterator, table);
	while (g_hash_table_iter_next(&iterator, &key, NULL)) {
		if (g_ascii_strcasecmp(key, name) != 0)
			continue;
		if (match)
			return NULL;
		match = key;
	}
	return match;
}
