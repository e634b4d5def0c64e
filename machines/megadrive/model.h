/* SPDX-License-Identifier: MIT */
#pragma once

#include "daemon/bench/virtual/sampler_68000.h"
#include "lib/cpu/m68k.h"
#include "machines/megadrive/model_io.h"
#include "machines/megadrive/model_z80.h"

enum cpu_activity {
	EXECUTING,
	LOCKED_UP, /* In a bus cycle that TMSS never lets end. */
	REFUSED,   /* In the TMSS boot ROM, which found no licence. */
};

struct megadrive {
	struct console console;
	struct m68k cpu;
	enum cpu_activity activity;
	uint64_t rom_refresh_due, ram_refresh_due;
	struct true_cycle tas;	/* The read half, until the write half ends the cycle. */
	unsigned locked_levels; /* Of that read, or of the cycle that locked up. */
	uint64_t beam_offset;
	uint16_t tmss[2];
	struct sampler_68000 bus;
	struct megadrive_io io;
	struct megadrive_memory memory;
	struct megadrive_z80 z80;
	struct megadrive_vdp vdp;
};

static inline uint64_t master_time(const struct megadrive *md)
{
	return md->cpu.clock * MASTER_CLOCKS_68000;
}

static inline uint64_t clock_at_or_after(uint64_t time)
{
	return (time + MASTER_CLOCKS_68000 - 1) / MASTER_CLOCKS_68000;
}

static inline bool megadrive_is_z80_space(uint32_t address)
{
	return address >> 16 == 0xa0;
}

/* The cartridge's own registers, which /TIME selects. */
static inline bool megadrive_is_mapper(uint32_t address)
{
	return address >> 8 == 0xa130;
}

void megadrive_bus_init(struct console *console);
void megadrive_bus_power_on(struct megadrive *md); /* Draws the phases of refresh. */
void megadrive_bus_start(struct megadrive *md);
void megadrive_bus_run(struct console *console, uint64_t until);
void megadrive_bus_run_menu(struct console *console, uint64_t until);

/* Whether TMSS would leave this access without an acknowledge. */
bool megadrive_locks_up(const struct megadrive *md, uint32_t address);
/* Both move `time` on to the master clock at which the device is ready. */
uint16_t megadrive_read_device(struct megadrive *md, uint64_t *time, uint32_t address,
			       unsigned access);
/* A byte is given on both halves of `data`, as the 68000 drives it. */
void megadrive_write_device(struct megadrive *md, uint64_t *time, uint32_t address, unsigned access,
			    uint16_t data);
