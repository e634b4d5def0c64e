/* SPDX-License-Identifier: MIT */
#include "daemon/virtual/nes_devices.h"

#define LINE_DOTS 341U
#define LINES_BEFORE_VBLANK 242 /* The pre-render line, the picture, and one idle line. */

enum {
	PPU_CONTROL,
	PPU_MASK,
	PPU_STATUS,
	PPU_REGISTERS = 8
};

enum {
	APU_START = 0x4000,
	DMC_CONTROL = 0x4010,
	DMC_ADDRESS = 0x4012,
	DMC_LENGTH = 0x4013,
	SPRITE_DMA = 0x4014,
	APU_STATUS = 0x4015,
	CONTROLLER_1 = 0x4016,
	CONTROLLER_2 = 0x4017,
};

enum {
	CONTROL_NMI = 0x80,
	MASK_RENDERING = 0x18,
	STATUS_VBLANK = 0x80,
	DMC_LOOP = 0x40,
	APU_DMC_ACTIVE = 0x10,
};

struct nes_timing {
	unsigned cycle_master_clocks, dot_master_clocks;
	unsigned vblank_lines;
	bool skips_a_dot; /* In every other frame, while rendering. */
	uint16_t dmc_bit_cycles[16];
};

static const struct nes_timing ntsc_timing = {
	.cycle_master_clocks = 12,
	.dot_master_clocks = 4,
	.vblank_lines = 20,
	.skips_a_dot = true,
	.dmc_bit_cycles = { 428, 380, 340, 320, 286, 254, 226, 214, 190, 160, 142, 128, 106, 84, 72,
			    54 },
};

static const struct nes_timing pal_timing = {
	.cycle_master_clocks = 16,
	.dot_master_clocks = 5,
	.vblank_lines = 70,
	.dmc_bit_cycles = { 398, 354, 316, 298, 276, 236, 210, 198, 176, 148, 132, 118, 98, 78, 66,
			    50 },
};

void nes_devices_reset(struct nes_devices *devices, bool pal, uint64_t now, struct dice *dice)
{
	const struct nes_timing *timing = pal ? &pal_timing : &ntsc_timing;
	unsigned picture = LINES_BEFORE_VBLANK * LINE_DOTS * timing->dot_master_clocks;

	*devices = (struct nes_devices){
		.timing = timing,
		.dmc = { .sample_address = 0xc000, .sample_bytes = 1 },
		.dmc_halt = NES_NEVER,
	};
	devices->ppu.next_change = now * timing->cycle_master_clocks + dice_below(dice, picture);
	devices->ppu.vblank_flag = dice_one_in(dice, 2);
	/* A reload halts the CPU on a put cycle, and every rate is even. */
	devices->dmc.next_bit = (now + dice_below(dice, timing->dmc_bit_cycles[0])) | 1;
	devices->dmc.bits_left = 1 + dice_below(dice, 8);
}

static void change_vblank(struct nes_ppu *ppu, const struct nes_timing *timing)
{
	unsigned dots = timing->vblank_lines * LINE_DOTS;

	ppu->in_vblank = !ppu->in_vblank;
	ppu->vblank_flag = ppu->in_vblank && !ppu->flag_suppressed;
	ppu->flag_suppressed = false;
	if (!ppu->in_vblank) {
		ppu->odd_frame = !ppu->odd_frame;
		dots = LINES_BEFORE_VBLANK * LINE_DOTS -
		       (timing->skips_a_dot && ppu->rendering && ppu->odd_frame);
	}
	ppu->next_change += dots * timing->dot_master_clocks;
}

static void play_dmc_bit(struct nes_devices *devices)
{
	struct nes_dmc *dmc = &devices->dmc;

	if (--dmc->bits_left == 0) {
		if (dmc->buffer_full && dmc->bytes_left)
			devices->dmc_halt = dmc->next_bit;
		dmc->buffer_full = false;
		dmc->bits_left = 8;
	}
	dmc->next_bit += devices->timing->dmc_bit_cycles[dmc->rate];
}

uint64_t nes_devices_advance(struct nes_devices *devices, uint64_t now)
{
	unsigned divider = devices->timing->cycle_master_clocks;

	while (devices->ppu.next_change <= now * divider)
		change_vblank(&devices->ppu, devices->timing);
	while (devices->dmc.next_bit <= now)
		play_dmc_bit(devices);
	return MIN((devices->ppu.next_change + divider - 1) / divider, devices->dmc.next_bit);
}

static uint8_t read_ppu_status(struct nes_ppu *ppu, const struct nes_timing *timing, uint64_t now)
{
	uint64_t master_clocks_left = ppu->next_change - now * timing->cycle_master_clocks;

	/* A read in the last dot before vblank loses that frame's flag. */
	if (!ppu->in_vblank && master_clocks_left <= timing->dot_master_clocks)
		ppu->flag_suppressed = true;
	ppu->latch = (ppu->latch & 0x1f) | (ppu->vblank_flag ? STATUS_VBLANK : 0);
	ppu->vblank_flag = false;
	return ppu->latch;
}

uint8_t nes_devices_read(struct nes_devices *devices, uint64_t now, uint16_t address,
			 uint8_t open_bus)
{
	if (address < APU_START && address % PPU_REGISTERS == PPU_STATUS)
		return read_ppu_status(&devices->ppu, devices->timing, now);
	if (address < APU_START)
		return devices->ppu.latch;
	if (address == APU_STATUS)
		return (open_bus & 0x20) | (devices->dmc.bytes_left ? APU_DMC_ACTIVE : 0);
	if (address == CONTROLLER_1 || address == CONTROLLER_2)
		return open_bus & 0xe0;
	return open_bus;
}

static void restart_sample(struct nes_dmc *dmc)
{
	dmc->address = dmc->sample_address;
	dmc->bytes_left = dmc->sample_bytes;
}

static void switch_dmc(struct nes_devices *devices, uint64_t now, bool on)
{
	struct nes_dmc *dmc = &devices->dmc;

	if (!on) {
		dmc->bytes_left = 0;
		devices->dmc_halt = NES_NEVER;
	} else if (!dmc->bytes_left) {
		restart_sample(dmc);
		/* The first load halts the CPU on a get cycle, two APU cycles later. */
		if (!dmc->buffer_full)
			devices->dmc_halt = now + (nes_is_get_cycle(now) ? 4 : 3);
	}
}

static void write_ppu(struct nes_ppu *ppu, unsigned index, uint8_t data)
{
	ppu->latch = data;
	if (index == PPU_CONTROL)
		ppu->nmi_enabled = data & CONTROL_NMI;
	if (index == PPU_MASK)
		ppu->rendering = data & MASK_RENDERING;
}

void nes_devices_write(struct nes_devices *devices, uint64_t now, uint16_t address, uint8_t data)
{
	switch (address) {
	case DMC_CONTROL:
		devices->dmc.rate = data & 0x0f;
		devices->dmc.loops = data & DMC_LOOP;
		break;
	case DMC_ADDRESS:
		devices->dmc.sample_address = (uint16_t)(0xc000 + data * 64);
		break;
	case DMC_LENGTH:
		devices->dmc.sample_bytes = data * 16U + 1;
		break;
	case SPRITE_DMA:
		devices->sprite_dma_wanted = true;
		devices->sprite_page = data;
		break;
	case APU_STATUS:
		switch_dmc(devices, now, data & APU_DMC_ACTIVE);
		break;
	default:
		if (address < APU_START)
			write_ppu(&devices->ppu, address % PPU_REGISTERS, data);
	}
}

uint16_t nes_devices_fetch_sample(struct nes_devices *devices)
{
	struct nes_dmc *dmc = &devices->dmc;
	uint16_t address = dmc->address;

	devices->dmc_halt = NES_NEVER;
	dmc->buffer_full = true;
	dmc->address = (uint16_t)(address + 1) | 0x8000;
	if (--dmc->bytes_left == 0 && dmc->loops)
		restart_sample(dmc);
	return address;
}
