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

const char *source_find_exit(const struct source *source, const char *name)
{
	for (char *const *exit = source->exits; exit && *exit; exit++) {
		if (g_ascii_strcasecmp(*exit, name) == 0)
			return *exit;
	}
	return NULL;
}

bool source_has_name(const struct source *source, const char *name)
{
	return (source->symbols && g_hash_table_contains(source->symbols, name)) ||
	       (source->outside_symbols && g_hash_table_contains(source->outside_symbols, name)) ||
	       (source->exits && g_strv_contains((const char *const *)source->exits, name));
}

static const int64_t *find_value(GHashTable *symbols, const char *name)
{
	const char *match = symbols_match(symbols, name);

	return match ? g_hash_table_lookup(symbols, match) : NULL;
}

const int64_t *source_find_value(const struct source *source, const char *name, bool is_target)
{
	if (source_find_exit(source, name))
		return NULL;

	const int64_t *value = find_value(source->symbols, name);

	return value || is_target ? value : find_value(source->outside_symbols, name);
}
