/* SPDX-License-Identifier: MIT */
#pragma once

#include "lib/bus/m68k_decoder.h"

enum megadrive_signal {
	VCLK,
	AS,
	TIME,
	CAS0,
	LWR,
	A1
};

/* The mean time from the end of the 68000's cycles to the last low sample of a strobe. */
struct strobe_end {
	int32_t mean;
	int count;
};

/* The clocks of its period at which a refresh was seen, and how often. */
struct refresh_phase {
	unsigned first, spread;
	unsigned count;
};

struct megadrive_decoder {
	struct m68k_decoder core;
	int cas0_votes;		/* By how many more marks had /CAS0 of late than lacked it. */
	uint8_t symbol_of[256]; /* By sample: A3-A1. */
	struct strobe_end strobe_ends[2]; /* Of /CAS0 and /LWR. */
	bool has_odd_gap;
	struct refresh_phase refresh, rival_refresh;
};

/* The Z80's accesses to the 68000's bus pulse /AS too. `bus` is a megadrive_decoder's. */
bool megadrive_drop_z80(struct m68k_bus_state *bus);
/* The 68000 idles in steps of two clocks, so an odd gap holds something that was not found. */
void megadrive_hide_odd_gaps(struct megadrive_decoder *decoder);
/* Reports a fault if the refresh has moved against the clocks. Takes each block that was read. */
void megadrive_check_refresh(struct megadrive_decoder *decoder);
