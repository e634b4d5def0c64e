/* SPDX-License-Identifier: MIT */
#include "lib/machine/machine.h"

static const struct area areas[] = {
	{ 0x0000, 0x7fff, AREA_RAM, "RAM", .size = 0x8000, .home = 0x0000 },
	{ 0x8000, 0xbfff, AREA_DEVICE, .name = "sideways ROM" },
	{ 0xfc00, 0xfdff, AREA_DEVICE, .name = "1 MHz bus" },
	{ 0xfe00, 0xfe3f, AREA_DEVICE, .name = "video and serial chips" },
	{ 0xfe40, 0xfe7f, AREA_DEVICE, .name = "VIAs" },
	{ 0xfe80, 0xfedf, AREA_DEVICE, .name = "disc, Econet and ADC chips" },
	{ 0xfee0, 0xfeff, AREA_RESERVED, .name = "Tube range, which carries the marks" },
	{ 0xc000, UINT32_MAX, AREA_ROM, .name = "ROM" },
};

const struct machine machine_bbc = {
	.name = "bbc",
	.title = "BBC Micro",
	.cpu = CPU_6502,
	.regions = { { "pal", 2000000, 40000 } },
	.wiring = { 12000000,
		    16,
		    { "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "rw", "tube", "a0", "a2",
		      "irq", "a3", "rst", "2mhze" } },
	.areas = areas,
	.begin_mark = 0xfee8,
	.end_mark = 0xfee8,
	.data_mark = 0xfee9,
	.stalls_follow_parity = true,
	.launch_accesses = 5, /* JMP (indirect) */
};
