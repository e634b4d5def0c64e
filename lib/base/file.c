/* SPDX-License-Identifier: MIT */
#include "lib/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static char *read_stream(FILE *file, const char *path, unsigned limit_mib, size_t *size,
			 struct error *err)
{
	size_t limit = (size_t)limit_mib << 20;
	struct stat status;

	/* A pipe or a device has no size, so it shows itself too large only by being read. */
	*size = fstat(fileno(file), &status) == 0 ? (size_t)status.st_size : 0;
	if (*size <= limit) {
		size_t room = (*size && S_ISREG(status.st_mode) ? *size : limit) + 1;
		g_autofree char *bytes = g_malloc(room + 1);

		*size = fread(bytes, 1, room, file);
		if (ferror(file)) {
			error_set(err, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
			return NULL;
		}
		bytes[*size] = '\0';
		if (*size <= limit)
			return g_realloc(g_steal_pointer(&bytes), *size + 1);
	}
	error_set(err, ERROR_INPUT, "%s is larger than the limit of %u MiB", path, limit_mib);
	return NULL;
}

char *file_read(const char *path, unsigned limit_mib, size_t *size, struct error *err)
{
	FILE *file = fopen(path, "rbe");
	size_t unwanted;

	if (!file) {
		error_set(err, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
		return NULL;
	}

	char *bytes = read_stream(file, path, limit_mib, size ? size : &unwanted, err);

	fclose(file);
	return bytes;
}

char *file_match_case(const char *path)
{
	if (g_file_test(path, G_FILE_TEST_EXISTS))
		return g_strdup(path);
	if (strlen(path) >= PATH_MAX)
		return NULL;

	g_autofree char *name = g_path_get_basename(path), *parent = g_path_get_dirname(path);
	g_autofree char *folder = strcmp(parent, path) ? file_match_case(parent) : NULL;
	g_autoptr(GDir) entries = folder ? g_dir_open(folder, 0, NULL) : NULL;
	g_autofree char *match = NULL;
	unsigned count = 0;

	for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
		if (g_ascii_strcasecmp(entry, name) != 0)
			continue;
		g_free(match);
		match = g_build_filename(strchr(path, '/') ? folder : "", entry, NULL);
		if (strcmp(entry, name) == 0)
			return g_steal_pointer(&match);
		count++;
	}
	return count == 1 ? g_steal_pointer(&match) : NULL;
}
