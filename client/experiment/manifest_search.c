/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <fts.h>
#include <string.h>

#include "client/experiment/manifest.h"

/* A folder's own manifest comes before those of its subfolders. */
static int compare_entries(const FTSENT **one, const FTSENT **other)
{
	int order = ((*one)->fts_info == FTS_D) - ((*other)->fts_info == FTS_D);

	return order ? order : strcmp((*one)->fts_name, (*other)->fts_name);
}

static bool visit(FTS *tree, FTSENT *entry, GPtrArray *paths, struct error *err)
{
	bool is_given = entry->fts_level == FTS_ROOTLEVEL;

	if (entry->fts_info == FTS_D && !is_given && entry->fts_name[0] == '.')
		fts_set(tree, entry, FTS_SKIP);
	if (entry->fts_info == FTS_DNR || (entry->fts_info == FTS_NS && is_given))
		return error_set(err, ERROR_INPUT,
				 "%s: %s; give a folder that has an " MANIFEST_NAME,
				 entry->fts_path, g_strerror(entry->fts_errno));
	if (entry->fts_info != FTS_F ||
	    (!is_given && g_ascii_strcasecmp(entry->fts_name, MANIFEST_NAME) != 0))
		return true;
	if (!g_regex_match_simple("\\.conf$", entry->fts_path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
		return error_set(
			err, ERROR_INPUT,
			"%s is neither a folder nor a manifest; to time a source file, use "
			"'busrig time -m MACHINE %s'",
			entry->fts_path, entry->fts_path);
	g_ptr_array_add(paths, g_strdup(entry->fts_path));
	return true;
}

bool manifest_find_all(char *path, GPtrArray *paths, struct error *err)
{
	FTS *tree = fts_open((char *[]){ path, NULL }, FTS_LOGICAL, compare_entries);
	guint count_before = paths->len;
	bool is_ok = true;

	if (!tree)
		return error_set(err, ERROR_INPUT, "'%s': %s", path, g_strerror(errno));
	for (FTSENT *entry = fts_read(tree); entry && is_ok; entry = fts_read(tree))
		is_ok = visit(tree, entry, paths, err);
	fts_close(tree);
	if (is_ok && paths->len == count_before)
		return error_set(err, ERROR_INPUT,
				 "there is no " MANIFEST_NAME " in or under %s; write one, or time "
				 "bare source files with 'busrig time'",
				 path);
	return is_ok;
}

GPtrArray *manifest_read_all(char *const *paths, struct error *err)
{
	g_autoptr(GPtrArray) experiments =
		g_ptr_array_new_with_free_func((GDestroyNotify)experiment_free);
	g_autoptr(GPtrArray) manifests = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; paths[i]; i++) {
		if (!manifest_find_all(paths[i], manifests, err))
			return NULL;
	}
	for (size_t i = 0; i < manifests->len; i++) {
		struct experiment *experiment = manifest_read(manifests->pdata[i], err);

		if (!experiment)
			return NULL;
		g_ptr_array_add(experiments, experiment);
	}
	return g_steal_pointer(&experiments);
}
