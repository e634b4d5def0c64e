/* SPDX-License-Identifier: MIT */
#pragma once

/* The Amiga's floppy drives, and the disks in them as tracks of MFM. Times are in slots. */

#include "machines/amiga/controls.h"
#include "machines/amiga/model_chips.h"

#define AMIGA_DRIVES 4
#define AMIGA_TRACKS 168
#define AMIGA_CELL_SLOTS 7

/* What is written to it stays in `tracks`, each of which is made when a head first meets it. */
struct amiga_floppy {
	GBytes *image;
	uint16_t *tracks[AMIGA_TRACKS];
};

struct amiga_drive {
	int disk; /* Its number, or negative. */
	unsigned cylinder;
	bool motor_runs;
	bool has_stepped; /* With this disk in it. */
	uint64_t ready_slot;
	uint64_t insert_slot; /* It is empty until then. */
};

/* Starts zeroed. */
struct amiga_drives {
	struct amiga_floppy disks[AMIGA_MOST_DISKS];
	unsigned disk_count;
	struct amiga_drive each[AMIGA_DRIVES];
	unsigned turn_cells;
	uint8_t controls; /* The pins of CIA-B's port B. */
};

/* The first few each get a drive, at the next reset. A short image ends in zeros. */
void amiga_drives_add_disk(struct amiga_drives *drives, GBytes *image);
void amiga_drives_remove_disks(struct amiga_drives *drives);
void amiga_drives_power_on(struct amiga_drives *drives, bool pal);

/* Changes the first drive's disk, as slowly as a person would. */
void amiga_drives_swap(struct amiga_drives *drives, uint64_t slot, unsigned disk);

bool amiga_drives_are_selected(const struct amiga_drives *drives);
void amiga_drives_control(struct amiga_drives *drives, uint64_t slot, uint8_t pins);
/* The pins of CIA-A's port A that they pull low. */
uint8_t amiga_drives_status(const struct amiga_drives *drives, uint64_t slot);

/* The track that is passing a selected head, or NULL. Its first cell passes with the index. */
uint16_t *amiga_drives_track(struct amiga_drives *drives, uint64_t slot);
