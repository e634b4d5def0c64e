/* SPDX-License-Identifier: MIT */
#include "machines/megadrive/model_vdp.h"

#include "daemon/bench/virtual/video_hash.h"
#include "machines/megadrive/model_picture.h"

enum {
	HORIZONTAL_LEVEL = 4,
	VERTICAL_LEVEL = 6,
};

enum {
	STATUS_PAL = 0x01,
	STATUS_DMA = 0x02,
	STATUS_HBLANK = 0x04,
	STATUS_VBLANK = 0x08,
	STATUS_ODD_FIELD = 0x10,
	STATUS_COLLISION = 0x20,
	STATUS_OVERFLOW = 0x40,
	STATUS_VERTICAL_INTERRUPT = 0x80,
	STATUS_FIFO_FULL = 0x100,
	STATUS_FIFO_EMPTY = 0x200,
	STATUS_OPEN_BUS = 0x3400, /* What the bus usually holds. */
};

enum vdp_code {
	READ_VRAM = 0x0,
	WRITE_VRAM = 0x1,
	WRITE_CRAM = 0x3,
	READ_VSRAM = 0x4,
	WRITE_VSRAM = 0x5,
	READ_CRAM = 0x8,
	READ_VRAM_BYTE = 0xc,
	CODE_TARGET = 0xf,
	CODE_DMA = 0x20,
};

#define ADDRESS_BITS 0x1ffff
#define CRAM_BITS 0x0eee
#define VSRAM_BITS 0x07ff

/* No slot under four pixels after an access can serve it, on a die-level model. */
#define WIDE_LATENCY 31
#define NARROW_LATENCY 39

/* By testpico: one more instruction runs after an interrupt is enabled, or its flag first shows. */
#define INTERRUPT_DELAY (12 * MASTER_CLOCKS_68000)

void megadrive_vdp_start(struct megadrive_vdp *vdp, struct console *console, uint64_t time,
			 uint64_t beam_offset)
{
	memset(vdp, 0, sizeof(*vdp));
	vdp->console = console;
	vdp->beam = (struct megadrive_beam){ console_is_pal(console), .offset = beam_offset };
	vdp->next_line = time + LINE_MASTER_CLOCKS - megadrive_beam_at(&vdp->beam, time).across;
	vdp->next_vertical_interrupt = megadrive_beam_next_interrupt(&vdp->beam, time);
}

/* A line is drawn as things stand at its start. */
static void draw_line(struct megadrive_vdp *vdp, unsigned line)
{
	struct picture *picture = vdp->console->play.picture;
	uint8_t sprites[MOST_LINE_PIXELS];

	if (vdp->beam.mode.is_shown && !(vdp->registers[MODE_2] & MODE_2_MEGA_DRIVE))
		console_need(vdp->console, NEED_STALLS, "VDP's Mode 4", VDP_START + VDP_CONTROL);
	if (vdp->beam.mode.is_shown)
		megadrive_sprites_run_line(vdp, line,
					   picture ? memset(sprites, 0, sizeof(sprites)) : NULL);
	if (picture)
		megadrive_picture_draw_line(vdp, line, sprites, picture);
}

/* Lines are counted through the picture and one more, and the count starts afresh after that. */
static void start_line(struct megadrive_vdp *vdp)
{
	unsigned line = megadrive_beam_at(&vdp->beam, vdp->next_line).line;
	bool is_counted = line <= megadrive_beam_picture_lines(&vdp->beam);

	if (line < megadrive_beam_picture_lines(&vdp->beam))
		draw_line(vdp, line);
	if (is_counted && vdp->lines_to_interrupt > 0) {
		vdp->lines_to_interrupt--;
	} else {
		vdp->lines_to_interrupt = vdp->registers[LINES_BETWEEN_INTERRUPTS];
		vdp->horizontal_is_pending |= is_counted;
	}
}

static unsigned interrupt_level(const struct megadrive_vdp *vdp)
{
	if (vdp->vertical_is_pending && vdp->registers[MODE_2] & MODE_2_VERTICAL_INTERRUPT)
		return VERTICAL_LEVEL;
	if (vdp->horizontal_is_pending && vdp->registers[MODE_1] & MODE_1_HORIZONTAL_INTERRUPT)
		return HORIZONTAL_LEVEL;
	return 0;
}

static void update_level(struct megadrive_vdp *vdp, uint64_t time)
{
	if (time >= vdp->level_arrives)
		vdp->seen_level = vdp->asked_level;
	if (interrupt_level(vdp) != vdp->asked_level) {
		vdp->asked_level = interrupt_level(vdp);
		vdp->level_arrives = time + INTERRUPT_DELAY;
	}
}

void megadrive_vdp_catch_up(struct megadrive_vdp *vdp, uint64_t time)
{
	for (; time >= vdp->next_line; vdp->next_line += LINE_MASTER_CLOCKS) {
		start_line(vdp);
		update_level(vdp, vdp->next_line);
	}
	if (time >= vdp->next_vertical_interrupt) {
		vdp->vertical_is_pending = true;
		update_level(vdp, vdp->next_vertical_interrupt);
		vdp->next_vertical_interrupt = megadrive_beam_next_interrupt(&vdp->beam, time);
	}
	update_level(vdp, time);
}

void megadrive_vdp_acknowledge(struct megadrive_vdp *vdp)
{
	if (interrupt_level(vdp) == VERTICAL_LEVEL)
		vdp->vertical_is_pending = false;
	else if (interrupt_level(vdp) == HORIZONTAL_LEVEL)
		vdp->horizontal_is_pending = false;
	vdp->seen_level = vdp->asked_level = interrupt_level(vdp);
}

static uint16_t register_pair(const struct megadrive_vdp *vdp, enum vdp_register low)
{
	return (uint16_t)(vdp->registers[low + 1] << 8 | vdp->registers[low]);
}

static void add_to_pair(struct megadrive_vdp *vdp, enum vdp_register low, int change)
{
	unsigned value = (unsigned)(register_pair(vdp, low) + change);

	vdp->registers[low] = (uint8_t)value;
	vdp->registers[low + 1] = (uint8_t)(value >> 8);
}

static void count_dma(struct megadrive_vdp *vdp)
{
	add_to_pair(vdp, DMA_SOURCE, 1);
	add_to_pair(vdp, DMA_LENGTH, -1);
	if (register_pair(vdp, DMA_LENGTH) == 0)
		vdp->dma = DMA_NONE;
}

static enum vdp_code target(const struct megadrive_vdp *vdp)
{
	return vdp->code & CODE_TARGET;
}

static void step_address(struct megadrive_vdp *vdp)
{
	vdp->address = (vdp->address + vdp->registers[ADDRESS_STEP]) & ADDRESS_BITS;
}

static void store_byte(struct megadrive_vdp *vdp, uint16_t address, uint8_t data)
{
	unsigned offset = (unsigned)address - megadrive_sprite_table(vdp);

	if (offset < VDP_SPRITES * VDP_SPRITE_BYTES &&
	    offset % VDP_SPRITE_BYTES < sizeof(*vdp->sprite_cache))
		vdp->sprite_cache[offset / VDP_SPRITE_BYTES][offset % VDP_SPRITE_BYTES] = data;
	video_hash_store(&vdp->memory_hash, address, &vdp->vram[address], data);
}

/* Registers that only say how memory is written are left out. */
uint64_t megadrive_vdp_hash(const struct megadrive_vdp *vdp)
{
	static const uint8_t shown_bits[] = { 0x24, 0x4c, 0x38, 0x3e, 0x07, 0x7f, 0,
					      0x3f, 0,	  0,	0,    0x07, 0x0f, 0x3f,
					      0,    0,	  0x33, 0x9f, 0x9f };
	uint64_t hash = vdp->memory_hash;
	uint32_t place = sizeof(vdp->vram);

	for (size_t i = 0; i < sizeof(shown_bits); i++)
		hash += video_hash_of(place++, vdp->registers[i] & shown_bits[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(vdp->cram); i++)
		hash += video_hash_of(place++, (uint32_t)vdp->cram[i] << 16 | vdp->vsram[i]);
	return hash;
}

/* In the 128 KiB mode, only a word's low byte has any memory, and the address lines move. */
static uint16_t wide_vram_address(uint32_t address)
{
	return (uint16_t)((address >> 1 & 0xfc00) | (address & 0x3fc) | (address >> 9 & 2) |
			  (~address >> 1 & 1));
}

static void store(struct megadrive_vdp *vdp, uint16_t data)
{
	if (target(vdp) == WRITE_VRAM && vdp->registers[MODE_2] & MODE_2_WIDE_VRAM) {
		store_byte(vdp, wide_vram_address(vdp->address), (uint8_t)data);
	} else if (target(vdp) == WRITE_VRAM) {
		store_byte(vdp, (uint16_t)vdp->address, (uint8_t)(data >> 8));
		store_byte(vdp, (uint16_t)(vdp->address ^ 1), (uint8_t)data);
	} else if (target(vdp) == WRITE_CRAM) {
		vdp->cram[vdp->address / 2 % G_N_ELEMENTS(vdp->cram)] = data & CRAM_BITS;
	} else if (target(vdp) == WRITE_VSRAM) {
		vdp->vsram[vdp->address / 2 % G_N_ELEMENTS(vdp->vsram)] = data & VSRAM_BITS;
	}
	step_address(vdp);
}

/* A fill writes a byte in each slot, and a copy in every other. Outside VRAM, a fill repeats the
 * FIFO's oldest word. */
static void fill_or_copy(struct megadrive_vdp *vdp)
{
	uint8_t byte = (uint8_t)(vdp->last_words >> 8);

	if (vdp->dma == DMA_COPY) {
		vdp->copy_has_read = !vdp->copy_has_read;
		if (vdp->copy_has_read)
			return;
		byte = vdp->vram[register_pair(vdp, DMA_SOURCE) ^ 1];
	}
	if (vdp->dma == DMA_COPY || target(vdp) == WRITE_VRAM) {
		store_byte(vdp, (uint16_t)(vdp->address ^ 1), byte);
		step_address(vdp);
	} else {
		store(vdp, (uint16_t)(vdp->last_words >> 16 * (VDP_FIFO_WORDS - 1)));
	}
	count_dma(vdp);
}

/* Gives the next slot to the FIFO, or else a read or a DMA, unless it comes after `limit`. */
static bool use_slot(struct megadrive_vdp *vdp, uint64_t limit)
{
	struct vdp_request *request = vdp->fifo_count ? vdp->fifo : &vdp->read_ahead;
	uint64_t slot;

	if (request->slots == 0 && vdp->dma != DMA_FILL && vdp->dma != DMA_COPY)
		return false;
	slot = megadrive_beam_next_free_slot(&vdp->beam,
					     MAX(vdp->slots_used_until, request->ready));
	if (slot > limit)
		return false;
	vdp->slots_used_until = slot;
	if (request->slots == 0)
		fill_or_copy(vdp);
	else if (--request->slots == 0 && vdp->fifo_count)
		memmove(vdp->fifo, vdp->fifo + 1, --vdp->fifo_count * sizeof(*vdp->fifo));
	return true;
}

static void use_slots(struct megadrive_vdp *vdp, uint64_t time)
{
	while (use_slot(vdp, time))
		continue;
	vdp->slots_used_until = MAX(vdp->slots_used_until, time);
}

/* VRAM is a byte wide, so a word takes two slots. */
static struct vdp_request new_request(const struct megadrive_vdp *vdp, uint64_t time)
{
	bool is_bytes = target(vdp) <= WRITE_VRAM && !(vdp->registers[MODE_2] & MODE_2_WIDE_VRAM);

	return (struct vdp_request){
		time + (vdp->beam.mode.is_wide ? WIDE_LATENCY : NARROW_LATENCY), is_bytes ? 2 : 1
	};
}

static uint64_t await_room(struct megadrive_vdp *vdp, uint64_t time)
{
	use_slots(vdp, time);
	while (vdp->fifo_count == VDP_FIFO_WORDS)
		use_slot(vdp, UINT64_MAX);
	return vdp->slots_used_until;
}

/* The memory changes at once, since nothing can read it before the FIFO has emptied. */
static void queue_word(struct megadrive_vdp *vdp, uint64_t time, uint16_t data)
{
	megadrive_vdp_interrupt(vdp, time); /* Lines that have begun must not show the word. */
	vdp->fifo[vdp->fifo_count++] = new_request(vdp, time);
	vdp->last_words = vdp->last_words << 16 | data;
	store(vdp, data);
}

uint32_t megadrive_vdp_dma_source(const struct megadrive_vdp *vdp)
{
	return (uint32_t)vdp->registers[DMA_BANK] << 17 | 2U * register_pair(vdp, DMA_SOURCE);
}

uint64_t megadrive_vdp_take_word(struct megadrive_vdp *vdp, uint64_t time, uint16_t data)
{
	time = megadrive_beam_next_fetch_slot(&vdp->beam, await_room(vdp, time));
	queue_word(vdp, time, data);
	count_dma(vdp);
	return time;
}

static uint16_t load(struct megadrive_vdp *vdp, uint32_t port)
{
	switch (target(vdp)) {
	case READ_VRAM:
		return megadrive_vram_word(vdp, vdp->address);
	case READ_VRAM_BYTE:
		return vdp->vram[(uint16_t)(vdp->address ^ 1)];
	case READ_CRAM:
		return vdp->cram[vdp->address / 2 % G_N_ELEMENTS(vdp->cram)];
	case READ_VSRAM:
		return vdp->vsram[vdp->address / 2 % G_N_ELEMENTS(vdp->vsram)];
	default:
		console_need(vdp->console, NEED_STALLS, "lock-up of a VDP read with no command",
			     port);
		return 0;
	}
}

static void read_ahead(struct megadrive_vdp *vdp, uint64_t time)
{
	bool is_read = vdp->code % 2 == 0 && vdp->dma != DMA_COPY;

	vdp->read_ahead = is_read ? new_request(vdp, time) : (struct vdp_request){ 0 };
}

static uint16_t read_data(struct megadrive_vdp *vdp, uint64_t *time, uint32_t port)
{
	uint16_t data = load(vdp, port);

	while (vdp->read_ahead.slots)
		use_slot(vdp, UINT64_MAX);
	*time = vdp->slots_used_until;
	step_address(vdp);
	read_ahead(vdp, *time);
	return data;
}

static uint16_t read_status(struct megadrive_vdp *vdp, uint64_t time)
{
	struct beam_position beam = megadrive_beam_at(&vdp->beam, time);
	unsigned sprite_flags;

	megadrive_vdp_interrupt(vdp, time);
	sprite_flags = (vdp->sprites_collided ? STATUS_COLLISION : 0) |
		       (vdp->sprites_overflowed ? STATUS_OVERFLOW : 0);
	vdp->sprites_collided = vdp->sprites_overflowed = false;
	return (uint16_t)sprite_flags | STATUS_OPEN_BUS | (vdp->beam.pal ? STATUS_PAL : 0) |
	       (vdp->dma != DMA_NONE ? STATUS_DMA : 0) | (beam.in_hblank ? STATUS_HBLANK : 0) |
	       (beam.in_vblank || !vdp->beam.mode.is_shown ? STATUS_VBLANK : 0) |
	       (beam.in_odd_field ? STATUS_ODD_FIELD : 0) |
	       (vdp->vertical_is_pending ? STATUS_VERTICAL_INTERRUPT : 0) |
	       (vdp->fifo_count == VDP_FIFO_WORDS ? STATUS_FIFO_FULL : 0) |
	       (vdp->fifo_count == 0 ? STATUS_FIFO_EMPTY : 0);
}

static uint16_t megadrive_vdp_counter(const struct megadrive_vdp *vdp, uint64_t time)
{
	return vdp->registers[MODE_1] & MODE_1_LATCH_COUNTER
		       ? vdp->latched_counter
		       : megadrive_beam_counter(&vdp->beam, time);
}

uint16_t megadrive_vdp_read(struct megadrive_vdp *vdp, uint64_t *time, uint32_t address)
{
	enum vdp_port port = megadrive_vdp_port(address);

	if (port >= VDP_PSG)
		return console_make_up(vdp->console, "VDP's unreadable ports", address, 0);
	if (port >= VDP_COUNTER)
		return megadrive_vdp_counter(vdp, *time);
	use_slots(vdp, *time);
	vdp->command_is_half_written = false;
	return port == VDP_DATA ? read_data(vdp, time, address) : read_status(vdp, *time);
}

static void write_register(struct megadrive_vdp *vdp, uint64_t time, unsigned number, uint8_t value)
{
	const uint8_t *registers = vdp->registers;

	megadrive_vdp_interrupt(vdp, time);
	if (number == MODE_1)
		vdp->latched_counter = megadrive_vdp_counter(vdp, time);
	vdp->registers[number] = value;
	update_level(vdp, time);
	if (number != MODE_2 && number != MODE_4)
		return;
	megadrive_beam_set_mode(&vdp->beam, time,
				(struct beam_mode){
					.is_wide = registers[MODE_4] & MODE_4_40_CELLS,
					.is_tall = registers[MODE_2] & MODE_2_30_CELLS,
					.is_shown = registers[MODE_2] & MODE_2_DISPLAY,
					.interlace = !(registers[MODE_4] & MODE_4_INTERLACE)
							     ? PROGRESSIVE
						     : registers[MODE_4] & MODE_4_DOUBLE_RESOLUTION
							     ? DOUBLE_RESOLUTION
							     : INTERLACED,
				});
	vdp->next_vertical_interrupt = megadrive_beam_next_interrupt(&vdp->beam, time);
}

static void finish_command(struct megadrive_vdp *vdp, uint64_t time, uint16_t data)
{
	static const enum vdp_dma kinds[] = { DMA_FROM_BUS, DMA_FROM_BUS, DMA_FILL_AWAITS_DATA,
					      DMA_COPY };

	vdp->command_is_half_written = false;
	vdp->address = (data & 7U) << 14 | (vdp->address & 0x3fff);
	vdp->code = (uint8_t)((data >> 2 & 0x3c) | (vdp->code & 3));
	if (vdp->registers[MODE_2] & MODE_2_DMA) {
		vdp->dma = vdp->code & CODE_DMA ? kinds[vdp->registers[DMA_BANK] >> 6] : DMA_NONE;
		vdp->copy_has_read = false;
	}
	read_ahead(vdp, time);
}

static void write_control(struct megadrive_vdp *vdp, uint64_t time, uint16_t data)
{
	use_slots(vdp, time);
	if (vdp->command_is_half_written) {
		finish_command(vdp, time, data);
		return;
	}
	/* A write to a register also spoils the command, so data goes nowhere after it. */
	vdp->address = (vdp->address & ~0x3fffU) | (data & 0x3fffU);
	vdp->code = (uint8_t)((vdp->code & ~3) | data >> 14);
	if (data >> 14 == 2)
		write_register(vdp, time, data >> 8 & 0x1f, (uint8_t)data);
	else
		vdp->command_is_half_written = true;
}

void megadrive_vdp_write(struct megadrive_vdp *vdp, uint64_t *time, uint32_t address, uint16_t data)
{
	if (megadrive_vdp_port(address) == VDP_CONTROL) {
		write_control(vdp, *time, data);
	} else if (megadrive_vdp_port(address) == VDP_DATA) {
		vdp->command_is_half_written = false;
		*time = await_room(vdp, *time);
		queue_word(vdp, *time, data);
		if (vdp->dma == DMA_FILL_AWAITS_DATA)
			vdp->dma = DMA_FILL;
	}
}
