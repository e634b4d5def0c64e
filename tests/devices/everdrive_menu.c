/* SPDX-License-Identifier: MIT */
/* After the maker's Usbio.cs for each cart, the N8's var.sv, and cisox/syncforever's trials. */
#include "tests/devices/everdrive.h"

/* With its "reset delay" option on, an N8 PRO takes a shorter press as a wish to restart. */
#define N8_MENU_PRESS_MS 1000
#define N8_QUIET_MS 3000
#define N8_LAUNCH_MS 5000

#define MEGA_MAX_ROM_SIZE 0xf80000
#define INES_HEADER_SIZE 16
#define ERROR_ROM_FORMAT 0x41
#define ERROR_ROM_SIZE 0x50

/* Options that the host cannot see are taken to be set the less convenient way. */
static bool stays_in_game(const struct everdrive *cart, enum station_line line)
{
	if (!cart->is_game_mapped)
		return false;
	if (cart->kind.is_mega)
		return line == LINE_LOADER_RESET;
	return !lab_has_waited(cart->station->stopped_at_us, N8_MENU_PRESS_MS);
}

void everdrive_menu_boot(struct everdrive *cart, enum station_line line)
{
	if (stays_in_game(cart, line)) {
		station_restart(cart->station);
		return;
	}
	cart->is_game_mapped = false;
	cart->menu_since_us = g_get_monotonic_time();
	g_byte_array_set_size(cart->fifo, 0);
	g_byte_array_set_size(cart->installed, 0);
	sd_card_close(&cart->card);
	station_show_menu(cart->station);
	if (cart->kind.is_mega && line != LINE_POWER_CUT) {
		everdrive_reply(cart, 'r', 1);
		cart->is_greeting_pending = true;
	}
}

void everdrive_menu_require_settled(struct everdrive *cart, const char *act)
{
	if (cart->station->state != CONSOLE_MENU)
		return;
	if (cart->is_greeting_pending)
		EVERDRIVE_VIOLATION(cart, "%s came before the menu's 'r' was read", act);
	if (!cart->kind.is_mega && !lab_has_waited(cart->menu_since_us, N8_QUIET_MS))
		EVERDRIVE_VIOLATION(cart, "%s within 3 s of the menu's start can jam it", act);
}

/* The menu tells the kinds of program apart by name. */
static uint8_t judge(const struct everdrive *cart, const char *path, const GByteArray *file)
{
	const char *names = cart->kind.is_mega ? "\\.(md|bin|gen|smd)$" : "\\.nes$";

	if (!file || !g_regex_match_simple(names, path, G_REGEX_CASELESS, 0))
		return ERROR_ROM_FORMAT;
	if (cart->kind.is_mega)
		return file->len == 0 || file->len > MEGA_MAX_ROM_SIZE ? ERROR_ROM_SIZE : 0;
	if (file->len < INES_HEADER_SIZE || memcmp(file->data, "NES\x1a", 4) != 0)
		return ERROR_ROM_FORMAT;
	return 0;
}

static void install(struct everdrive *cart, const char *path)
{
	GByteArray *file;

	if (sd_card_allows(&cart->card, FAT_WRITE) == FAT_OK)
		EVERDRIVE_VIOLATION(cart, "the menu opens a file while the host's is not closed");
	if (!cart->kind.is_mega && !lab_has_waited(cart->menu_since_us, N8_LAUNCH_MS))
		EVERDRIVE_VIOLATION(cart, "a launch within 5 s of the menu's start can fail");
	sd_card_close(&cart->card);
	g_byte_array_set_size(cart->installed, 0);
	cart->status = sd_card_find(&cart->card, path, &file);
	if (cart->status == FAT_OK)
		cart->status = judge(cart, path, file);
	everdrive_reply(cart, cart->status, 1);
	if (cart->status != FAT_OK)
		return;
	g_byte_array_append(cart->installed, file->data, file->len);
	if (!cart->kind.is_mega)
		everdrive_reply(cart, file->data[6] >> 4 | (file->data[7] & 0xf0U), 2);
}

static void start(struct everdrive *cart)
{
	if (cart->installed->len == 0) {
		EVERDRIVE_VIOLATION(cart, "*s with no ROM installed since the menu started");
		return;
	}
	cart->is_game_mapped = true;
	cart->status = FAT_NO_PATH; /* Left by the menu's search for saved games. */
	if (cart->kind.is_mega)
		memcpy(cart->memory, cart->installed->data, cart->installed->len);
	station_run(cart->station, cart->installed->data, cart->installed->len);
	if (cart->reconnect && lab_strikes(cart->station->lab, cart->port, FAULT_CART_DROPS))
		cart->reconnect(cart);
}

/* Returns how many bytes it has used, which is zero until a whole command is there. */
static unsigned run_command(struct everdrive *cart, const uint8_t *bytes, unsigned size)
{
	g_autofree char *path = NULL;
	unsigned length;

	if (size < 2)
		return 0;
	if (bytes[0] == '*' && bytes[1] == 't') {
		everdrive_reply(cart, 'k', 1);
		return 2;
	}
	if (bytes[0] == '*' && bytes[1] == 's') {
		start(cart);
		return size;
	}
	if (bytes[0] != '*' || bytes[1] != (cart->kind.is_mega ? 'i' : 'n')) {
		EVERDRIVE_VIOLATION(cart, "menu command %02x %02x is unknown, or unsafe", bytes[0],
				    bytes[1]);
		return size;
	}
	length = size >= 4 ? everdrive_number(cart, bytes + 2, 2) : 0;
	if (size < 4 + length)
		return 0;
	path = g_strndup((const char *)bytes + 4, length);
	install(cart, path);
	return 4 + length;
}

void everdrive_menu_receive(struct everdrive *cart, const uint8_t *data, size_t size)
{
	unsigned used;

	if (cart->station->state != CONSOLE_MENU)
		return;
	everdrive_menu_require_settled(cart, "a menu command");
	g_byte_array_append(cart->fifo, data, (unsigned)size);
	while ((used = run_command(cart, cart->fifo->data, cart->fifo->len)))
		g_byte_array_remove_range(cart->fifo, 0, used);
}
