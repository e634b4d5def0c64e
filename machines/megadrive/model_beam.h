/* SPDX-License-Identifier: MIT */
#pragma once

/* Where the VDP's beam is, after Nemesis's logic analyzer tests. Times are in CPU clocks. */

#include <stdbool.h>
#include <stdint.h>

struct megadrive_beam {
	bool pal;
	bool is_wide, is_tall; /* 40 cells across; 30 down, which only a PAL frame has room for. */
	uint64_t offset;       /* In master clocks. */
};

struct beam_position {
	unsigned line;	  /* From the top of the picture. */
	uint16_t counter; /* As the HV counter reads. */
	bool in_picture, in_vblank, in_hblank;
};

struct beam_position megadrive_beam_at(const struct megadrive_beam *beam, uint64_t clock);

/* When the first vertical interrupt after `clock` is raised. */
uint64_t megadrive_beam_next_interrupt(const struct megadrive_beam *beam, uint64_t clock);
