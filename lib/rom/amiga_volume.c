/* SPDX-License-Identifier: MIT */
#include "lib/rom/amiga_volume.h"

#include <string.h>

#include "lib/base/embed.h"

#define BLOCK_LONGS (AMIGA_BLOCK_SIZE / 4)
#define BOOT_BLOCKS 2
#define BITMAP_BITS ((BLOCK_LONGS - 1) * 32)
#define TABLE_SIZE 72
#define DATA_BYTES 488

/* The longs of a block. Those of a data block have other meanings, but the same places. */
enum field {
	FIELD_TYPE = 0,
	FIELD_KEY = 1,
	FIELD_SEQUENCE = 2,
	FIELD_SIZE = 3,
	FIELD_NEXT_DATA = 4,
	FIELD_CHECKSUM = 5,
	FIELD_TABLE = 6,
	FIELD_BITMAP_IS_VALID = 78,
	FIELD_BITMAPS = 79,
	FIELD_FILE_SIZE = 81,
	FIELD_NAME = 108,
	FIELD_NEXT_IN_CHAIN = 124,
	FIELD_PARENT = 125,
	FIELD_NEXT_TABLE = 126,
	FIELD_SUBTYPE = 127,
};

enum {
	TYPE_HEADER = 2,
	TYPE_DATA = 8,
	TYPE_TABLE = 16,
	SUBTYPE_ROOT = 1,
	SUBTYPE_FOLDER = 2,
	SUBTYPE_FILE = -3,
};

EMBED(boot_block, "firmware/boot_block.bin");

/* Blocks are used from the root, which is in the middle, to the end, and then from the start. */
struct amiga_volume {
	uint32_t (*blocks)[BLOCK_LONGS];
	uint32_t block_count, root, bitmap_count, used;
};

static uint32_t get(const struct amiga_volume *volume, uint32_t block, unsigned field)
{
	return GUINT32_FROM_BE(volume->blocks[block][field]);
}

static void put(struct amiga_volume *volume, uint32_t block, unsigned field, uint32_t value)
{
	volume->blocks[block][field] = GUINT32_TO_BE(value);
}

static uint32_t nth_block(const struct amiga_volume *volume, uint32_t number)
{
	return BOOT_BLOCKS +
	       (volume->root - BOOT_BLOCKS + number) % (volume->block_count - BOOT_BLOCKS);
}

static uint32_t take_block(struct amiga_volume *volume, uint32_t type, uint32_t key)
{
	uint32_t block = nth_block(volume, volume->used++);

	put(volume, block, FIELD_TYPE, type);
	put(volume, block, FIELD_KEY, key ? key : block);
	return block;
}

/* A byte of length, and then the letters. */
static char *name_field(const struct amiga_volume *volume, uint32_t block)
{
	return (char *)&volume->blocks[block][FIELD_NAME];
}

static void name_block(struct amiga_volume *volume, uint32_t block, const char *name,
		       int32_t subtype)
{
	put(volume, block, FIELD_SUBTYPE, (uint32_t)subtype);
	*name_field(volume, block) = (char)strlen(name);
	g_strlcpy(name_field(volume, block) + 1, name, AMIGA_NAME_MOST_BYTES + 1);
}

static unsigned table_place(const char *name)
{
	uint32_t hash = (uint32_t)strlen(name);

	for (; *name; name++)
		hash = (hash * 13 + (uint8_t)g_ascii_toupper(*name)) & 0x7ff;
	return FIELD_TABLE + hash % TABLE_SIZE;
}

static uint32_t find_entry(const struct amiga_volume *volume, uint32_t folder, const char *name)
{
	uint32_t block = get(volume, folder, table_place(name));

	while (block && g_ascii_strcasecmp(name_field(volume, block) + 1, name) != 0)
		block = get(volume, block, FIELD_NEXT_IN_CHAIN);
	return block;
}

static uint32_t add_entry(struct amiga_volume *volume, uint32_t folder, const char *name,
			  int32_t subtype)
{
	uint32_t block = take_block(volume, TYPE_HEADER, 0);

	name_block(volume, block, name, subtype);
	put(volume, block, FIELD_PARENT, folder);
	put(volume, block, FIELD_NEXT_IN_CHAIN, get(volume, folder, table_place(name)));
	put(volume, folder, table_place(name), block);
	return block;
}

static uint32_t add_table(struct amiga_volume *volume, uint32_t header, uint32_t full_table)
{
	uint32_t table = take_block(volume, TYPE_TABLE, 0);

	put(volume, table, FIELD_PARENT, header);
	put(volume, table, FIELD_SUBTYPE, (uint32_t)SUBTYPE_FILE);
	put(volume, full_table, FIELD_NEXT_TABLE, table);
	return table;
}

static void add_contents(struct amiga_volume *volume, uint32_t header, const uint8_t *bytes,
			 size_t size)
{
	uint32_t table = header, previous = header;

	put(volume, header, FIELD_FILE_SIZE, (uint32_t)size);
	for (size_t at = 0; at < size; at += DATA_BYTES) {
		uint32_t number = (uint32_t)(at / DATA_BYTES);

		if (number > 0 && number % TABLE_SIZE == 0)
			table = add_table(volume, header, table);

		uint32_t block = take_block(volume, TYPE_DATA, header);
		uint32_t part = (uint32_t)MIN(size - at, DATA_BYTES);

		put(volume, previous, FIELD_NEXT_DATA, block);
		put(volume, block, FIELD_SEQUENCE, number + 1);
		put(volume, block, FIELD_SIZE, part);
		memcpy(&volume->blocks[block][FIELD_TABLE], bytes + at, part);
		put(volume, table, FIELD_TABLE + TABLE_SIZE - 1 - number % TABLE_SIZE, block);
		put(volume, table, FIELD_SEQUENCE, number % TABLE_SIZE + 1);
		previous = block;
	}
}

/* In Latin-1. NULL if the path is not valid. */
static GStrv split_path(const char *path)
{
	g_autofree char *latin = g_convert(path, -1, "ISO-8859-1", "UTF-8", NULL, NULL, NULL);
	g_auto(GStrv) names = latin && *latin ? g_strsplit(latin, "/", -1) : NULL;

	for (char **name = names; name && *name; name++)
		if (!**name || strlen(*name) > AMIGA_NAME_MOST_BYTES || strchr(*name, ':'))
			return NULL;
	return g_steal_pointer(&names);
}

bool amiga_path_is_valid(const char *path)
{
	g_auto(GStrv) names = split_path(path);

	return names != NULL;
}

/* The most blocks that a file and the folders in its path can take. */
static uint64_t amiga_volume_blocks_for(const char *path, size_t size)
{
	uint64_t data = (size + DATA_BYTES - 1) / DATA_BYTES, headers = 1 + data / TABLE_SIZE;

	for (; *path; path++)
		headers += *path == '/';
	return data + headers;
}

bool amiga_volume_add(struct amiga_volume *volume, const char *path, const void *bytes, size_t size)
{
	g_auto(GStrv) names = split_path(path);
	uint32_t folder = volume->root;
	char **name = names;

	if (!names || !*names ||
	    amiga_volume_blocks_for(path, size) > volume->block_count - BOOT_BLOCKS - volume->used)
		return false;
	for (; name[1]; name++) {
		uint32_t entry = find_entry(volume, folder, *name);

		if (entry && get(volume, entry, FIELD_SUBTYPE) != SUBTYPE_FOLDER)
			return false;
		folder = entry ? entry : add_entry(volume, folder, *name, SUBTYPE_FOLDER);
	}
	if (find_entry(volume, folder, *name))
		return false;
	add_contents(volume, add_entry(volume, folder, *name, SUBTYPE_FILE), bytes, size);
	return true;
}

void amiga_volume_add_data(struct amiga_volume *volume, const struct program_files *program)
{
	FOR_EACH (file, *program)
		if (file->role == FILE_DATA && file->name)
			amiga_volume_add(volume, file->name, g_bytes_get_data(file->bytes, NULL),
					 g_bytes_get_size(file->bytes));
}

struct amiga_volume *amiga_volume_new(const char *name, uint32_t block_count)
{
	struct amiga_volume *volume = g_new(struct amiga_volume, 1);
	uint32_t root = block_count / 2;
	uint32_t bitmap_count = (block_count - BOOT_BLOCKS + BITMAP_BITS - 1) / BITMAP_BITS;

	g_assert(block_count > BOOT_BLOCKS && block_count <= AMIGA_VOLUME_MOST_BLOCKS);
	*volume = (struct amiga_volume){ g_malloc0_n(block_count, AMIGA_BLOCK_SIZE), block_count,
					 root, bitmap_count, 1 + bitmap_count };
	memcpy(volume->blocks, boot_block, (size_t)(boot_block_end - boot_block));
	name_block(volume, root, name, SUBTYPE_ROOT);
	put(volume, root, FIELD_TYPE, TYPE_HEADER);
	put(volume, root, FIELD_SIZE, TABLE_SIZE);
	put(volume, root, FIELD_BITMAP_IS_VALID, UINT32_MAX);
	for (uint32_t i = 0; i < bitmap_count; i++)
		put(volume, root, FIELD_BITMAPS + i, root + 1 + i);
	return volume;
}

static uint64_t sum_blocks(const void *blocks, size_t count)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < count * BLOCK_LONGS; i++) {
		uint32_t value;

		memcpy(&value, (const uint8_t *)blocks + i * sizeof(value), sizeof(value));
		sum += GUINT32_FROM_BE(value);
	}
	return sum;
}

/* Their sum, with its carry brought round, is all ones. */
bool amiga_is_boot_block(const uint8_t *blocks)
{
	return memcmp(blocks, "DOS", 3) == 0 && sum_blocks(blocks, BOOT_BLOCKS) % UINT32_MAX == 0;
}

/* A bitmap has its sum, and then a one for each free block. */
GBytes *amiga_volume_finish(struct amiga_volume *volume)
{
	GBytes *image =
		g_bytes_new_take(volume->blocks, (size_t)volume->block_count * AMIGA_BLOCK_SIZE);

	for (uint32_t i = volume->used; i < volume->block_count - BOOT_BLOCKS; i++) {
		uint32_t bit = nth_block(volume, i) - BOOT_BLOCKS;

		volume->blocks[volume->root + 1 + bit / BITMAP_BITS][1 + bit % BITMAP_BITS / 32] |=
			GUINT32_TO_BE(1U << bit % 32);
	}
	for (uint32_t i = 0; i < volume->used; i++) {
		uint32_t block = nth_block(volume, i);

		put(volume, block, i > 0 && i <= volume->bitmap_count ? 0 : FIELD_CHECKSUM,
		    -(uint32_t)sum_blocks(volume->blocks[block], 1));
	}
	put(volume, 0, 1, ~(uint32_t)(sum_blocks(volume->blocks, BOOT_BLOCKS) % UINT32_MAX));
	g_free(volume);
	return image;
}

GBytes *amiga_volume_of_program(const struct program_files *program, const char *main_name,
				uint32_t spare_blocks, struct error *err)
{
	GBytes *executable = program->items->bytes;
	uint64_t blocks = BOOT_BLOCKS + 1 + spare_blocks;

	FOR_EACH (file, *program)
		if (file->role == FILE_DATA || (file->role == FILE_MAIN && main_name))
			blocks += amiga_volume_blocks_for(text_or_empty(file->name),
							  g_bytes_get_size(file->bytes));
	blocks += blocks / BITMAP_BITS + 2;
	blocks += -blocks % AMIGA_CYLINDER_BLOCKS;
	if (blocks > AMIGA_VOLUME_MOST_BLOCKS) {
		error_set(err, ERROR_INPUT,
			  "the program's files are more than an Amiga's disk holds");
		return NULL;
	}

	struct amiga_volume *volume = amiga_volume_new("Program", (uint32_t)blocks);

	if (main_name)
		amiga_volume_add(volume, main_name, g_bytes_get_data(executable, NULL),
				 g_bytes_get_size(executable));
	amiga_volume_add_data(volume, program);
	return amiga_volume_finish(volume);
}
