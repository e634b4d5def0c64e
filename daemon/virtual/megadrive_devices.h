/* SPDX-License-Identifier: MIT */
#pragma once

/* As much of the Mega Drive's devices as a strict boot and the length of a DMA depend on. */

#include <stdbool.h>
#include <stdint.h>

struct megadrive_devices {
	bool pal;
	uint16_t tmss[2];
	bool z80_bus_requested, z80_released;
	uint8_t vdp_registers[32];
	bool vdp_command_is_half_written;
	unsigned dma_words; /* Left to fetch from the 68000's bus. */
};

static inline bool megadrive_is_vdp(uint32_t address)
{
	return address >= 0xc00000 && address < 0xe00000;
}

/* Whether TMSS would leave this access without an acknowledge. */
bool megadrive_devices_lock_up(const struct megadrive_devices *devices, uint32_t address);

uint16_t megadrive_devices_read(struct megadrive_devices *devices, uint32_t address);
/* A byte is given on both halves of `data`, as the 68000 drives it. */
void megadrive_devices_write(struct megadrive_devices *devices, uint32_t address, uint16_t data);

/* How many words DMA moves during the given line of the frame. */
unsigned megadrive_devices_dma_rate(const struct megadrive_devices *devices, unsigned line);
