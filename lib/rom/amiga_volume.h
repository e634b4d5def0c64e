/* SPDX-License-Identifier: MIT */
#pragma once

/* Makes the image of a disk in the Amiga's old file system, which every Kickstart reads. */

#include "lib/base/error.h"
#include "lib/rom/program.h"

#define AMIGA_BLOCK_SIZE 512
#define AMIGA_CYLINDER_BLOCKS 32 /* Of a hard disk: firmware/amiga/mount.inc. */
#define AMIGA_FLOPPY_BLOCKS 1760
#define AMIGA_VOLUME_MOST_BLOCKS 101600
#define AMIGA_NAME_MOST_BYTES 30

/* It boots into its file S/Startup-Sequence. */
struct amiga_volume *amiga_volume_new(const char *name, uint32_t block_count);

/* Whether each part of a path, which is in UTF-8, can be a name there. */
bool amiga_path_is_valid(const char *path);

/* Adds nothing, and returns false, if the path is not valid or is taken, or there is no room. */
bool amiga_volume_add(struct amiga_volume *volume, const char *path, const void *bytes,
		      size_t size);

/* Adds those that fit of the files that an executable may open. */
void amiga_volume_add_data(struct amiga_volume *volume, const struct program_files *program);

/* Frees the volume. */
GBytes *amiga_volume_finish(struct amiga_volume *volume);

/* A hard disk with all those files, and with the executable if it is given a name. */
GBytes *amiga_volume_of_program(const struct program_files *program, const char *main_name,
				uint32_t spare_blocks, struct error *err);

/* Whether a Kickstart would run the code in these first two blocks. */
bool amiga_is_boot_block(const uint8_t *blocks);
