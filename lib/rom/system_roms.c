/* SPDX-License-Identifier: MIT */
#include "lib/rom/system_roms.h"

#include <glib/gstdio.h>

#include "lib/base/file.h"

#define LARGEST_ROM_MIB 2

/* $BUSRIG_ROMS, or else busrig/roms in the XDG data folder. The caller frees it. */
static char *system_roms_folder(void)
{
	const char *named = g_getenv("BUSRIG_ROMS");

	return named && *named ? g_strdup(named)
			       : g_build_filename(g_get_user_data_dir(), "busrig", "roms", NULL);
}

static void list_files(const char *folder, bool descends, GPtrArray *paths)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
	const char *name;

	while (listing && (name = g_dir_read_name(listing))) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		GStatBuf status;

		if (g_stat(path, &status) != 0)
			continue;
		if (S_ISDIR(status.st_mode) && descends)
			list_files(path, false, paths);
		else if (S_ISREG(status.st_mode) && status.st_size <= LARGEST_ROM_MIB << 20)
			g_ptr_array_add(paths, g_steal_pointer(&path));
	}
}

static unsigned rank_of(const struct system_rom *rom, GBytes *file)
{
	return file ? rom->rank(g_bytes_get_data(file, NULL), g_bytes_get_size(file)) : 0;
}

/* A tie goes by content, so that neither names nor the folder's order decide it. */
static bool is_better(const struct system_rom *rom, GBytes *file, GBytes *best)
{
	unsigned rank = rank_of(rom, file), best_rank = rank_of(rom, best);

	return rank > best_rank || (best && rank == best_rank && g_bytes_compare(file, best) > 0);
}

static void consider(const char *path, const struct system_rom *wanted, size_t count,
		     GBytes **found)
{
	struct error ignored; /* The folder may hold anything. */
	size_t size;
	char *bytes = file_read(path, LARGEST_ROM_MIB, &size, &ignored);
	g_autoptr(GBytes) file = bytes ? g_bytes_new_take(bytes, size) : NULL;

	for (size_t i = 0; file && i < count; i++) {
		if (is_better(&wanted[i], file, found[i])) {
			g_bytes_unref(found[i]);
			found[i] = g_bytes_ref(file);
		}
	}
}

bool system_roms_find(const struct system_rom *wanted, size_t count, const char *purpose,
		      GBytes **found, struct error *err)
{
	g_autofree char *folder = system_roms_folder();
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) missing = g_string_new(NULL);

	for (size_t i = 0; i < count; i++)
		found[i] = NULL;
	list_files(folder, true, paths);
	for (unsigned i = 0; i < paths->len; i++)
		consider(paths->pdata[i], wanted, count, found);

	for (size_t i = 0; i < count; i++)
		if (!found[i])
			g_string_append_printf(missing, "%s%s", missing->len ? ", " : "",
					       wanted[i].title);
	if (!missing->len)
		return true;
	for (size_t i = 0; i < count; i++)
		g_clear_pointer(&found[i], g_bytes_unref);
	return error_set(err, ERROR_INPUT,
			 "%s needs ROMs that busrig may not ship, and these were not found: %s; "
			 "put your own copies, under any names, in %s, or set BUSRIG_ROMS to their "
			 "folder",
			 purpose, missing->str, folder);
}
