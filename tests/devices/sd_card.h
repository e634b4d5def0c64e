/* SPDX-License-Identifier: MIT */
#pragma once

/* An EverDrive's SD card, as FatFs shows it: names of either case, and one open file. */

#include "tests/devices/lab.h"

enum fat_result {
	FAT_OK = 0,
	FAT_NO_FILE = 4,
	FAT_NO_PATH = 5,
	FAT_INVALID_NAME = 6,
	FAT_DENIED = 7,
	FAT_EXISTS = 8,
	FAT_NOT_OPEN = 9,
};

enum fat_mode {
	FAT_READ = 0x01,
	FAT_WRITE = 0x02,
	FAT_CREATE_NEW = 0x04,
	FAT_CREATE_ALWAYS = 0x08,
	FAT_OPEN_ALWAYS = 0x10,
};

struct sd_card {
	GHashTable *entries; /* From a folded path to a GByteArray, or to NULL for a folder. */
	GByteArray *file;    /* The open one, or NULL. */
	unsigned mode;
	size_t position;
};

void sd_card_init(struct sd_card *card, struct lab *lab);
/* Gives NULL contents for a folder. */
enum fat_result sd_card_find(struct sd_card *card, const char *path, GByteArray **contents);
enum fat_result sd_card_make_folder(struct sd_card *card, const char *path);
enum fat_result sd_card_delete(struct sd_card *card, const char *path);
enum fat_result sd_card_open(struct sd_card *card, const char *path, unsigned mode);
enum fat_result sd_card_close(struct sd_card *card);
/* Whether the open file allows FAT_READ or FAT_WRITE. */
enum fat_result sd_card_allows(const struct sd_card *card, enum fat_mode access);
void sd_card_write(struct sd_card *card, const uint8_t *data, size_t size);
