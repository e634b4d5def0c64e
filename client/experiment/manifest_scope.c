/* SPDX-License-Identifier: MIT */
#include "client/experiment/manifest_scope.h"

#include "client/experiment/setting.h"

cfg_t *scope_giver(const struct scope *scope, const char *key)
{
	return conf_has(scope->section, key) ? scope->section : scope->root;
}

const char *scope_text(const struct scope *scope, const char *key)
{
	const char *value = cfg_getstr(scope_giver(scope, key), key);

	return value && *value ? value : NULL;
}

bool scope_blame(const struct scope *scope, const char *key, struct error *err)
{
	return error_prefix(err, "%s: %s", conf_where(scope_giver(scope, key), key), key);
}

char **scope_list(const struct scope *scope, const char *key)
{
	g_autoptr(GStrvBuilder) items = g_strv_builder_new();

	for (unsigned i = 0; i < cfg_size(scope->root, key); i++)
		g_strv_builder_add(items, cfg_getnstr(scope->root, key, i));
	for (unsigned i = 0; scope->section != scope->root && i < cfg_size(scope->section, key);
	     i++)
		g_strv_builder_add(items, cfg_getnstr(scope->section, key, i));
	return g_strv_builder_end(items);
}

char **scope_items(const struct scope *scope, const char *key)
{
	g_auto(GStrv) written = scope_list(scope, key);

	return setting_split_items(written);
}

char **scope_paths(const struct scope *scope, const char *key)
{
	char **items = scope_list(scope, key);

	for (char **item = items; *item; item++) {
		g_autofree char *written = *item;

		*item = setting_path(scope->folder, written);
	}
	return items;
}

bool scope_is_given_in(cfg_t *root, const char *kind, const char *key)
{
	for (unsigned i = 0; i < cfg_size(root, kind); i++) {
		if (conf_has(cfg_getnsec(root, kind, i), key))
			return true;
	}
	return false;
}

struct scope scope_enter(const struct scope *top, const char *kind, unsigned index)
{
	struct scope scope = *top;

	if (cfg_size(top->root, kind))
		scope.section = cfg_getnsec(top->root, kind, index);
	return scope;
}
