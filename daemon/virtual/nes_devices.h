/* SPDX-License-Identifier: MIT */
#pragma once

/* As much of the NES's PPU and APU as the CPU's time depends on. Times are in CPU cycles. */

#include "daemon/virtual/dice.h"

#define NES_NEVER UINT64_MAX

struct nes_ppu {
	uint64_t next_change; /* Of the vblank period, in master clocks. */
	bool in_vblank, vblank_flag, flag_suppressed;
	bool odd_frame;
	bool nmi_enabled, rendering;
	uint8_t latch; /* The PPU's own open bus. */
};

struct nes_dmc {
	uint64_t next_bit;
	unsigned rate, bits_left;
	bool loops, buffer_full;
	uint16_t sample_address, address;
	unsigned sample_bytes, bytes_left;
};

struct nes_devices {
	const struct nes_timing *timing;
	struct nes_ppu ppu;
	struct nes_dmc dmc;
	uint64_t dmc_halt; /* From when the DMC tries to halt the CPU, or NES_NEVER. */
	bool sprite_dma_wanted;
	uint8_t sprite_page;
};

/* DMA reads on these cycles, and writes on the others. */
static inline bool nes_is_get_cycle(uint64_t now)
{
	return now % 2 == 0;
}

static inline bool nes_devices_nmi(const struct nes_devices *devices)
{
	return devices->ppu.vblank_flag && devices->ppu.nmi_enabled;
}

/* The beam and the DMC's timer start anywhere, as after a cart's menu. */
void nes_devices_reset(struct nes_devices *devices, bool pal, uint64_t now, struct dice *dice);

/* Brings the devices up to `now`, and returns when they next change by themselves. */
uint64_t nes_devices_advance(struct nes_devices *devices, uint64_t now);

/* For $2000-$401F, once advanced to `now`. */
uint8_t nes_devices_read(struct nes_devices *devices, uint64_t now, uint16_t address,
			 uint8_t open_bus);
void nes_devices_write(struct nes_devices *devices, uint64_t now, uint16_t address, uint8_t data);

/* Accounts for the DMC's fetch of one byte, and returns its address. */
uint16_t nes_devices_fetch_sample(struct nes_devices *devices);
