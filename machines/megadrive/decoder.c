/* SPDX-License-Identifier: MIT */
/* What the Mega Drive's cartridge slot adds to a 68000's bus: marks on /TIME, and the VDP's DMA. */

#include <string.h>

#include "machines/megadrive/decoder.h"

#define TAS_CLOCKS 10

static const struct grid_rule clock_rule = {
	.signal = VCLK,
	.divider = 1,
	.min_share = 0.55, /* A narrowed low pulse falls between samples one time in four. */
	.step_limit = 0.1,
	.slip_limit = 0.025, /* Losing three samples moves the phase by 0.04. */
};

static const struct grid_rule wide_clock_rule = {
	.signal = VCLK,
	.divider = 1,
	.min_share = 0.55,
	.step_limit = 0.1,
	.slip_limit = 0.025, /* Losing eleven samples moves the phase by 0.03. */
	.is_aliased = true,
};

#define MOST_CAS0_VOTES 64

static void init(void *state, struct probe *probe)
{
	struct megadrive_decoder *decoder = state;
	struct m68k_wiring *wiring = &decoder->core.bus.wiring;

	m68k_decoder_init(&decoder->core, probe,
			  wiring_sample_size(probe->config.wiring) > 1 ? &wide_clock_rule
								       : &clock_rule,
			  (struct m68k_wiring){ .as = AS,
						.usual_most_clocks = TAS_CLOCKS - 1,
						.drop_others = megadrive_drop_z80 });
	wiring->write_strobe = probe_bit(probe, LWR);
	wiring->other_strobes = probe_bit(probe, CAS0) | wiring->write_strobe;
	for (unsigned sample = 0; sample < G_N_ELEMENTS(decoder->symbol_of); sample++)
		decoder->symbol_of[sample] = (uint8_t)probe_read(probe, sample, A1, 3);
}

/*
 * Reads a strobe round the end of a cycle, where one low sample is a spike. /LWR falls a clock late
 * and trails its cause, so on a slow bench most of its pulse comes after /AS has risen.
 */
static unsigned count_strobe(const struct m68k_bus_state *bus, unsigned position,
			     enum megadrive_signal signal)
{
	const uint64_t each_byte = 0x0101010101010101;
	uint64_t samples;

	memcpy(&samples, bus->raw + position - 5, sizeof(samples));
	samples = ~samples >> bus->probe->places[signal] & each_byte;
	/* The same time has only the middle four. */
	if (bus->is_wide)
		samples &= 0x0000ffffffff0000;
	return (unsigned)(samples * each_byte >> 56);
}

/* DMA shows as /CAS0 falling while /AS stays high for longer than their delays can differ. */
static void find_dma(struct m68k_bus_state *bus)
{
	const unsigned wait = bus->is_wide ? 1 : 3;
	struct trace cas0;

	probe_trace(bus->probe, bus->clean, probe_low(bus->probe, CAS0), &cas0);
	FOR_EACH_WORD (word) {
		uint64_t fell =
			trace_earlier(&cas0, word, wait) & ~trace_earlier(&cas0, word, wait + 1);
		uint64_t busy =
			trace_word(&bus->strobe, word) | trace_earlier(&bus->strobe, word, wait);

		bus->hidden.words[word] |= fell & ~busy;
	}
}

/* TAS holds /AS through a read and a write that has no strobe. Its extra clocks are not waits. */
static void find_tas(struct m68k_bus_state *bus)
{
	FOR_EACH_BIT (position, &bus->long_cycles) {
		if (count_strobe(bus, position, CAS0) < 2 &&
		    count_strobe(bus, position, LWR) < (bus->is_wide ? 1U : 2U))
			plane_set(&bus->hidden, position);
	}
}

/*
 * Only a read is a mark. One low sample of /LWR is a spike, or what a spike left of a short write,
 * and /CAS0 tells which on a console whose marks have it. With 16 leads, a write may show no /LWR.
 */
static void take_time_cycle(struct megadrive_decoder *decoder, unsigned position)
{
	const struct m68k_bus_state *bus = &decoder->core.bus;
	unsigned writing = count_strobe(bus, position, LWR);
	bool reading = count_strobe(bus, position, CAS0) >= 2;

	if (writing == 0)
		decoder->cas0_votes = CLAMP(decoder->cas0_votes + (reading ? 1 : -1),
					    -MOST_CAS0_VOTES, MOST_CAS0_VOTES);
	if (writing < 2 && (reading || decoder->cas0_votes <= 0))
		m68k_decoder_mark(&decoder->core, position,
				  decoder->symbol_of[(bus->clean + position)[-2]]);
}

static void find_marks(struct megadrive_decoder *decoder)
{
	const struct m68k_bus_state *bus = &decoder->core.bus;
	struct trace time;
	struct plane cycles;

	probe_trace(bus->probe, bus->clean, probe_low(bus->probe, TIME), &time);
	/* A spike can move an edge of /TIME past one of these samples, but not both. */
	FOR_EACH_WORD (word)
		cycles.words[word] = bus->rises.words[word] &
				     (trace_earlier(&time, word, 2) |
				      trace_earlier(&time, word, (unsigned)bus->inside));
	FOR_EACH_BIT (position, &cycles)
		take_time_cycle(decoder, position);
}

static void step(void *state, const uint8_t *block, uint64_t sample)
{
	struct megadrive_decoder *decoder = state;
	struct m68k_bus_state *bus = &decoder->core.bus;
	struct trace clock;
	struct plane clock_edges;

	block = m68k_decoder_narrow(&decoder->core, block);
	probe_trace(bus->probe, block, probe_high(bus->probe, VCLK), &clock);
	if (bus->is_wide)
		memcpy(clock_edges.words, clock.words + 1, sizeof(clock_edges.words));
	else
		trace_find_starts(&clock, &clock_edges);
	if (!m68k_decoder_enter(&decoder->core, &clock_edges, block, sample))
		return;
	find_dma(bus);
	m68k_bus_time(bus);
	megadrive_check_refresh(decoder);
	find_tas(bus);
	megadrive_hide_odd_gaps(decoder);
	find_marks(decoder);
	m68k_decoder_leave(&decoder->core);
}

const struct bus_decoder decoder_megadrive = { sizeof(struct megadrive_decoder), init, step };
