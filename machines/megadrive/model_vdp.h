/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * The VDP's ports, memory, FIFO, DMA and interrupts. Times are in master clocks, and never go back.
 * An access that has to wait moves its `time` on.
 */

#include "daemon/bench/virtual/model.h"
#include "machines/megadrive/model_beam.h"

#define VDP_START 0xc00000
#define VDP_FIFO_WORDS 4
#define VDP_SPRITES 80
#define VDP_SPRITE_BYTES 8

enum vdp_port {
	VDP_DATA = 0x00,
	VDP_CONTROL = 0x04,
	VDP_COUNTER = 0x08,
	VDP_COUNTER_AGAIN = 0x0c,
	VDP_PSG = 0x10,
	VDP_PSG_AGAIN = 0x14,
};

enum vdp_register {
	MODE_1 = 0,
	MODE_2 = 1,
	PLANE_A_TABLE = 2,
	WINDOW_TABLE = 3,
	PLANE_B_TABLE = 4,
	SPRITE_TABLE = 5,
	BACKDROP = 7,
	LINES_BETWEEN_INTERRUPTS = 10,
	MODE_3 = 11,
	MODE_4 = 12,
	SCROLL_TABLE = 13,
	ADDRESS_STEP = 15,
	PLANE_SIZE = 16,
	WINDOW_ACROSS = 17,
	WINDOW_DOWN = 18,
	DMA_LENGTH = 19,
	DMA_SOURCE = 21,
	DMA_BANK = 23,
};

enum {
	MODE_1_LATCH_COUNTER = 0x02,
	MODE_1_HORIZONTAL_INTERRUPT = 0x10,
	MODE_1_HIDE_LEFT_CELL = 0x20,
	MODE_2_MEGA_DRIVE = 0x04, /* Or else the Master System's Mode 4. */
	MODE_2_30_CELLS = 0x08,
	MODE_2_DMA = 0x10,
	MODE_2_VERTICAL_INTERRUPT = 0x20,
	MODE_2_DISPLAY = 0x40,
	MODE_2_WIDE_VRAM = 0x80,
	MODE_3_SCROLL_COLUMNS = 0x04,
	MODE_4_40_CELLS = 0x01,
	MODE_4_INTERLACE = 0x02,
	MODE_4_DOUBLE_RESOLUTION = 0x04,
	MODE_4_SHADOWS = 0x08,
};

enum vdp_dma {
	DMA_NONE,
	DMA_FROM_BUS, /* The bus must now call megadrive_vdp_take_word() until it ends. */
	DMA_FILL_AWAITS_DATA,
	DMA_FILL,
	DMA_COPY,
};

/* An access that is waiting for the memory. */
struct vdp_request {
	uint64_t ready;
	unsigned slots;
};

struct megadrive_vdp {
	struct console *console;
	struct megadrive_beam beam;
	uint8_t registers[32];
	uint8_t code;
	uint32_t address;
	uint16_t latched_counter;
	uint64_t last_words; /* The four that the FIFO still holds, the latest lowest. */
	bool command_is_half_written;

	uint64_t slots_used_until;
	struct vdp_request fifo[VDP_FIFO_WORDS], read_ahead;
	unsigned fifo_count;
	enum vdp_dma dma;
	bool copy_has_read;

	uint64_t next_line, next_vertical_interrupt;
	unsigned lines_to_interrupt;
	bool horizontal_is_pending, vertical_is_pending;
	unsigned asked_level, seen_level;
	uint64_t level_arrives;

	bool sprites_overflowed, sprites_collided, line_ran_out_of_cells;
	/* Each one's Y, size and link, as last written. Moving the table does not change them. */
	uint8_t sprite_cache[VDP_SPRITES][VDP_SPRITE_BYTES / 2];

	uint64_t memory_hash;
	uint8_t vram[0x10000];
	uint16_t cram[64], vsram[64];
};

static inline bool megadrive_is_vdp(uint32_t address)
{
	return address >= VDP_START && address < 0xe00000;
}

static inline enum vdp_port megadrive_vdp_port(uint32_t address)
{
	return address & 0x1c;
}

static inline uint16_t megadrive_vram_word(const struct megadrive_vdp *vdp, unsigned address)
{
	return (uint16_t)(vdp->vram[address & 0xfffe] << 8 | vdp->vram[(address & 0xfffe) + 1]);
}

static inline unsigned megadrive_sprite_table(const struct megadrive_vdp *vdp)
{
	return (vdp->registers[SPRITE_TABLE] & (vdp->beam.mode.is_wide ? 0x7eU : 0x7fU)) << 9;
}

void megadrive_vdp_start(struct megadrive_vdp *vdp, struct console *console, uint64_t time,
			 uint64_t beam_offset);

void megadrive_vdp_catch_up(struct megadrive_vdp *vdp, uint64_t time);
void megadrive_vdp_acknowledge(struct megadrive_vdp *vdp);
/* Until then, only an access can change the level of the interrupt. */
static inline uint64_t megadrive_vdp_next_event(const struct megadrive_vdp *vdp)
{
	uint64_t next = MIN(vdp->next_line, vdp->next_vertical_interrupt);

	return vdp->seen_level == vdp->asked_level ? next : MIN(next, vdp->level_arrives);
}

/* Returns the level that an instruction ending now would see, or 0. */
static inline unsigned megadrive_vdp_interrupt(struct megadrive_vdp *vdp, uint64_t time)
{
	if (time >= megadrive_vdp_next_event(vdp))
		megadrive_vdp_catch_up(vdp, time);
	return vdp->seen_level;
}

uint16_t megadrive_vdp_read(struct megadrive_vdp *vdp, uint64_t *time, uint32_t address);
void megadrive_vdp_write(struct megadrive_vdp *vdp, uint64_t *time, uint32_t address,
			 uint16_t data);

uint64_t megadrive_vdp_hash(const struct megadrive_vdp *vdp);

uint32_t megadrive_vdp_dma_source(const struct megadrive_vdp *vdp);
/* Takes the word at that address, and returns when it did: the first chance after `time`. */
uint64_t megadrive_vdp_take_word(struct megadrive_vdp *vdp, uint64_t time, uint16_t data);
