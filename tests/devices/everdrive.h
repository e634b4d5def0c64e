/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * A Mega EverDrive PRO or CORE, or an EverDrive N8 PRO. Its microcontroller serves the host's
 * commands (everdrive.c, everdrive_files.c) over a CDC link (everdrive_usb.c), and passes text to
 * the menu program on the console (everdrive_menu.c).
 */

#include "tests/devices/sd_card.h"
#include "tests/devices/station.h"
#include "tests/devices/usb.h"

struct everdrive_kind {
	bool is_mega;
	uint8_t device_id;
	bool is_old_firmware; /* No STATUS2, and ST's stock USB ID. */
};

struct everdrive {
	struct station *station;
	const char *port;
	struct everdrive_kind kind;
	GByteArray *input, *replies;
	void (*reconnect)(struct everdrive *cart); /* Leaves USB and returns. May be NULL. */
	void *link;
	bool is_in_service_mode;
	uint8_t status;
	struct sd_card card;

	/* The data that a command has declared, and where it goes. */
	void (*take_data)(struct everdrive *cart, const uint8_t *data, size_t size);
	size_t data_left, block_left;
	uint32_t address;
	uint8_t *memory;

	GByteArray *fifo, *installed;
	int64_t menu_since_us;
	bool is_game_mapped, is_greeting_pending;
};

/* A command's fixed bytes, and the string that follows them if it has one. */
struct everdrive_arguments {
	const uint8_t *bytes;
	const char *path;
};

typedef void everdrive_handler(struct everdrive *cart, const struct everdrive_arguments *arguments);

#define EVERDRIVE_VIOLATION(cart, ...) \
	lab_violation((cart)->station->lab, (cart)->port, __VA_ARGS__)

void everdrive_plug(struct usb_host *host, const char *port, const struct everdrive_kind *kind,
		    struct station *station);

/* The cart without its USB link: give it the host's bytes, and take its own from `replies`. */
struct everdrive *everdrive_new(const char *port, const struct everdrive_kind *kind,
				struct station *station);
void everdrive_receive(struct everdrive *cart, const uint8_t *data, size_t size);

/* Numbers in the cart's byte order. */
uint32_t everdrive_number(const struct everdrive *cart, const uint8_t *bytes, unsigned size);
void everdrive_reply(struct everdrive *cart, uint32_t number, unsigned size);

everdrive_handler everdrive_make_folder, everdrive_delete, everdrive_file_info, everdrive_file_open,
	everdrive_file_close, everdrive_file_seek, everdrive_file_read, everdrive_file_write,
	everdrive_file_crc;

void everdrive_menu_boot(struct everdrive *cart, enum station_line line);
void everdrive_menu_receive(struct everdrive *cart, const uint8_t *data, size_t size);
/* Reports the named act if the menu is still starting, when it would get in the menu's way. */
void everdrive_menu_require_settled(struct everdrive *cart, const char *act);
