/* SPDX-License-Identifier: MIT */
#include "client/build/cache.h"

#include <sys/stat.h>
#include <unistd.h>

#include "client/asm/inputs.h"
#include "client/build/checkout.h"
#include "lib/capture/packing.h"

#define MAX_ENTRIES 1024
#define MAX_BYTES (128 << 20)

/* A file is the inputs, the JSON and the ROMs, packed with a checksum. */
#define ENTRY_TYPE "(" INPUTS_TYPE "ayaay)"

static char *path_of(const char *name)
{
	return g_build_filename(g_get_user_cache_dir(), "busrig", "plans", name, NULL);
}

static GVariant *read_entry(const struct hash *key)
{
	g_autofree char *path = path_of(key->hex);
	g_autofree char *bytes = NULL;
	size_t size;

	if (!g_file_get_contents(path, &bytes, &size, NULL))
		return NULL;

	g_autoptr(GBytes) plain = block_unpack(bytes, size, &(struct error){ 0 });

	return plain ? g_variant_ref_sink(
			       g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY_TYPE), plain, false))
		     : NULL;
}

json_t *cache_find(const struct hash *key, GPtrArray *roms)
{
	g_autoptr(GVariant) entry = read_entry(key);
	g_autoptr(GVariant) inputs = NULL;
	g_autoptr(GVariant) images = NULL;
	const char *text;

	if (!entry)
		return NULL;
	g_variant_get(entry, "(@" INPUTS_TYPE "^&ay@aay)", &inputs, &text, &images);
	if (!inputs_are_unchanged(inputs))
		return NULL;
	for (size_t i = 0; i < g_variant_n_children(images); i++) {
		g_autoptr(GVariant) image = g_variant_get_child_value(images, i);

		g_ptr_array_add(roms, g_variant_get_data_as_bytes(image));
	}
	return json_loads(text, 0, NULL);
}

struct stored {
	char *path;
	time_t written;
	off_t size;
};

static int newest_first(const void *one, const void *other)
{
	time_t ours = ((const struct stored *)one)->written;
	time_t theirs = ((const struct stored *)other)->written;

	return (ours < theirs) - (ours > theirs);
}

static void make_room(const char *folder, off_t total)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
	g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct stored));

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		struct stored file = { .path = path_of(name) };
		struct stat status = { 0 };

		stat(file.path, &status);
		file.written = status.st_mtime;
		file.size = status.st_size;
		g_array_append_val(files, file);
	}
	g_array_sort(files, newest_first);
	for (unsigned i = 0; i < files->len; i++) {
		struct stored *file = &g_array_index(files, struct stored, i);

		total += file->size;
		if (i + 1 >= MAX_ENTRIES || total > MAX_BYTES)
			unlink(file->path);
		g_free(file->path);
	}
}

static GVariant *entry_new(GVariant *inputs, const struct plan *plan)
{
	json_auto_t *json = json_copy(plan->json);
	GVariantBuilder images;

	checkout_forget(json);

	g_autofree char *text = json_dumps(json, JSON_COMPACT);

	g_variant_builder_init(&images, G_VARIANT_TYPE_BYTESTRING_ARRAY);
	for (unsigned i = 0; i < plan->roms->len; i++)
		g_variant_builder_add_value(&images,
					    g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING,
								     plan->roms->pdata[i], true));
	return g_variant_ref_sink(
		g_variant_new("(@" INPUTS_TYPE "^ayaay)", inputs, text ? text : "", &images));
}

void cache_add(const struct hash *key, GVariant *inputs, const struct plan *plan)
{
	g_autofree char *folder = path_of(NULL);
	g_autofree char *path = path_of(key->hex);

	if (g_mkdir_with_parents(folder, 0700) != 0)
		return;

	g_autoptr(GVariant) entry = entry_new(inputs, plan);
	g_autoptr(GBytes) packed = block_pack(g_variant_get_data(entry), g_variant_get_size(entry));
	size_t size;
	const char *bytes = g_bytes_get_data(packed, &size);

	unlink(path);
	make_room(folder, (off_t)size);
	/* The checksum finds a file that is half written, so it needs no flush or rename. */
	g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}
