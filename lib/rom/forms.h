/* SPDX-License-Identifier: MIT */
#pragma once

/* Each machine's part of rom.c. A reader fills in a zeroed `rom`. */

#include "lib/rom/rom.h"

bool megadrive_rom_has_header(const uint8_t *file, size_t size);
bool megadrive_rom_read(struct rom *rom, const uint8_t *file, size_t size, struct error *err);
void megadrive_rom_mend_checksum(struct rom *rom);

bool nes_rom_has_header(const uint8_t *file, size_t size);
bool nes_rom_read(struct rom *rom, const uint8_t *file, size_t size, struct error *err);

bool amiga_rom_has_header(const uint8_t *file, size_t size);
bool amiga_rom_read(struct rom *rom, const uint8_t *file, size_t size, struct error *err);

bool bbc_rom_read(struct rom *rom, const uint8_t *file, size_t size, struct error *err);
