/* SPDX-License-Identifier: MIT */
/* The samples of the virtual consoles: true to the bus, and as imperfect as they should be. */

#include <math.h>

#include "tests/unit/recording.h"

#define BOOT_CLOCKS 10000
#define SEEDS 60

enum {
	VCLK,
	AS,
	TIME,
	CAS0,
	LWR,
	A1
};
enum {
	RW = 8,
	SELECT,
	BBC_RST = 14,
	M6502_CLOCK
};

/* lea $8000.w,a0; move.w (a0),d0; move.b d0,(a0); move.l d0,(a0); tas (a0); tst.b $A13005; mulu */
#define MEGADRIVE_MIX \
	CODE(0x41f8, 0x8000, 0x3010, 0x1080, 0x2080, 0x4ad0, 0x4a39, 0x00a1, 0x3005, 0xc0c0)
/* inx; stx $0234; lda $0300,x; sta $4801; sta $C800; inc $FE62; sta $FEE9; lda $FC01 */
#define M6502_MIX                                                                                \
	CODE(0xe8, 0x8e, 0x34, 0x02, 0xbd, 0x00, 0x03, 0x8d, 0x01, 0x48, 0x8d, 0x00, 0xc8, 0xee, \
	     0x62, 0xfe, 0x8d, 0xe9, 0xfe, 0xad, 0x01, 0xfc)

/* The least and the most that a figure was, over many benches. */
struct spread {
	double least, most;
};

#define NO_SPREAD ((struct spread){ INFINITY, -INFINITY })

static void spread_add(struct spread *spread, double value)
{
	*spread = (struct spread){ fmin(spread->least, value), fmax(spread->most, value) };
}

/* The benches must stay within `slack` of the range, and come within `reach` of both corners. */
static void assert_spans_range(struct spread spread, double low, double high, double slack,
			       double reach)
{
	if (spread.least < low - slack || spread.least > low + reach ||
	    spread.most > high + slack || spread.most < high - reach)
		fail_msg("%g to %g, not %g to %g, with BUSRIG_SEED=%" G_GUINT64_FORMAT,
			 spread.least, spread.most, low, high, first_seed());
}

static struct recording *start(const struct machine *machine, uint64_t seed)
{
	const char *region = machine->regions[1].name && seed % 2 ? "pal" : NULL;

	return recording_new(machine, region, seed,
			     machine->cpu == CPU_68000 ? MEGADRIVE_MIX : M6502_MIX);
}

static double sample_ns(const struct recording *recording)
{
	return 1e9 / recording->machine->wiring.sample_rate_hz;
}

static double clock_samples(const struct recording *recording)
{
	return recording->machine->wiring.sample_rate_hz / recording->region->clock_hz;
}

static size_t count_level(const struct recording *recording, unsigned channel, bool level)
{
	size_t count = 0;

	for (size_t i = 0; i < recording_length(recording); i++)
		count += recording_level(recording, i, channel) == level;
	return count;
}

static void check_68000_lines(const struct recording *recording, size_t last_low,
			      const struct true_cycle *cycle)
{
	unsigned sample = recording_sample(recording, last_low - 1);
	bool reads_cart = cycle->kind == TRUE_READ && cycle->address < 0xe00000;

	assert_between(recording, sample >> A1 ^ (cycle->address >> 1 & 7), 0, 0);
	assert_between(recording, (sample >> TIME & 1) ^ (cycle->address >> 8 != 0xa130), 0, 0);
	assert_between(recording, (sample >> CAS0 & 1) ^ !reads_cart, 0, 0);
	if (cycle->kind != TRUE_WRITE)
		assert_between(recording, sample >> LWR & 1, 1, 1);
}

static void megadrive_samples_show_every_cycle(void **state G_GNUC_UNUSED)
{
	struct spread width_ns = NO_SPREAD, ppm = NO_SPREAD, low_ns = NO_SPREAD;

	for (uint64_t seed = first_seed(); seed < end_seed(SEEDS); seed++) {
		struct recording *recording = start(&machine_megadrive, seed);
		const size_t cycles = 6000;
		double clock = clock_samples(recording), extra = 0, nominal = 0, late = 0;
		size_t first_fall, fall, rise;

		console_set_spikes(recording->console, (struct spikes){ 0 });
		recording_run(recording, BOOT_CLOCKS + 12 * cycles);
		first_fall = rise = recording_find_edge(recording, 8, AS, false);
		for (size_t i = 0; i < cycles; i++) {
			const struct true_cycle *cycle = recording_cycle(recording, i);

			fall = recording_find_edge(recording, i ? rise : first_fall - 1, AS, false);
			rise = recording_find_edge(recording, fall, AS, true);
			check_68000_lines(recording, rise - 1, cycle);
			/* From the start of S2 to the start of S7. */
			extra += (double)(rise - fall) - (cycle->clocks - 2 + 4.0 / 7) * clock;
			nominal = (double)(cycle->start - recording_cycle(recording, 0)->start) *
				  clock;
			late = (double)(fall - first_fall) - nominal;
			assert_between(recording, fabs(late) - nominal * 300e-6, -INFINITY, 1.3);
		}
		spread_add(&width_ns, extra / (double)cycles * sample_ns(recording));
		spread_add(&ppm, late / nominal * 1e6);
		spread_add(&low_ns, (double)count_level(recording, VCLK, false) /
					    (double)recording_length(recording) * clock *
					    sample_ns(recording));
		assert_true(recording_count_edges(recording, LWR, false) > 0);
		recording_free(recording);
	}
	assert_spans_range(width_ns, 0 - 60 - 25, 62 - 3, 3, 30);
	assert_spans_range(ppm, -300, 300, 10, 110);
	assert_spans_range(low_ns, 56 - 25, 56, 2, 1);
}

/* Counts samples that differ from both neighbours. */
static double count_lone_samples(const struct recording *recording, unsigned channel)
{
	double count = 0;

	for (size_t i = 1; i + 1 < recording_length(recording); i++)
		count += recording_level(recording, i, channel) !=
				 recording_level(recording, i - 1, channel) &&
			 recording_level(recording, i, channel) !=
				 recording_level(recording, i + 1, channel);
	return count;
}

static void megadrive_lines_have_spikes_and_noise(void **state G_GNUC_UNUSED)
{
	struct spread clock_spikes = NO_SPREAD;
	double strobe_spikes = 0;

	for (uint64_t seed = first_seed(); seed < end_seed(SEEDS / 2); seed++) {
		struct recording *drawn = start(&machine_megadrive, seed);
		struct recording *clean = start(&machine_megadrive, seed);
		double wrong = 0;

		console_set_spikes(clean->console, (struct spikes){ 0 });
		recording_run(drawn, 60000);
		recording_run(clean, 60000);
		for (size_t i = 0; i < recording_length(drawn); i++)
			wrong += (recording_sample(drawn, i) ^ recording_sample(clean, i)) >> VCLK &
				 1;
		spread_add(&clock_spikes, wrong / (double)recording_length(drawn));
		strobe_spikes += count_lone_samples(drawn, TIME);
		assert_between(clean, count_lone_samples(clean, TIME), 0, 0);
		assert_between(clean, count_lone_samples(clean, A1), 1000, INFINITY);
		recording_free(drawn);
		recording_free(clean);
	}
	assert_true(clock_spikes.least < 1e-4 && clock_spikes.most > 0.8e-3 &&
		    clock_spikes.most < 1.4e-3);
	assert_true(strobe_spikes > 10);
}

static void ringing_follows_an_edge(void **state G_GNUC_UNUSED)
{
	struct recording *ringing = start(&machine_megadrive, first_seed());
	struct recording *clean = start(&machine_megadrive, first_seed());
	unsigned bounces = 0;

	console_set_spikes(ringing->console, (struct spikes){ .ringing = 1e-2 });
	console_set_spikes(clean->console, (struct spikes){ 0 });
	recording_run(ringing, 20000);
	recording_run(clean, 20000);
	for (size_t i = 2; i < recording_length(clean); i++) {
		if (recording_level(ringing, i, AS) == recording_level(clean, i, AS))
			continue;
		assert_true(recording_level(clean, i - 2, AS) != recording_level(clean, i - 1, AS));
		bounces++;
	}
	assert_true(bounces > 10);
	recording_free(ringing);
	recording_free(clean);
}

/* Channels 8 to 14, as the wiring should show a cycle. */
static unsigned control_lines(const struct machine *machine, const struct true_cycle *cycle)
{
	unsigned address = cycle->address, lines = (cycle->kind == TRUE_READ) | (address & 1) << 2;

	if (machine == &machine_nes)
		return lines | (address < 0x8000 ? 2 : 0) | (address >> 11 & 0xf) << 3;
	return lines | (address >> 5 != 0xfee0 >> 5 ? 2 : 0) | (address & 4) << 1 | 0x10 |
	       (address & 8) << 2 | 0x40;
}

/* The fall that ends the first write. A NES in reset may hold R/W low, but never moves it. */
static size_t find_first_write(const struct recording *recording)
{
	size_t fall = recording_find_edge(recording, 8, M6502_CLOCK, false);

	while (!recording_level(recording, fall - 2, RW))
		fall = recording_find_edge(recording, fall, M6502_CLOCK, false);
	while (recording_level(recording, fall - 2, RW))
		fall = recording_find_edge(recording, fall, M6502_CLOCK, false);
	return fall;
}

/* The BBC's RAM and devices are late, and hold their data past the fall. */
static bool data_comes_late(const struct machine *machine, const struct true_cycle *cycle)
{
	return machine == &machine_bbc && cycle->kind == TRUE_READ &&
	       (cycle->address < 0x8000 || cycle->stalls);
}

struct m6502_findings {
	double high_ns; /* Of cycles that are not stretched. */
	double ppm;
	unsigned unsettled; /* Cycles whose data was wrong in the first high sample. */
	unsigned stale;	    /* Cycles whose select was. */
	unsigned long_lows;
};

static struct m6502_findings check_6502_cycles(const struct recording *recording, size_t count)
{
	struct m6502_findings found = { 0 };
	size_t first = recording_find_cycle(recording, 0, TRUE_WRITE, 0x0234) + 1;
	size_t first_fall = find_first_write(recording), fall = first_fall;
	double clock = clock_samples(recording), plain = 0, clocks = 0;

	for (size_t i = first; i < first + count; i++) {
		const struct true_cycle *cycle = recording_cycle(recording, i);
		size_t rise = recording_find_edge(recording, fall, M6502_CLOCK, true), start = fall;
		unsigned lines = control_lines(recording->machine, cycle), data;

		fall = recording_find_edge(recording, rise, M6502_CLOCK, false);
		assert_between(recording, (double)(fall - start) - cycle->clocks * clock, -1.13,
			       1.13);
		assert_between(recording,
			       (recording_sample(recording, fall - 2) >> RW & 0x7f) ^ lines, 0, 0);
		data = recording_sample(recording,
					fall - !data_comes_late(recording->machine, cycle));
		assert_between(recording, (data & 0xff) ^ cycle->data, 0, 0);
		assert_between(recording, rise - start >= 8, cycle->clocks == 3,
			       cycle->clocks == 3);

		found.unsettled += (recording_sample(recording, rise) & 0xff) != cycle->data;
		found.stale += recording_level(recording, rise, SELECT) != (lines >> 1 & 1);
		found.long_lows += cycle->clocks == 3;
		found.high_ns += cycle->stalls ? 0 : (double)(fall - rise) * sample_ns(recording);
		plain += !cycle->stalls;
		clocks += cycle->clocks;
	}
	found.high_ns /= plain;
	found.ppm = ((double)(fall - first_fall) / (clocks * clock) - 1) * 1e6;
	return found;
}

static void nes_samples_show_every_cycle(void **state G_GNUC_UNUSED)
{
	struct spread high_share = NO_SPREAD, stale_share = NO_SPREAD, ppm = NO_SPREAD;

	for (uint64_t seed = first_seed(); seed < end_seed(SEEDS); seed++) {
		struct recording *recording = start(&machine_nes, seed);
		struct m6502_findings found;

		recording_run(recording, BOOT_CLOCKS + 20000);
		found = check_6502_cycles(recording, 20000);
		spread_add(&high_share, found.high_ns * 1e-9 * recording->region->clock_hz);
		spread_add(&stale_share, found.stale / 20000.0);
		spread_add(&ppm, found.ppm);
		assert_between(recording, found.unsettled, 10000, 20000);
		recording_free(recording);
	}
	assert_spans_range(high_share, 0.59, 0.72, 0.01, 0.005);
	assert_spans_range(ppm, -200, 200, 10, 20);
	assert_true(stale_share.least < 0.05 && stale_share.most > 0.3);
}

static void bbc_samples_show_every_cycle(void **state G_GNUC_UNUSED)
{
	struct spread high_ns = NO_SPREAD, ppm = NO_SPREAD;
	unsigned locked = 0;

	for (uint64_t seed = first_seed(); seed < end_seed(SEEDS); seed++) {
		struct recording *recording = start(&machine_bbc, seed);
		struct m6502_findings found;

		recording_run(recording, BOOT_CLOCKS + 25000);
		found = check_6502_cycles(recording, 20000);
		/* Only a moving phase can measure a pulse to better than a sample. */
		if (fabs(found.ppm) > 100)
			spread_add(&high_ns, found.high_ns);
		locked += fabs(found.ppm) < 1;
		spread_add(&ppm, found.ppm);
		assert_between(recording, found.long_lows, 100, 2000);
		assert_between(recording, found.unsettled, 1000, 20000);
		assert_between(recording, count_lone_samples(recording, SELECT), 100, INFINITY);
		assert_between(recording, recording_count_edges(recording, BBC_RST, true), 2, 10);
		recording_free(recording);
	}
	assert_spans_range(high_ns, 235, 270, 5, 2);
	assert_spans_range(ppm, -200, 200, 10, 20);
	assert_true(locked > 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(megadrive_samples_show_every_cycle),
		cmocka_unit_test(megadrive_lines_have_spikes_and_noise),
		cmocka_unit_test(ringing_follows_an_edge),
		cmocka_unit_test(nes_samples_show_every_cycle),
		cmocka_unit_test(bbc_samples_show_every_cycle),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
