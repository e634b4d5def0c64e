/* SPDX-License-Identifier: MIT */
/* What the NES's cartridge slot adds to a 6502's bus: the marks, sound writes, and both DMAs. */

#include "lib/bus/m6502_bus.h"

enum signal {
	RW = 8,
	ROMSEL,
	A0,
	A11,
	A12,
	A13,
	A14,
	M2
};

enum {
	SPRITE_BYTES = 256,
	/* From the write to $4014 to the first to $2004: a halt, perhaps an alignment, a read. */
	SPRITE_LEAD_CYCLES = 4,
	SPRITE_BYTE_CYCLES = 2,
	DMC_STALL_CYCLES = 4,
	DMC_BATCH = 16,
	/* A byte at the slowest rate, and a sprite DMA, in which a fetch can go unseen. */
	DMC_SILENCE_CYCLES = 2 * 8 * 428 + 520,
	/* A reset stops the DMC, and M2 too, for longer than lost samples upset the grid. */
	RESET_BLOCKS = 4,
};

/* A run of writes to $2004, or to its look-alikes, that may be a sprite DMA. */
struct sprite_run {
	uint64_t trigger; /* The number of the cycle that may have written $4014. */
	uint64_t last_write;
	unsigned writes;
	bool triggered;
	bool proven; /* By write, read, write, which no instructions give. */
	bool delayed;
};

struct nes {
	struct m6502_bus bus;
	struct pattern device_write, mark, sound_write, sprite_write, dmc_start;
	struct pattern read, rom_read, work_ram, cart_ram;
	uint16_t address_mask;
	struct sprite_run sprites;
	unsigned skipped_blocks;  /* In a row. */
	unsigned dmc_index;	  /* The block's first cycle not yet searched for a fetch. */
	uint64_t dmc_armed_until; /* A cycle's number: till then, the DMC may have been started. */
	uint64_t dmc_playing_until; /* The same, for one that has also been seen to fetch. */
};

static const struct m6502_wiring wiring = {
	.clock = {
		.signal = M2,
		.divider = 1,
		.min_share = 0.75,
		.step_limit = 0.08, /* Losing one USB packet moves the phase by 0.18 of a clock. */
		.slip_limit = 0.018, /* Losing a PAL cycle's seven samples moves it by 0.03. */
	},
	.a0 = A0,
};

static void init(void *state, struct probe *probe)
{
	struct nes *decoder = state;
	unsigned samples = (unsigned)(probe->config.machine->wiring.sample_rate_hz /
				      probe->config.region->clock_hz);

	m6502_bus_init(&decoder->bus, probe, &wiring);
	m6502_bus_allow(&decoder->bus, samples, 1);
	m6502_bus_allow(&decoder->bus, samples + 1, 1);

	/* D0-D7, R/W, /ROMSEL, A0, A11-A14 */
	decoder->device_write = probe_pattern(probe, "-------- 0 1 - -001");
	decoder->mark = probe_pattern(probe, "-------- 0 1 - 1001");
	decoder->sound_write = probe_pattern(probe, "-------- 0 1 - 0001");
	decoder->dmc_start = probe_pattern(probe, "----1--- 0 1 1 0001");
	decoder->sprite_write = probe_pattern(probe, "-------- 0 1 0 0010");
	decoder->read = probe_high(probe, RW);
	decoder->rom_read = probe_pattern(probe, "-------- 1 0 - ----");
	decoder->work_ram = probe_pattern(probe, "-------- 1 1 - --00");
	decoder->cart_ram = probe_pattern(probe, "-------- 1 1 - --11");
	decoder->address_mask = probe_pattern(probe, "-------- 1 1 1 1111").mask;
}

static void take_dmc_fetch(struct nes *decoder, uint64_t cycle)
{
	decoder->bus.span.hidden = true;
	decoder->dmc_armed_until = cycle + DMC_SILENCE_CYCLES;
	decoder->dmc_playing_until = cycle + DMC_SILENCE_CYCLES;
}

/*
 * A DMC fetch halts a read, repeats it once or twice, reads the cartridge, and lets the read go
 * on. A few instruction sequences look the same, which is why the count cannot be mended.
 */
static inline bool ends_dmc_fetch(const struct nes *decoder, const uint16_t *cycle)
{
	uint16_t changes = (cycle[0] ^ cycle[-2]) | (cycle[0] ^ cycle[-3]);
	/* A device may answer each read differently. */
	bool is_device = !(pattern_matches(decoder->rom_read, *cycle) |
			   pattern_matches(decoder->work_ram, *cycle) |
			   pattern_matches(decoder->cart_ram, *cycle));

	return ((changes == 0) | (is_device & !(changes & decoder->address_mask))) &
	       pattern_matches(decoder->rom_read, cycle[-1]) &
	       pattern_matches(decoder->read, *cycle);
}

/* Has no branches, so that the compiler makes a few vector instructions of it. */
static bool has_dmc_fetch(const struct nes *decoder, const uint16_t *cycles)
{
	uint16_t found = 0;

	for (int i = 0; i < DMC_BATCH; i++)
		found |= ends_dmc_fetch(decoder, cycles + i);
	return found;
}

static void watch_dmc(struct nes *decoder, unsigned end_index)
{
	const uint16_t *cycles = m6502_bus_cycles(&decoder->bus);
	const uint64_t first_cycle = decoder->bus.cycle_number;

	for (unsigned i = decoder->dmc_index;
	     i < end_index && first_cycle + i < decoder->dmc_armed_until;) {
		if (!has_dmc_fetch(decoder, cycles + i)) {
			i += DMC_BATCH;
			continue;
		}
		if (ends_dmc_fetch(decoder, cycles + i))
			take_dmc_fetch(decoder, first_cycle + i);
		i++;
	}
	decoder->dmc_index = MAX(decoder->dmc_index, end_index);
}

static void abandon_sprites(struct nes *decoder, unsigned index)
{
	if (decoder->sprites.proven)
		m6502_bus_fault(&decoder->bus, index,
				"a sprite DMA is incomplete, so samples were lost; give the "
				"analyzer a USB bus of its own");
	decoder->sprites = (struct sprite_run){ 0 };
}

static void finish_sprites(struct nes *decoder, uint64_t cycle)
{
	struct sprite_run *run = &decoder->sprites;

	m6502_bus_steal(&decoder->bus, (unsigned)(cycle - decoder->bus.cycle_number),
			cycle - run->trigger);
	/* A DMC fetch at the very end of a sprite DMA takes one cycle, and leaves no pattern. */
	if (cycle < decoder->dmc_playing_until)
		decoder->bus.span.hidden = true;
	if (run->delayed)
		take_dmc_fetch(decoder, cycle);
	*run = (struct sprite_run){ 0 };
}

static void take_sprite_write(struct nes *decoder, unsigned index)
{
	struct sprite_run *run = &decoder->sprites;
	uint64_t cycle = decoder->bus.cycle_number + index, gap = cycle - run->last_write;
	unsigned usual_gap = run->writes ? SPRITE_BYTE_CYCLES : SPRITE_LEAD_CYCLES;

	if (gap > usual_gap + DMC_STALL_CYCLES)
		abandon_sprites(decoder, index);
	else if (run->writes && gap == SPRITE_BYTE_CYCLES)
		run->proven = true;
	else if (gap > usual_gap)
		run->delayed = true;
	run->last_write = cycle;
	if (++run->writes == SPRITE_BYTES && run->proven && run->triggered)
		finish_sprites(decoder, cycle);
}

static void take_sound_write(struct nes *decoder, unsigned index)
{
	struct m6502_bus *bus = &decoder->bus;
	uint64_t cycle = bus->cycle_number + index;
	unsigned a0 = m6502_bus_a0(bus, index);

	bus->span.write_digest =
		span_fold_write(bus->span.write_digest, a0, m6502_bus_data(bus, index));
	if (a0 == 0)
		decoder->sprites = (struct sprite_run){ cycle, cycle, .triggered = true };
	/* This may be $4015, or any other odd register. Only a fetch will tell. */
	if (pattern_matches(decoder->dmc_start, m6502_bus_cycles(bus)[index]))
		decoder->dmc_armed_until = cycle + DMC_SILENCE_CYCLES;
}

static void take_write(struct nes *decoder, unsigned index)
{
	uint16_t lines = m6502_bus_cycles(&decoder->bus)[index];

	if (pattern_matches(decoder->sprite_write, lines)) {
		take_sprite_write(decoder, index);
		return;
	}
	watch_dmc(decoder, index);
	abandon_sprites(decoder, index);
	if (pattern_matches(decoder->mark, lines))
		m6502_bus_mark(&decoder->bus, index);
	else
		take_sound_write(decoder, index);
}

static void skip_block(struct nes *decoder)
{
	decoder->sprites = (struct sprite_run){ 0 };
	if (++decoder->skipped_blocks == RESET_BLOCKS) {
		decoder->bus.span.state = SPAN_NONE;
		decoder->dmc_armed_until = 0;
		decoder->dmc_playing_until = 0;
	}
}

static void step(void *state, const uint8_t *block, uint64_t sample)
{
	struct nes *decoder = state;
	struct m6502_bus *bus = &decoder->bus;
	struct plane writes, sprite_writes;

	if (!m6502_bus_enter(bus, block, sample)) {
		skip_block(decoder);
		return;
	}
	decoder->skipped_blocks = 0;
	decoder->dmc_index = bus->first;
	m6502_bus_find(bus, decoder->device_write, &writes);
	m6502_bus_find(bus, decoder->sprite_write, &sprite_writes);
	FOR_EACH_WORD (word)
		writes.words[word] |= sprite_writes.words[word];
	FOR_EACH_BIT (index, &writes)
		take_write(decoder, index);
	watch_dmc(decoder, bus->count);
	m6502_bus_leave(bus);
}

const struct bus_decoder decoder_nes = { sizeof(struct nes), init, step };
