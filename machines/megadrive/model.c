/* SPDX-License-Identifier: MIT */
/* How a Mega Drive starts, and what a whole program's player sees of it. */
#include "machines/megadrive/model.h"

#define ADDRESS_BITS 0xffffff

static void hold_reset(struct console *console, uint64_t until)
{
	sampler_68000_idle(&((struct megadrive *)console)->bus, until);
}

static void start(struct console *console)
{
	struct megadrive *md = (struct megadrive *)console;

	md->cpu.clock = console->sampler.clock;
	md->cpu.interrupt_level = 0;
	megadrive_bus_start(md);
	md->tmss[0] = md->tmss[1] = 0;
	md->io = (struct megadrive_io){ .console = console };
	megadrive_vdp_start(&md->vdp, console, master_time(md), md->beam_offset);
	megadrive_z80_start(&md->z80, console, &md->memory, &md->vdp);
	if (!megadrive_memory_start(&md->memory, console)) {
		md->activity = REFUSED;
		return;
	}
	md->activity = EXECUTING;
	m68k_reset(&md->cpu);
}

static void power_on(struct console *console)
{
	struct megadrive *md = (struct megadrive *)console;
	struct random *random = &console->random;

	random_fill(random, md->memory.ram, sizeof(md->memory.ram));
	for (size_t i = 0; i < G_N_ELEMENTS(md->cpu.d); i++) {
		md->cpu.d[i] = (uint32_t)random_bits(random);
		md->cpu.a[i] = (uint32_t)random_bits(random);
	}
	megadrive_bus_power_on(md);
	md->beam_offset = (uint64_t)(random_fraction(random) * console->region->frame_clocks *
				     MASTER_CLOCKS_68000);
}

static uint64_t next_frame_clock(struct console *console)
{
	return clock_at_or_after(
		megadrive_beam_next_vblank(&((struct megadrive *)console)->vdp.beam,
					   console->sampler.clock * MASTER_CLOCKS_68000));
}

static void begin_picture(struct console *console)
{
	*console->play.picture = (struct picture){ .width = 256, .height = 224 }; /* Or more. */
}

static uint64_t hash_video(struct console *console)
{
	return megadrive_vdp_hash(&((struct megadrive *)console)->vdp);
}

static uint8_t *find_ram(struct console *console, uint32_t address)
{
	return megadrive_memory_find_ram(&((struct megadrive *)console)->memory,
					 address & ADDRESS_BITS);
}

static uint32_t find_rom(struct console *console, uint32_t address)
{
	return megadrive_memory_find_rom(&((struct megadrive *)console)->memory,
					 address & ADDRESS_BITS);
}

static void follow(struct console *console)
{
	console_follow_m68k(console, &((struct megadrive *)console)->cpu);
}

static const struct program_model programs = {
	.next_frame_clock = next_frame_clock,
	.begin_picture = begin_picture,
	.hash_video = hash_video,
	.find_ram = find_ram,
	.find_rom = find_rom,
	.follow = follow,
};

const struct console_model model_megadrive = {
	.version = 2,
	.size = sizeof(struct megadrive),
	.init = megadrive_bus_init,
	.check_rom = megadrive_check_rom,
	.power_on = power_on,
	.start = start,
	.hold_reset = hold_reset,
	.run_menu = megadrive_bus_run_menu,
	.run = megadrive_bus_run,
	.programs = &programs,
};
