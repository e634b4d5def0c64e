/* SPDX-License-Identifier: MIT */
#include "tests/devices/sd_card.h"

static void free_contents(void *contents)
{
	if (contents)
		g_byte_array_unref(contents);
}

void sd_card_init(struct sd_card *card, struct lab *lab)
{
	card->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_contents);
	lab_own(lab, card->entries);
	g_hash_table_insert(card->entries, g_strdup("/"), NULL);
}

static char *fold(const char *path)
{
	g_autofree char *lower = g_ascii_strdown(path, -1);

	return g_canonicalize_filename(lower, "/");
}

enum fat_result sd_card_find(struct sd_card *card, const char *path, GByteArray **contents)
{
	g_autofree char *name = fold(path);
	g_autofree char *parent = g_path_get_dirname(name);
	void *found = NULL;

	*contents = NULL;
	if (strpbrk(path, "\"*:<>?|"))
		return FAT_INVALID_NAME;
	if (!g_hash_table_lookup_extended(card->entries, parent, NULL, &found) || found)
		return FAT_NO_PATH;
	if (!g_hash_table_lookup_extended(card->entries, name, NULL, &found))
		return FAT_NO_FILE;
	*contents = found;
	return FAT_OK;
}

enum fat_result sd_card_make_folder(struct sd_card *card, const char *path)
{
	GByteArray *contents;
	enum fat_result result = sd_card_find(card, path, &contents);

	if (result != FAT_NO_FILE)
		return result == FAT_OK ? FAT_EXISTS : result;
	g_hash_table_insert(card->entries, fold(path), NULL);
	return FAT_OK;
}

enum fat_result sd_card_delete(struct sd_card *card, const char *path)
{
	g_autofree char *name = fold(path);
	GByteArray *contents;
	enum fat_result result = sd_card_find(card, path, &contents);

	if (result != FAT_OK)
		return result;
	if (!contents || contents == card->file)
		return FAT_DENIED;
	g_hash_table_remove(card->entries, name);
	return FAT_OK;
}

enum fat_result sd_card_open(struct sd_card *card, const char *path, unsigned mode)
{
	enum fat_result result = sd_card_find(card, path, &card->file);

	if (result == FAT_NO_FILE &&
	    mode & (FAT_CREATE_NEW | FAT_CREATE_ALWAYS | FAT_OPEN_ALWAYS)) {
		card->file = g_byte_array_sized_new(1);
		g_hash_table_insert(card->entries, fold(path), card->file);
	} else if (result != FAT_OK) {
		return result;
	} else if (!card->file) {
		return FAT_DENIED;
	} else if (mode & FAT_CREATE_NEW) {
		card->file = NULL;
		return FAT_EXISTS;
	}
	if (mode & FAT_CREATE_ALWAYS)
		g_byte_array_set_size(card->file, 0);
	card->mode = mode;
	card->position = 0;
	return FAT_OK;
}

enum fat_result sd_card_close(struct sd_card *card)
{
	return g_steal_pointer(&card->file) ? FAT_OK : FAT_NOT_OPEN;
}

enum fat_result sd_card_allows(const struct sd_card *card, enum fat_mode access)
{
	if (!card->file)
		return FAT_NOT_OPEN;
	return card->mode & access ? FAT_OK : FAT_DENIED;
}

void sd_card_write(struct sd_card *card, const uint8_t *data, size_t size)
{
	g_byte_array_set_size(card->file, (unsigned)MAX(card->file->len, card->position + size));
	memcpy(card->file->data + card->position, data, size);
	card->position += size;
}
