/* SPDX-License-Identifier: MIT */
#include "lib/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

static bool read_stream(FILE *file, const char *path, unsigned limit_mib, GString *bytes,
			struct error *err)
{
	size_t limit = (size_t)limit_mib << 20, count;
	struct stat status;
	/* A pipe or a device has no size, so it shows itself too large only by being read. */
	bool fits = fstat(fileno(file), &status) != 0 || status.st_size <= (off_t)limit;
	char block[BUFSIZ];

	while (fits && !feof(file) && !ferror(file)) {
		count = fread(block, 1, sizeof(block), file);
		fits = count <= limit - bytes->len;
		if (fits)
			g_string_append_len(bytes, block, (gssize)count);
	}
	if (ferror(file))
		return error_set(err, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
	return fits || error_set(err, ERROR_INPUT, "%s is larger than the limit of %u MiB", path,
				 limit_mib);
}

char *file_read(const char *path, unsigned limit_mib, size_t *size, struct error *err)
{
	FILE *file = fopen(path, "rbe");

	if (!file) {
		error_set(err, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
		return NULL;
	}

	GString *bytes = g_string_new(NULL);
	bool is_read = read_stream(file, path, limit_mib, bytes, err);

	fclose(file);
	if (size)
		*size = bytes->len;
	return g_string_free(bytes, !is_read);
}
