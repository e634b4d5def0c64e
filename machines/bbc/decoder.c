/* SPDX-License-Identifier: MIT */
/* What the BBC Micro's Tube adds to a 6502's bus: a stretched clock, reset, and the marks. */

#include "lib/bus/m6502_bus.h"

enum signal {
	RW = 8,
	TUBE,
	A0,
	A2,
	IRQ,
	A3,
	RST,
	CLOCK
};

#define PERIOD_SAMPLES 6
#define MAX_STRETCH_PERIODS 3

struct bbc {
	struct m6502_bus bus;
	struct pattern mark;
};

static const struct m6502_wiring wiring = {
	.clock = {
		.signal = CLOCK,
		.divider = 1,
		.min_share = 0.3, /* Every cycle may be stretched. */
		/* The clocks are almost locked, so the phase moves a whole sample at a time. */
		.step_limit = 1.5 / PERIOD_SAMPLES,
	},
	.a0 = A0,
	.wide_phases = true,
};

static void init(void *state, struct probe *probe)
{
	struct bbc *decoder = state;

	m6502_bus_init(&decoder->bus, probe, &wiring);
	for (uint8_t periods = 1; periods <= MAX_STRETCH_PERIODS; periods++) {
		for (unsigned samples = periods * PERIOD_SAMPLES - 1U;
		     samples <= periods * PERIOD_SAMPLES + 1U; samples++)
			m6502_bus_allow(&decoder->bus, samples, periods);
	}
	/* A write with /TUBE low, A2 low and A3 high: &FEE8 or &FEE9. */
	decoder->mark = probe_pattern(probe, "-------- 00-0-1");
}

/* The clock runs on through a reset, which must not look like a hang. */
static void check_reset(struct m6502_bus *bus)
{
	struct plane resets;
	int last;

	m6502_bus_find(bus, probe_low(bus->probe, RST), &resets);
	last = plane_find_last(&resets, bus->count);
	if (last < 0)
		return;
	m6502_bus_fault(bus, (unsigned)last,
			"the console is in reset; check the reset relay and the /RST probe");
	bus->span.state = SPAN_NONE;
}

static void step(void *state, const uint8_t *block, uint64_t sample)
{
	struct bbc *decoder = state;
	struct m6502_bus *bus = &decoder->bus;
	struct plane marks;

	if (!m6502_bus_enter(bus, block, sample))
		return;
	check_reset(bus);
	m6502_bus_find(bus, decoder->mark, &marks);
	FOR_EACH_BIT (index, &marks)
		m6502_bus_mark(bus, index);
	m6502_bus_leave(bus);
}

const struct bus_decoder decoder_bbc = { sizeof(struct bbc), init, step };
