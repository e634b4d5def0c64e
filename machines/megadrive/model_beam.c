/* SPDX-License-Identifier: MIT */
#include "machines/megadrive/model_beam.h"

#include <glib.h>

#define CPU_DIVIDER 7
#define LINE_MASTER_CLOCKS 3420U
/* Both counters have nine bits, and jump ahead to end on the last. */
#define COUNTER_VALUES 0x200

/* A wide line fits because 30 of its pixels, during the sync, are as slow as a narrow line's. */
#define SLOW_PIXEL_CLOCKS 10U
#define FAST_PIXEL_CLOCKS 8U
#define FIRST_SLOW_PIXEL 369U
#define SLOW_PIXELS 30U

struct width {
	unsigned pixels, last_before_jump;
	unsigned next_line, hblank_start, hblank_end; /* Pixels. */
};

static const struct width narrow = { 342, 0x127, 0x10a, 0x126, 0x00a };
static const struct width wide = { 420, 0x16c, 0x14a, 0x166, 0x00b };

struct height {
	unsigned lines, last_before_jump, picture_lines;
};

static struct height height_of(const struct megadrive_beam *beam)
{
	if (!beam->pal)
		return (struct height){ 262, 0x0ea, 224 };
	return beam->is_tall ? (struct height){ 313, 0x10a, 240 }
			     : (struct height){ 313, 0x102, 224 };
}

static unsigned wide_pixel(unsigned master_clocks)
{
	unsigned before = MIN(master_clocks, FIRST_SLOW_PIXEL * FAST_PIXEL_CLOCKS);
	unsigned slow = MIN(master_clocks - before, SLOW_PIXELS * SLOW_PIXEL_CLOCKS);

	return (master_clocks - slow) / FAST_PIXEL_CLOCKS + slow / SLOW_PIXEL_CLOCKS;
}

static unsigned count(unsigned place, unsigned last_before_jump, unsigned places)
{
	return place <= last_before_jump ? place : place + COUNTER_VALUES - places;
}

static unsigned frame_master_clock(const struct megadrive_beam *beam, uint64_t clock)
{
	return (unsigned)((clock * CPU_DIVIDER + beam->offset) %
			  (height_of(beam).lines * LINE_MASTER_CLOCKS));
}

struct beam_position megadrive_beam_at(const struct megadrive_beam *beam, uint64_t clock)
{
	const struct width *width = beam->is_wide ? &wide : &narrow;
	struct height height = height_of(beam);
	unsigned master = frame_master_clock(beam, clock), across = master % LINE_MASTER_CLOCKS;
	unsigned pixel = beam->is_wide ? wide_pixel(across) : across / SLOW_PIXEL_CLOCKS;
	unsigned line = (master / LINE_MASTER_CLOCKS + (pixel >= width->next_line)) % height.lines;

	return (struct beam_position){
		.line = line,
		.counter = (uint16_t)(count(line, height.last_before_jump, height.lines) << 8 |
				      count(pixel, width->last_before_jump, width->pixels) >> 1),
		.in_picture = line < height.picture_lines,
		.in_vblank = line >= height.picture_lines && line < height.lines - 1,
		.in_hblank = pixel >= width->hblank_start || pixel < width->hblank_end,
	};
}

uint64_t megadrive_beam_next_interrupt(const struct megadrive_beam *beam, uint64_t clock)
{
	struct height height = height_of(beam);
	unsigned frame = height.lines * LINE_MASTER_CLOCKS;
	unsigned due = height.picture_lines * LINE_MASTER_CLOCKS + SLOW_PIXEL_CLOCKS;
	unsigned ahead = (due + frame - frame_master_clock(beam, clock) - 1) % frame + 1;

	return clock + (ahead + CPU_DIVIDER - 1) / CPU_DIVIDER;
}
