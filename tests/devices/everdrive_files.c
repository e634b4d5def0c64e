/* SPDX-License-Identifier: MIT */
#include <zlib.h>

#include "tests/devices/everdrive.h"

#define WRITE_BLOCK_SIZE 1024
#define READ_BLOCK_SIZE 4096

void everdrive_make_folder(struct everdrive *cart, const struct everdrive_arguments *arguments)
{
	cart->status = sd_card_make_folder(&cart->card, arguments->path);
}

void everdrive_delete(struct everdrive *cart, const struct everdrive_arguments *arguments)
{
	cart->status = sd_card_delete(&cart->card, arguments->path);
}

void everdrive_file_info(struct everdrive *cart, const struct everdrive_arguments *arguments)
{
	GByteArray *contents;

	cart->status = sd_card_find(&cart->card, arguments->path, &contents);
	everdrive_reply(cart, cart->status, 1);
	if (cart->status != FAT_OK)
		return;
	everdrive_reply(cart, contents ? contents->len : 0, 4);
	everdrive_reply(cart, 0, 4);			  /* Date and time. */
	everdrive_reply(cart, contents ? 0x20 : 0x10, 1); /* Archive, or folder. */
	everdrive_reply(cart, 0, 2);			  /* Real carts give an empty name too. */
}

void everdrive_file_open(struct everdrive *cart, const struct everdrive_arguments *arguments)
{
	if (sd_card_allows(&cart->card, FAT_WRITE) == FAT_OK)
		EVERDRIVE_VIOLATION(cart,
				    "F_FOPN loses the clusters of a file that was not closed");
	cart->status = sd_card_open(&cart->card, arguments->path, arguments->bytes[0]);
	if (sd_card_allows(&cart->card, FAT_WRITE) == FAT_OK)
		lab_trace(cart->station->lab, cart->port, "stores %s", arguments->path);
}

void everdrive_file_close(struct everdrive *cart,
			  const struct everdrive_arguments *unused G_GNUC_UNUSED)
{
	GByteArray *file = cart->card.file;

	if (sd_card_allows(&cart->card, FAT_WRITE) == FAT_OK && file->len &&
	    lab_strikes(cart->station->lab, cart->port, FAULT_CORRUPT_UPLOAD))
		file->data[file->len / 2] ^= 0x10;
	cart->status = sd_card_close(&cart->card);
}

void everdrive_file_seek(struct everdrive *cart, const struct everdrive_arguments *arguments)
{
	uint32_t position = everdrive_number(cart, arguments->bytes, 4);

	cart->status = sd_card_allows(&cart->card, FAT_READ | FAT_WRITE);
	if (cart->status == FAT_OK)
		cart->card.position = MIN(position, cart->card.file->len);
}

/* Sends the result code. If that is zero, returns the next bytes of the open file. */
static const uint8_t *read_next(struct everdrive *cart, size_t size)
{
	struct sd_card *card = &cart->card;

	cart->status = sd_card_allows(card, FAT_READ);
	if (cart->status == FAT_OK && size > card->file->len - card->position) {
		EVERDRIVE_VIOLATION(cart, "a read past the end of the file has no known result");
		cart->status = FAT_DENIED;
	}
	everdrive_reply(cart, cart->status, 1);
	if (cart->status != FAT_OK)
		return NULL;
	card->position += size;
	return card->file->data + card->position - size;
}

void everdrive_file_read(struct everdrive *cart, const struct everdrive_arguments *arguments)
{
	for (unsigned left = everdrive_number(cart, arguments->bytes, 4); left > 0;) {
		unsigned size = MIN(left, READ_BLOCK_SIZE);
		const uint8_t *block = read_next(cart, size);

		if (!block)
			return;
		g_byte_array_append(cart->replies, block, size);
		left -= size;
	}
}

void everdrive_file_crc(struct everdrive *cart, const struct everdrive_arguments *arguments)
{
	uint32_t size = everdrive_number(cart, arguments->bytes, 4);
	uint32_t seed = everdrive_number(cart, arguments->bytes + 4, 4);
	const uint8_t *bytes = read_next(cart, size);

	if (bytes)
		everdrive_reply(cart, (uint32_t)crc32(seed, bytes, size), 4);
}

/* A code other than zero ends the command, and the host owes nothing more. */
static void ask_for_block(struct everdrive *cart)
{
	if (cart->data_left == 0)
		return;
	everdrive_reply(cart, cart->status, 1);
	if (cart->status != FAT_OK)
		cart->data_left = 0;
	cart->block_left = MIN(cart->data_left, WRITE_BLOCK_SIZE);
}

static void write_block(struct everdrive *cart, const uint8_t *data, size_t size)
{
	if (cart->replies->len)
		EVERDRIVE_VIOLATION(cart, "F_FWR data came before the cart's go-ahead was read");
	sd_card_write(&cart->card, data, size);
	if (cart->block_left == 0)
		ask_for_block(cart);
	if (cart->data_left)
		lab_reach_mid_upload(cart->station->lab, cart->port);
}

void everdrive_file_write(struct everdrive *cart, const struct everdrive_arguments *arguments)
{
	cart->status = sd_card_allows(&cart->card, FAT_WRITE);
	cart->data_left = everdrive_number(cart, arguments->bytes, 4);
	cart->take_data = write_block;
	ask_for_block(cart);
}
