/* SPDX-License-Identifier: MIT */
/*
 * What the Amiga's edge connector adds to a 68000's bus: E for a clock, and marks at $800000.
 * Contention, the CIAs and interrupt acknowledges only lengthen /AS, so they are all waits.
 */

#include "lib/bus/m68k_decoder.h"

enum amiga_signal {
	E,
	AS,
	RW,
	A23,
	A22,
	A21,
	A1
};

/* Half of what it takes. Noise can make any write's R/W look a clock late. */
#define TAS_READ_CLOCKS 3

struct amiga_decoder {
	struct m68k_decoder core;
	struct pattern mark;
	uint8_t symbol_of[256]; /* By sample. */
};

static const struct grid_rule clock_rule = {
	.signal = E,
	.divider = 10,
	.min_share = 0.75,
	.step_limit = 0.2, /* A block has only 30 edges to average. */
};

static void init(void *state, struct probe *probe)
{
	struct amiga_decoder *decoder = state;

	m68k_decoder_init(&decoder->core, probe, &clock_rule,
			  (struct m68k_wiring){ .as = AS, .usual_most_clocks = INT16_MAX });
	decoder->mark = probe_pattern(probe, "--- 100");
	for (unsigned sample = 0; sample < G_N_ELEMENTS(decoder->symbol_of); sample++) {
		unsigned first = sample & probe_bit(probe, RW) ? 0 : SYMBOL_BEGIN;

		decoder->symbol_of[sample] = (uint8_t)(first + probe_read(probe, sample, A1, 2));
	}
}

/* With so few edges a false one would move the grid, so each needs three steady samples a side. */
static void find_clock_edges(const struct probe *probe, const uint8_t *block, struct plane *edges)
{
	_Alignas(CACHE_LINE) uint8_t clean[WORD_SAMPLES + BLOCK_SAMPLES];
	struct trace high;

	/* One sample behind, since the one after the block has not come. */
	probe->scanner->despike(block - WORD_SAMPLES - 1, 1 + BLOCK_WORDS, clean);
	probe_trace(probe, clean + WORD_SAMPLES, probe_high(probe, E), &high);
	FOR_EACH_WORD (word) {
		uint64_t after = trace_word(&high, word) & trace_earlier(&high, word, 2);
		uint64_t before = trace_earlier(&high, word, 3) | trace_earlier(&high, word, 5);

		edges->words[word] = after & ~before;
	}
}

/* Only TAS turns from reading to writing under one /AS. Its extra clocks are not waits. */
static void find_tas(struct m68k_bus_state *bus)
{
	const unsigned after = (unsigned)bus->inside - 1;
	const unsigned low = after + TAS_READ_CLOCKS * CLOCK_ONE / (unsigned)bus->grid->rate;
	struct trace writing;

	probe_trace(bus->probe, bus->clean, probe_low(bus->probe, RW), &writing);
	FOR_EACH_WORD (word) {
		uint64_t turned = trace_earlier(&writing, word, after) &
				  ~trace_earlier(&writing, word, after + 1);

		turned &= trace_word(&bus->strobe, word);
		for (unsigned samples = 1; turned && samples <= low; samples++)
			turned &= trace_earlier(&bus->strobe, word, samples);
		bus->hidden.words[word] |= turned;
	}
}

static void find_marks(struct amiga_decoder *decoder)
{
	const struct m68k_bus_state *bus = &decoder->core.bus;
	const uint8_t *addresses = bus->clean - bus->inside;
	struct plane marks;

	bus->probe->scanner->match8(addresses, BLOCK_WORDS, decoder->mark, marks.words);
	FOR_EACH_WORD (word)
		marks.words[word] &= bus->rises.words[word];
	FOR_EACH_BIT (position, &marks)
		m68k_decoder_mark(&decoder->core, position,
				  decoder->symbol_of[addresses[position]]);
}

static void step(void *state, const uint8_t *block, uint64_t sample)
{
	struct amiga_decoder *decoder = state;
	struct m68k_bus_state *bus = &decoder->core.bus;
	struct plane clock_edges;

	block = m68k_decoder_narrow(&decoder->core, block);
	find_clock_edges(bus->probe, block, &clock_edges);
	if (!m68k_decoder_enter(&decoder->core, &clock_edges, block, sample))
		return;
	m68k_bus_time(bus);
	find_tas(bus);
	find_marks(decoder);
	m68k_decoder_leave(&decoder->core);
}

const struct bus_decoder decoder_amiga = { sizeof(struct amiga_decoder), init, step };
