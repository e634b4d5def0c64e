/* SPDX-License-Identifier: MIT */
#include "lib/bus/m68k_spikes.h"

#include "lib/base/speed.h"

/* An edge strays by up to this fraction of a sample: 4 ns of jitter, and the error of the fit. */
#define JITTERS_PER_SAMPLE 8

/* How many samples in a row have /AS low, going one way from a position. Stops at half a word. */
static int measure_low(const struct m68k_bus_state *bus, int position, int direction)
{
	unsigned bit = probe_bit(bus->probe, bus->wiring.as);
	int samples = 0;

	while (samples < WORD_SAMPLES / 2 && !(bus->clean[position + samples * direction] & bit))
		samples++;
	return samples;
}

/* Whether a gap between two cycles could cover so many samples from here, and no more. */
static bool fits_gap(const struct m68k_bus_state *bus, int position, int samples)
{
	const struct m68k_calibration *calibration = &bus->calibration;
	int32_t rate = bus->grid->rate, jitter = rate / JITTERS_PER_SAMPLE;
	/* The calibration is of first samples, which trail their edges by half a sample. */
	int32_t since_rise = (uint16_t)(bus->grid->origin + position * rate + rate / 2 -
					calibration->fall - calibration->width);

	return since_rise < rate + jitter &&
	       since_rise + samples * rate > CYCLE_CLOCKS * CLOCK_ONE - calibration->width - jitter;
}

static bool may_be_gap(const struct m68k_bus_state *bus, int spike)
{
	int32_t before = measure_low(bus, spike - 1, -1) * bus->grid->rate;
	int32_t after = measure_low(bus, spike, 1) * bus->grid->rate;
	int32_t least_cycle = bus->calibration.width - CLOCK_ONE / 2;
	unsigned risen = 0;

	for (int i = spike - 1; i <= spike + 3; i++)
		risen |= bus->raw[i];
	return MIN(before, after) > least_cycle &&
	       before + after > least_cycle + CYCLE_CLOCKS * CLOCK_ONE &&
	       !(bus->wiring.other_strobes & ~risen) &&
	       (fits_gap(bus, spike, 2) || fits_gap(bus, spike - 1, 2));
}

bool m68k_gap_may_be_lost(const struct m68k_bus_state *bus)
{
	int32_t safe_gap = 3 * bus->grid->rate + 2 * bus->grid->rate / JITTERS_PER_SAMPLE;
	struct trace raw_high;
	struct plane spikes;

	if (CYCLE_CLOCKS * CLOCK_ONE - bus->calibration.width >= safe_gap)
		return false;
	probe_trace(bus->probe, bus->raw, probe_high(bus->probe, bus->wiring.as), &raw_high);
	FOR_EACH_WORD (word)
		spikes.words[word] = trace_word(&raw_high, word) & trace_word(&bus->strobe, word);
	FOR_EACH_BIT (position, &spikes) {
		if (may_be_gap(bus, (int)position))
			return true;
	}
	return false;
}

/* The address changes between most cycles, and the other strobes rise. */
static bool others_show_gap(const struct m68k_bus_state *bus, int position)
{
	const uint16_t *at = bus->wide + position;
	unsigned strobes = bus->wiring.other_strobes;
	unsigned steady = ~(strobes | probe_bit(bus->probe, bus->wiring.as) |
			    probe_bit(bus->probe, bus->grid->rule->signal));

	return ((at[-1] ^ at[0]) | (at[-1] ^ at[1])) & steady ||
	       ~at[-1] & (at[0] | at[1]) & strobes;
}

/* At least. What follows has not been mended yet, so a spike may seem to cut it short. */
static int measure_next_cycle(const struct m68k_bus_state *bus, int position)
{
	int low = measure_low(bus, position, 1), spike = position + low;
	unsigned bit = probe_bit(bus->probe, bus->wiring.as);

	if (low < 2 || low > 3 || (bus->clean[spike + 1] | bus->clean[spike + 2]) & bit ||
	    others_show_gap(bus, spike))
		return low;
	return low + 3;
}

static bool is_short_gap(struct m68k_bus_state *bus, int position)
{
	int before = measure_low(bus, position - 1, -1),
	    after = measure_next_cycle(bus, position + 1);

	if ((before + 1 + after) * bus->grid->rate < (CYCLE_CLOCKS + 1) * CLOCK_ONE)
		return false;
	/* No cycle is so short. This is the end of the Z80's, whose strobe has risen already. */
	if (after <= 2 && bus->clean[position + after + 2] & probe_bit(bus->probe, bus->wiring.as))
		return false;
	if (others_show_gap(bus, position))
		return true;
	if (position >= 0 && position < BLOCK_SAMPLES && bus->calibration.valid &&
	    fits_gap(bus, position, 1))
		plane_set(&bus->hidden, (unsigned)position);
	return false;
}

/* No cycle is one sample long. Of two lone samples in a row, the second is taken for ringing. */
static void mend_lone_sample(struct m68k_bus_state *bus, int position, uint8_t bit)
{
	uint8_t *at = bus->clean_buffer + WORD_SAMPLES + position;

	if (!((at[-1] ^ at[0]) & (at[0] ^ at[1]) & bit))
		return;
	if (!(at[0] & bit))
		at[at[2] & bit ? 0 : 1] ^= bit;
	else if (!(at[2] & bit) && !is_short_gap(bus, position))
		at[0] ^= bit;
}

#define CLEAN_WORDS (1 + BLOCK_WORDS + AHEAD_WORDS)

VECTORISED static void copy_line(uint8_t *restrict to, const uint8_t *restrict from, uint8_t bit)
{
	for (unsigned i = 0; i < CLEAN_WORDS * WORD_SAMPLES; i++)
		to[i] ^= (to[i] ^ from[i]) & bit;
}

void m68k_keep_short_gaps(struct m68k_bus_state *bus)
{
	const struct probe *probe = bus->probe;
	uint8_t bit = (uint8_t)probe_bit(probe, bus->wiring.as);
	uint64_t raw[CLEAN_WORDS], majority[CLEAN_WORDS];

	probe->scanner->match8(bus->raw - WORD_SAMPLES, CLEAN_WORDS,
			       probe_high(probe, bus->wiring.as), raw);
	probe->scanner->match8(bus->clean_buffer, CLEAN_WORDS, probe_high(probe, bus->wiring.as),
			       majority);
	copy_line(bus->clean_buffer, bus->raw - WORD_SAMPLES, bit);
	/* A run of low samples is measured for up to half a word. */
	raw[0] = (raw[0] & ~(uint64_t)UINT32_MAX) | (majority[0] & UINT32_MAX);
	raw[CLEAN_WORDS - 1] = (raw[CLEAN_WORDS - 1] & INT32_MAX) |
			       (majority[CLEAN_WORDS - 1] & ~(uint64_t)INT32_MAX);
	for (unsigned word = 0; word < CLEAN_WORDS; word++)
		for (uint64_t lone = raw[word] ^ majority[word]; lone; lone &= lone - 1)
			mend_lone_sample(bus, (int)plane_position(word, lone) - WORD_SAMPLES, bit);
}
