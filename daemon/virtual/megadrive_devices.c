/* SPDX-License-Identifier: MIT */
#include "daemon/virtual/megadrive_devices.h"

enum {
	VERSION_PORT = 0xa10000,
	Z80_BUS_PORT = 0xa11100,
	Z80_RESET_PORT = 0xa11200,
	TMSS_PORT = 0xa14000,
};

enum {
	VERSION_TMSS = 0x01,
	VERSION_NO_EXPANSION = 0x20,
	VERSION_PAL = 0x40,
	VERSION_OVERSEAS = 0x80,
};

#define Z80_BIT 0x0100

enum vdp_register {
	VDP_MODE_2 = 1,
	VDP_MODE_4 = 12,
	VDP_DMA_LENGTH_LOW = 19,
	VDP_DMA_LENGTH_HIGH = 20,
	VDP_DMA_SOURCE_HIGH = 23,
};

enum {
	MODE_2_DMA = 0x10,
	MODE_2_DISPLAY = 0x40,
	MODE_4_40_CELLS = 0x01,
	SOURCE_IS_INSIDE_VDP = 0x80, /* A fill or a copy, which leaves the 68000 running. */
	COMMAND_DMA = 0x80,
};

#define ACTIVE_LINES 224

static bool is_vdp_control(uint32_t address)
{
	return megadrive_is_vdp(address) && (address & 0x1c) == 4;
}

bool megadrive_devices_lock_up(const struct megadrive_devices *devices, uint32_t address)
{
	return megadrive_is_vdp(address) &&
	       (devices->tmss[0] != ('S' << 8 | 'E') || devices->tmss[1] != ('G' << 8 | 'A'));
}

uint16_t megadrive_devices_read(struct megadrive_devices *devices, uint32_t address)
{
	if (address == VERSION_PORT)
		return 0x0101 * (VERSION_OVERSEAS | (devices->pal ? VERSION_PAL : 0) |
				 VERSION_NO_EXPANSION | VERSION_TMSS);
	/* A Z80 that is held in reset never grants its bus. */
	if (address == Z80_BUS_PORT)
		return devices->z80_bus_requested && devices->z80_released ? 0 : Z80_BIT;
	if (is_vdp_control(address))
		devices->vdp_command_is_half_written = false;
	return 0;
}

static void start_dma(struct megadrive_devices *devices)
{
	uint8_t *registers = devices->vdp_registers;
	unsigned words = registers[VDP_DMA_LENGTH_HIGH] * 256U + registers[VDP_DMA_LENGTH_LOW];

	if (!(registers[VDP_MODE_2] & MODE_2_DMA) ||
	    registers[VDP_DMA_SOURCE_HIGH] & SOURCE_IS_INSIDE_VDP)
		return;
	devices->dma_words = words ? words : 0x10000;
	registers[VDP_DMA_LENGTH_HIGH] = registers[VDP_DMA_LENGTH_LOW] = 0;
}

static void write_vdp_control(struct megadrive_devices *devices, uint16_t data)
{
	if (devices->vdp_command_is_half_written) {
		devices->vdp_command_is_half_written = false;
		if (data & COMMAND_DMA)
			start_dma(devices);
	} else if (data >> 14 == 2) {
		devices->vdp_registers[data >> 8 & 0x1f] = (uint8_t)data;
	} else {
		devices->vdp_command_is_half_written = true;
	}
}

void megadrive_devices_write(struct megadrive_devices *devices, uint32_t address, uint16_t data)
{
	if (address == Z80_BUS_PORT)
		devices->z80_bus_requested = data & Z80_BIT;
	else if (address == Z80_RESET_PORT)
		devices->z80_released = data & Z80_BIT;
	else if (address == TMSS_PORT || address == TMSS_PORT + 2)
		devices->tmss[address / 2 % 2] = data;
	else if (is_vdp_control(address))
		write_vdp_control(devices, data);
	else if (megadrive_is_vdp(address) && (address & 0x1c) == 0)
		devices->vdp_command_is_half_written = false;
}

unsigned megadrive_devices_dma_rate(const struct megadrive_devices *devices, unsigned line)
{
	bool wide = devices->vdp_registers[VDP_MODE_4] & MODE_4_40_CELLS;

	if (devices->vdp_registers[VDP_MODE_2] & MODE_2_DISPLAY && line < ACTIVE_LINES)
		return (wide ? 18U : 16U) / 2;
	return (wide ? 204U : 166U) / 2;
}
