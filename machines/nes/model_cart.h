/* SPDX-License-Identifier: MIT */
#pragma once

/* Mappers 0 to 4: NROM, MMC1, UxROM, CNROM and MMC3. */

#include "lib/rom/rom.h"

#define NES_LAST_MAPPER 4
#define NES_PRG_WINDOW 0x2000
#define NES_CHR_WINDOW 0x400

struct nes_cart {
	const uint8_t *prg[4]; /* From $8000 up. */
	size_t chr[8];	       /* Offsets. */
	uint8_t nametables[4]; /* Which KiB of RAM each is. */
	bool irq, irq_enabled;

	struct nes_layout layout;
	const uint8_t *file;
	uint8_t registers[8];
	uint8_t control, shifter, shifted_bits;
	uint64_t last_write;
	uint8_t irq_counter, irq_latch;
	uint8_t chr_ram[0x8000];
};

/* Whether the model can hold a file. */
bool nes_cart_check(const uint8_t *file, size_t size, struct error *err);
/* Borrows a file that passed the check. */
void nes_cart_reset(struct nes_cart *cart, const uint8_t *file, size_t size);

/* Whether the header asks for more PRG RAM than the 8 KiB that the model has. */
bool nes_cart_has_ram_banks(const struct nes_cart *cart);

static inline uint8_t nes_cart_read(const struct nes_cart *cart, uint16_t address)
{
	return cart->prg[address / NES_PRG_WINDOW % 4][address % NES_PRG_WINDOW];
}

/* For $8000 and up. `now` is in CPU cycles. */
void nes_cart_write(struct nes_cart *cart, uint64_t now, uint16_t address, uint8_t data);

uint8_t nes_cart_read_chr(const struct nes_cart *cart, unsigned address);
void nes_cart_write_chr(struct nes_cart *cart, unsigned address, uint8_t data);

/* The PPU's A12 rises, by which an MMC3 counts lines. */
void nes_cart_count_line(struct nes_cart *cart);
