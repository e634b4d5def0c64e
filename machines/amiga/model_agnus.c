/* SPDX-License-Identifier: MIT */
/* Names of registers and bits are those of the Hardware Reference Manual. */
#include "machines/amiga/model_agnus.h"

#include "machines/amiga/model_video_registers.h"

enum {
	DMACONR = 0x02,
	VPOSR = 0x04,
	VHPOSR = 0x06,
	INTENAR = 0x1c,
	INTREQR = 0x1e,
	VPOSW = 0x2a,
};

enum {
	AUDEN = 0xf,
	DSKEN = 1 << 4,
	BLTEN = 1 << 6,
	BLTPRI = 1 << 10,
	DMACON_BITS = (1 << 11) - 1,
	BZERO = 1 << 13,
	BBUSY = 1 << 14,

	NTSC_AGNUS = 1 << 12,
	LOF = 1 << 15,
};

#define PAL_SHORT_FIELD_LINES 312
#define NTSC_SHORT_FIELD_LINES 262

/* Slots of a line count from where VHPOSR shows the new line, which is at this position. */
#define FIRST_POSITION 2

#define NEW_LINE_SLOT 3 /* Where the chips themselves see the line change. */
#define FIRST_AUDIO_SLOT 16
#define FIRST_DISK_SLOT (FIRST_AUDIO_SLOT - 2 * AMIGA_DISK_SLOTS)
#define FIRST_SPRITE_SLOT (FIRST_AUDIO_SLOT + 2 * AMIGA_VOICES)
#define SLOTS_PER_SPRITE 4
#define SPRITE_SLOTS_END (FIRST_SPRITE_SLOT + SLOTS_PER_SPRITE * AMIGA_SPRITES)
#define HORIZONTAL_SYNC_END_SLOT 8
#define PAL_SYNC_END_LINE 5
#define NTSC_SYNC_END_LINE 6

#define BLITTER_REQUEST_LAG_SLOTS 2
#define CPU_PATIENCE_SLOTS 3 /* After this, a blitter without priority yields. */

static bool dma_is_on(const struct amiga_agnus *agnus, unsigned channel)
{
	return agnus->dmacon & DMAEN && agnus->dmacon & channel;
}

static bool blitter_runs(const struct amiga_agnus *agnus)
{
	return agnus->blitter.step && dma_is_on(agnus, BLTEN);
}

static bool disk_runs(const struct amiga_agnus *agnus)
{
	return agnus->disk.transfer != DISK_IDLE && dma_is_on(agnus, DSKEN);
}

static void follow_window(struct amiga_agnus *agnus)
{
	amiga_follow_window(&agnus->in_window, agnus->line, agnus->diwstrt, agnus->diwstop);
}

static const struct line_waits *wanted_waits(const struct amiga_agnus *agnus)
{
	return agnus->in_window && dma_is_on(agnus, BPLEN) ? &agnus->display_waits
							   : &agnus->blank_waits;
}

static unsigned field_lines(const struct amiga_agnus *agnus)
{
	return (agnus->pal ? PAL_SHORT_FIELD_LINES : NTSC_SHORT_FIELD_LINES) +
	       (agnus->is_long_field ? 1U : 0);
}

/* After anything that may wake the Copper or send it to sleep. */
static void plan_copper(struct amiga_agnus *agnus, unsigned place)
{
	if (!dma_is_on(agnus, COPEN))
		agnus->copper_slot = AMIGA_NEVER;
	else if (place < NEW_LINE_SLOT &&
		 amiga_copper_waking_position(&agnus->copper, agnus->line - 1) == 0)
		agnus->copper_slot = agnus->line_start;
	else
		agnus->copper_slot = agnus->line_start +
				     amiga_copper_waking_position(&agnus->copper, agnus->line);
}

/* Before a register that decides the screen changes, and at the end of a line. */
static void catch_up_video(struct amiga_agnus *agnus, unsigned place)
{
	const struct fetch *fetch = agnus->waits == &agnus->display_waits ? &agnus->fetch : NULL;

	amiga_bitplanes_catch_up(&agnus->bitplanes, fetch, place);
	amiga_denise_catch_up(&agnus->denise, fetch, place);
}

static void start_line(struct amiga_agnus *agnus)
{
	catch_up_video(agnus, DENISE_LINE_SLOTS);
	amiga_denise_end_line(&agnus->denise, agnus->line);
	agnus->bitplanes.place = 0;
	agnus->line_start += agnus->line_slots;
	agnus->lines_begun++;
	if (!agnus->pal)
		agnus->line_slots =
			AMIGA_SHORT_LINE_SLOTS + AMIGA_LONG_LINE_SLOTS - agnus->line_slots;
	if (++agnus->line >= field_lines(agnus)) {
		agnus->line = 0;
		agnus->is_long_field ^= (agnus->bplcon0 & LACE) != 0;
		agnus->fields_begun++;
		amiga_interrupts_request(&agnus->interrupts, SOURCE_VBLANK,
					 agnus->line_start + NEW_LINE_SLOT);
		amiga_copper_start_field(&agnus->copper);
	}
	follow_window(agnus);
	if (agnus->line + 1 == field_lines(agnus))
		agnus->in_window = false;
	agnus->waits = wanted_waits(agnus);
	plan_copper(agnus, 0);
	amiga_sprites_start_line(&agnus->sprites, agnus->line,
				 agnus->pal ? PAL_FIRST_SPRITE_LINE : NTSC_FIRST_SPRITE_LINE,
				 field_lines(agnus) - 2);
}

/* Returns the slot's place in its line. */
static inline unsigned move_beam(struct amiga_agnus *agnus, uint64_t slot)
{
	while (slot - agnus->line_start >= agnus->line_slots)
		start_line(agnus);
	return (unsigned)(slot - agnus->line_start);
}

/* A line whose fetch has not begun by DDFSTRT has none. */
static void update_display(struct amiga_agnus *agnus, unsigned place)
{
	struct fetch fetch = amiga_plan_fetch(agnus->bplcon0, agnus->ddfstrt, agnus->ddfstop);

	if (memcmp(&fetch, &agnus->fetch, sizeof(fetch)) != 0) {
		agnus->fetch = fetch;
		amiga_count_waits(&agnus->display_waits, fetch);
	}
	follow_window(agnus);
	if (agnus->waits == &agnus->display_waits || place < fetch.first_slot)
		agnus->waits = wanted_waits(agnus);
}

static uint16_t *display_register(struct amiga_agnus *agnus, unsigned offset)
{
	switch (offset) {
	case DIWSTRT:
		return &agnus->diwstrt;
	case DIWSTOP:
		return &agnus->diwstop;
	case DDFSTRT:
		return &agnus->ddfstrt;
	case DDFSTOP:
		return &agnus->ddfstop;
	case BPLCON0:
		return &agnus->bplcon0;
	default:
		return NULL;
	}
}

static void write_register(struct amiga_agnus *agnus, uint64_t slot, unsigned offset,
			   uint16_t value)
{
	uint16_t *display = display_register(agnus, offset);
	unsigned place = move_beam(agnus, slot);

	agnus->written[offset / 2] = value;
	if (offset >= COLOR00) {
		amiga_denise_write_colour(&agnus->denise, place, offset, value);
		return;
	}
	if (amiga_decides_screen(offset)) {
		catch_up_video(agnus, place);
		amiga_bitplanes_write(&agnus->bitplanes, offset, value);
		amiga_denise_write(&agnus->denise, offset, value);
	}
	if (display) {
		*display = value;
		update_display(agnus, place);
	} else if (offset == DMACON) {
		amiga_set_or_clear(&agnus->dmacon, value, DMACON_BITS);
		amiga_audio_set_dma(&agnus->audio,
				    agnus->dmacon & DMAEN ? agnus->dmacon & AUDEN : 0);
		update_display(agnus, place);
		plan_copper(agnus, place);
	} else if (offset == COPJMP1 || offset == COPJMP2) {
		amiga_copper_write(&agnus->copper, offset, value);
		plan_copper(agnus, place);
	} else if (offset == VPOSW) {
		agnus->is_long_field = value & LOF;
	} else {
		amiga_blitter_write(&agnus->blitter, offset, value);
		amiga_copper_write(&agnus->copper, offset, value);
		amiga_sprites_write(&agnus->sprites, offset, value);
		amiga_audio_write(&agnus->audio, slot, offset, value);
		amiga_disk_write(&agnus->disk, slot, offset, value);
		amiga_interrupts_write(&agnus->interrupts, slot, offset, value);
	}
}

/* Returns whether the disk, a voice or a sprite takes it. An early fetch shuts sprites out. */
static bool pass_reserved_slot(struct amiga_agnus *agnus, uint64_t slot, unsigned place)
{
	if (place == NEW_LINE_SLOT) {
		agnus->audio.granted = agnus->audio.asking;
		agnus->audio.asking = 0;
	}
	if (place < FIRST_DISK_SLOT || place % 2)
		return false;
	if (place < FIRST_AUDIO_SLOT)
		return disk_runs(agnus) && amiga_disk_take_turn(&agnus->disk, slot);
	if (place < FIRST_SPRITE_SLOT)
		return amiga_audio_take_turn(&agnus->audio, slot, (place - FIRST_AUDIO_SLOT) / 2);
	return dma_is_on(agnus, SPREN) &&
	       (agnus->waits != &agnus->display_waits || place + 1 < agnus->fetch.first_slot) &&
	       amiga_sprites_take_turn(&agnus->sprites, (place - FIRST_SPRITE_SLOT) / 2);
}

/* The Copper has the odd slots. A line of odd length ends with a turn that it can only waste. */
static enum copper_turn pass_copper_slot(struct amiga_agnus *agnus, unsigned place, bool is_free)
{
	bool is_early = place < NEW_LINE_SLOT;
	bool ends_short_line =
		is_early && (agnus->pal || agnus->line_slots == AMIGA_LONG_LINE_SLOTS);
	enum copper_turn turn;

	if (is_early && agnus->line == 0)
		return COPPER_LEFT_SLOT;
	if (place == 0)
		return ends_short_line && amiga_copper_waste_turn(&agnus->copper)
			       ? COPPER_TOOK_SLOT
			       : COPPER_LEFT_SLOT;
	turn = amiga_copper_take_turn(
		&agnus->copper, &(struct copper_view){ .line = agnus->line - is_early,
						       .position = place - 1,
						       .slot_is_free = is_free,
						       .is_last_turn = ends_short_line,
						       .blitter_is_busy = agnus->blitter.step });
	if (agnus->copper.step == COPPER_COMPARE || agnus->copper.step == COPPER_STOPPED)
		plan_copper(agnus, place);
	return turn;
}

static bool pass_blitter_slot(struct amiga_agnus *agnus, uint64_t slot, bool is_free)
{
	bool was_busy = agnus->blitter.is_busy;
	bool took_slot = amiga_blitter_tick(&agnus->blitter, is_free);

	if (was_busy && !agnus->blitter.is_busy)
		amiga_interrupts_request(&agnus->interrupts, SOURCE_BLITTER,
					 slot + BLITTER_REQUEST_LAG_SLOTS);
	return took_slot;
}

/* Offers the next slot to each chip by rank, and returns whether it is still free for the CPU. */
G_ALWAYS_INLINE static inline bool pass_slot(struct amiga_agnus *agnus, bool blitter_yields)
{
	uint64_t slot = agnus->next_slot++;
	unsigned place = move_beam(agnus, slot);
	bool is_free = !agnus->waits->slots[place], is_blitted = false;
	bool is_coppers = slot >= agnus->copper_slot && (place % 2 || place == 0);
	/* A comparison takes no slot, and sees a blit that ends in this one. */
	bool compares = agnus->copper.step == COPPER_COMPARE;
	enum copper_turn copper = COPPER_LEFT_SLOT;

	if (agnus->audio.playing && slot >= agnus->audio.next_byte_end)
		amiga_audio_end_bytes(&agnus->audio, slot);
	if (place < SPRITE_SLOTS_END && pass_reserved_slot(agnus, slot, place))
		is_free = false;
	if (is_coppers && !compares)
		copper = pass_copper_slot(agnus, place, is_free);
	is_free &= copper == COPPER_LEFT_SLOT;
	if (blitter_runs(agnus))
		is_blitted = pass_blitter_slot(agnus, slot, is_free && !blitter_yields);
	if (is_coppers && compares)
		pass_copper_slot(agnus, place, is_free);
	if (copper == COPPER_WROTE)
		write_register(agnus, slot, agnus->copper.first & COPPER_REGISTER_BITS,
			       agnus->copper.second);
	return is_free && !is_blitted;
}

/* From which the blitter gives way to a CPU that has waited since slot `wanted`. */
static inline uint64_t yielding_slot(const struct amiga_agnus *agnus, uint64_t wanted)
{
	return agnus->dmacon & BLTPRI ? AMIGA_NEVER : wanted + CPU_PATIENCE_SLOTS;
}

/* The first slot from `place` on that a sprite may take, or else the end of the line. */
static unsigned next_sprite_place(const struct amiga_agnus *agnus, unsigned place)
{
	unsigned first = (MAX(place, FIRST_SPRITE_SLOT) - FIRST_SPRITE_SLOT) / SLOTS_PER_SPRITE;
	unsigned fetching = agnus->sprites.fetching >> first << first;

	if (!fetching)
		return agnus->line_slots;
	return MAX(place, FIRST_SPRITE_SLOT + SLOTS_PER_SPRITE * (unsigned)__builtin_ctz(fetching));
}

/* Finds the next slot in which a chip may have work, or else the end of the line. */
static inline void look_ahead(struct amiga_agnus *agnus)
{
	unsigned place = (unsigned)(agnus->next_slot - agnus->line_start);
	unsigned next = agnus->line_slots;

	if (place <= NEW_LINE_SLOT && agnus->audio.asking)
		next = NEW_LINE_SLOT;
	else if (place < FIRST_AUDIO_SLOT && disk_runs(agnus))
		next = MAX(place, FIRST_DISK_SLOT);
	else if (place < FIRST_SPRITE_SLOT && agnus->audio.granted)
		next = MAX(place, FIRST_AUDIO_SLOT);
	else if (place < SPRITE_SLOTS_END && dma_is_on(agnus, SPREN))
		next = next_sprite_place(agnus, place);
	agnus->quiet_until =
		MIN(agnus->line_start + next, MAX(agnus->copper_slot, agnus->next_slot));
	if (agnus->audio.playing)
		agnus->quiet_until = MIN(agnus->quiet_until, agnus->audio.next_byte_end);
	agnus->plain_until = agnus->quiet_until;
	agnus->blit_until = 0;
	if (blitter_runs(agnus)) {
		agnus->plain_until = agnus->next_slot;
		agnus->blit_until =
			MIN(agnus->quiet_until,
			    agnus->next_slot + amiga_blitter_least_slots(&agnus->blitter));
	}
}

/*
 * Passes slots in which the blitter runs alone, up to `end`. Returns true on giving one to the CPU,
 * which wants one from slot `wanted` on.
 */
static inline bool pass_blit(struct amiga_agnus *agnus, uint64_t wanted, uint64_t end)
{
	struct blit_stretch stretch = { .first = (unsigned)(agnus->next_slot - agnus->line_start),
					.end = (unsigned)(end - agnus->line_start) };
	unsigned place;

	stretch.wanted = (unsigned)(CLAMP(wanted, agnus->next_slot, end) - agnus->line_start);
	stretch.yields = (unsigned)(CLAMP(yielding_slot(agnus, wanted), agnus->next_slot, end) -
				    agnus->line_start);
	place = amiga_blitter_share(&agnus->blitter, agnus->waits->slots, stretch);
	agnus->plain_until = agnus->next_slot = agnus->line_start + MIN(place + 1, stretch.end);
	return place < stretch.end;
}

/* Passes slots up to `end`, or until the CPU has one. It wants one from slot `wanted` on. */
G_ALWAYS_INLINE static inline void pass_slots(struct amiga_agnus *agnus, uint64_t wanted,
					      uint64_t end)
{
	bool is_granted = false;

	while (!is_granted && agnus->next_slot < end) {
		uint64_t slot = agnus->next_slot;

		if (slot < agnus->blit_until) {
			is_granted = pass_blit(agnus, wanted, MIN(end, agnus->blit_until));
		} else if (slot < agnus->plain_until) {
			uint64_t free_slot = MAX(slot, wanted);

			if (free_slot < agnus->plain_until)
				free_slot += agnus->waits->slots[free_slot - agnus->line_start];
			is_granted = free_slot < MIN(end, agnus->plain_until);
			agnus->next_slot =
				is_granted ? free_slot + 1 : MIN(end, agnus->plain_until);
		} else {
			do {
				slot = agnus->next_slot;
				is_granted =
					pass_slot(agnus, slot >= yielding_slot(agnus, wanted)) &&
					slot >= wanted;
			} while (!is_granted && slot >= agnus->copper_slot && slot + 1 < end);
			look_ahead(agnus);
		}
	}
}

void amiga_agnus_catch_up(struct amiga_agnus *agnus, uint64_t slot)
{
	pass_slots(agnus, slot, slot);
}

unsigned amiga_agnus_arbitrate(struct amiga_agnus *agnus, uint64_t slot)
{
	pass_slots(agnus, slot, AMIGA_NEVER);
	return (unsigned)(agnus->next_slot - 1 - slot);
}

uint64_t amiga_agnus_steady_until(const struct amiga_agnus *agnus)
{
	unsigned enabled = amiga_interrupts_enabled(&agnus->interrupts);
	uint64_t until = amiga_interrupts_next_change(&agnus->interrupts, agnus->next_slot);

	if (enabled >> SOURCE_BLITTER & 1 && blitter_runs(agnus))
		until = MIN(until,
			    agnus->next_slot + amiga_blitter_least_slots(&agnus->blitter) + 1);
	return enabled || dma_is_on(agnus, COPEN) ? MIN(until, agnus->quiet_until + 1) : until;
}

uint64_t amiga_agnus_horizontal_syncs(const struct amiga_agnus *agnus, uint64_t slot)
{
	return agnus->lines_begun + (slot >= agnus->line_start + HORIZONTAL_SYNC_END_SLOT);
}

uint64_t amiga_agnus_next_sync(const struct amiga_agnus *agnus, uint64_t slot)
{
	uint64_t end = agnus->line_start + HORIZONTAL_SYNC_END_SLOT;

	return slot < end ? end : end + agnus->line_slots;
}

uint64_t amiga_agnus_next_field(struct amiga_agnus *agnus, uint64_t slot)
{
	amiga_agnus_catch_up(agnus, slot);
	if (slot - agnus->line_start >= agnus->line_slots) {
		move_beam(agnus, slot);
		agnus->plain_until = agnus->quiet_until = slot;
	}

	unsigned lines = MAX(field_lines(agnus), agnus->line + 1) - agnus->line;
	unsigned long_lines =
		agnus->pal ? 0 : (lines + (agnus->line_slots == AMIGA_LONG_LINE_SLOTS)) / 2;

	return agnus->line_start + (uint64_t)lines * AMIGA_SHORT_LINE_SLOTS + long_lines;
}

uint64_t amiga_agnus_vertical_syncs(const struct amiga_agnus *agnus, uint64_t slot)
{
	return agnus->fields_begun +
	       (agnus->line + (slot >= agnus->line_start + HORIZONTAL_SYNC_END_SLOT) >
		(agnus->pal ? PAL_SYNC_END_LINE : NTSC_SYNC_END_LINE));
}

void amiga_agnus_write(struct amiga_agnus *agnus, uint64_t slot, unsigned offset, uint16_t value)
{
	agnus->next_slot = slot + 1;
	write_register(agnus, slot, offset, value);
	look_ahead(agnus);
}

uint16_t amiga_agnus_read(struct amiga_agnus *agnus, uint64_t slot, unsigned offset)
{
	unsigned position = move_beam(agnus, slot) + FIRST_POSITION;

	switch (offset) {
	case DMACONR:
		return agnus->dmacon | (agnus->blitter.is_busy ? BBUSY : 0) |
		       (agnus->blitter.is_zero ? BZERO : 0);
	case VPOSR:
		return (uint16_t)((agnus->is_long_field ? LOF : 0) | (agnus->pal ? 0 : NTSC_AGNUS) |
				  agnus->line >> 8);
	case VHPOSR:
		return (uint16_t)(agnus->line << 8 | position % agnus->line_slots);
	case CLXDAT:
		catch_up_video(agnus, position - FIRST_POSITION);
		return amiga_denise_take_collisions(&agnus->denise);
	case INTENAR:
		return agnus->interrupts.enabled;
	case INTREQR:
		return amiga_interrupts_requested(&agnus->interrupts, slot);
	case COPJMP1:
	case COPJMP2:
		amiga_agnus_write(agnus, slot, offset, 0); /* Any access is a strobe. */
		return 0;
	default:
		return 0;
	}
}

void amiga_agnus_reset(struct amiga_agnus *agnus, uint16_t *chip_ram, bool pal, uint64_t slot,
		       struct random *random)
{
	*agnus = (struct amiga_agnus){
		.line_start = slot - random_below(random, AMIGA_SHORT_LINE_SLOTS),
		.waits = &agnus->blank_waits,
		.pal = pal,
		.line_slots = AMIGA_SHORT_LINE_SLOTS,
		.is_long_field = true,
		.next_slot = slot,
		.plain_until = slot,
		.quiet_until = slot,
		.copper_slot = AMIGA_NEVER,
		.sprites.is_blanked = true,
	};
	agnus->bitplanes.ram = agnus->blitter.ram = chip_ram;
	agnus->denise.bitplanes = &agnus->bitplanes;
	agnus->denise.sprites = &agnus->sprites;
	agnus->copper.ram = agnus->sprites.ram = agnus->audio.ram = chip_ram;
	agnus->disk.ram = chip_ram;
	agnus->disk.cell = slot / AMIGA_CELL_SLOTS;
	agnus->disk.interrupts = agnus->audio.interrupts = &agnus->interrupts;
	agnus->line = random_below(random, field_lines(agnus));
	amiga_count_waits(&agnus->blank_waits, agnus->fetch);
	amiga_count_waits(&agnus->display_waits, agnus->fetch);
}
