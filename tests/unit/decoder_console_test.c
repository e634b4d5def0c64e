/* SPDX-License-Identifier: MIT */
/* Every decoder against the virtual consoles, and against the CPUs' timing tables. */

#include <string.h>

#include "lib/bus/grid.h"
#include "lib/bus/scan.h"
#include "tests/unit/decoder_roms.h"

enum {
	PASSES = 20
};

static const struct true_span *true_span(const trial *run, unsigned pass)
{
	return &g_array_index(run->true_spans, struct true_span, pass);
}

/* The mark after a pass's begin mark. */
static const struct logged_mark *pass_end(const decoder_log *log, unsigned pass)
{
	const struct logged_mark *end = log_nth(log, MARK_BEGIN, pass) + 1;

	assert_int_equal(end->mark.kind, MARK_END);
	return end;
}

static const struct span *decoded_span(const decoder_log *log, unsigned pass)
{
	return &pass_end(log, pass)->mark.span;
}

static void assert_true_figures(const struct span *span, const struct true_span *expected)
{
	assert_true(span->cycles_known);
	assert_int_equal(span->cycles, expected->cycles);
	assert_int_equal(span->elapsed, expected->elapsed);
	assert_int_equal(span->accesses, expected->accesses);
}

static decoder_log *decode_passes(trial *run, unsigned passes)
{
	decoder_log *log;

	record_passes(run, passes);
	log = trial_decode(run);
	assert_no_fault_from(log, log_nth(log, MARK_BEGIN, 0)->mark.sample);
	return log;
}

static trial *record_random_code(const struct machine *machine, GRand *random)
{
	g_autoptr(GByteArray) code = random_code(machine, random);

	return trial_new(machine, (struct code){ code->data, code->len }, random);
}

static void random_code_is_exact(GRand *random)
{
	for (const struct machine *const *machine = machines; *machine; machine++) {
		g_autoptr(trial) run = record_random_code(*machine, random);
		g_autoptr(decoder_log) log = NULL;

		/* The marks in a user's own ROM launch nothing. */
		if (roll(random, 2))
			trial_set_launch(run, (*machine)->cpu == CPU_68000 ? 1 : 0);
		log = decode_passes(run, PASSES);
		for (unsigned pass = 0; pass < PASSES; pass++) {
			const struct logged_mark *end = pass_end(log, pass);

			assert_true_figures(&end->mark.span, true_span(run, pass));
			if ((*machine)->cpu != CPU_68000)
				assert_int_equal(end[1].mark.byte, PASS_BYTE);
		}
		if (roll(random, 4) == 0)
			assert_same_every_way(*machine, run->region, run->wiring, run->capture,
					      random);
	}
}

static void test_random_code_gives_the_cores_own_counts(void **state)
{
	(void)state;
	for_seeds(60, random_code_is_exact);
}

/* A spike in a long cycle can make it look like two, and then nothing may be claimed. */
static void assert_true_or_unknown(trial *run, unsigned most_unknown)
{
	g_autoptr(decoder_log) log = decode_passes(run, PASSES);
	unsigned unknown = 0;

	for (unsigned pass = 0; pass < PASSES; pass++) {
		struct span span = *decoded_span(log, pass);

		if (!span.cycles_known && unknown++ < most_unknown)
			span = (struct span){ span.elapsed, true_span(run, pass)->cycles,
					      span.accesses, true, 0 };
		assert_true_figures(&span, true_span(run, pass));
	}
}

static void sixteen_channels_are_exact(GRand *random)
{
	const struct machine *machine = roll(random, 2) ? &machine_megadrive : &machine_amiga;
	g_autoptr(GByteArray) code = random_code(machine, random);
	g_autoptr(trial) run = trial_new_wired(machine, &machine->wide_wiring,
					       (struct code){ code->data, code->len }, random);

	assert_true_or_unknown(run, 1);
	if (roll(random, 4) == 0)
		assert_same_every_way(machine, run->region, run->wiring, run->capture, random);
}

static void test_sixteen_channels_give_the_same_counts(void **state)
{
	(void)state;
	for_seeds(100, sixteen_channels_are_exact);
}

static void check_amiga_writes(GRand *random, unsigned most_unknown)
{
	/* move.w #199,d7; move.l d0,(a0); dbra d7,*-2 */
	const struct code code = CODE(0x3e, 0x3c, 0, 199, 0x20, 0x80, 0x51, 0xcf, 0xff, 0xfc);
	g_autoptr(trial) run =
		trial_new_wired(&machine_amiga, &machine_amiga.wide_wiring, code, random);

	assert_true_or_unknown(run, most_unknown);
}

static void many_amiga_writes(GRand *random)
{
	check_amiga_writes(random, 3);
}

static void test_rare_noise_leaves_sixteen_channels_exact(void **state)
{
	/* A spike follows a gap of one sample; noise makes a write look like a TAS. */
	g_autoptr(GRand) late_spike = g_rand_new_with_seed(34);
	g_autoptr(GRand) late_write = g_rand_new_with_seed(42);

	(void)state;
	check_amiga_writes(late_spike, 0);
	check_amiga_writes(late_write, 0);
	for_seeds(30, many_amiga_writes);
}

static const struct wiring *either_wiring(const struct machine *machine, GRand *random)
{
	return roll(random, 2) ? &machine->wide_wiring : &machine->wiring;
}

static void z80_thefts(GRand *random)
{
#define SET_WORD(value, middle) 0x33, 0xfc, value, 0, 0x00, 0xa1, middle, 0x00
#define SET_Z80(address, byte) 0x13, 0xfc, 0, byte, 0x00, 0xa0, 0x00, address
	/* Restarts it on ld a,($8000); ld ($7F11),a; ld b,N; djnz $; jr 0. */
	const struct code start = CODE(
		SET_WORD(1, 0x11), SET_WORD(0, 0x12), SET_WORD(1, 0x12), SET_Z80(0, 0x3a),
		SET_Z80(2, 0x80), SET_Z80(3, 0x32), SET_Z80(4, 0x11), SET_Z80(5, 0x7f),
		SET_Z80(6, 0x06), SET_Z80(7, (uint8_t)(1 + roll(random, 20))), SET_Z80(8, 0x10),
		SET_Z80(9, 0xfe), SET_Z80(10, 0x18), SET_Z80(11, 0xf4), SET_WORD(0, 0x11));
	const struct code wait =
		CODE(0x7e, 30, 0x51, 0xcf, 0xff, 0xfe); /* moveq #30,d7; dbra d7,* */
	g_autoptr(GByteArray) code = random_code(&machine_megadrive, random);
	g_autoptr(trial) run = NULL;
	g_autoptr(decoder_log) log = NULL;
	uint64_t missed = 0;

	g_byte_array_prepend(code, wait.bytes, (unsigned)wait.size);
	g_byte_array_prepend(code, start.bytes, (unsigned)start.size);
	run = trial_new_wired(&machine_megadrive, either_wiring(&machine_megadrive, random),
			      (struct code){ code->data, code->len }, random);
	log = decode_passes(run, PASSES);
	for (unsigned pass = 0; pass < PASSES; pass++) {
		assert_false(decoded_span(log, pass)->cycles_known);
		assert_int_equal(decoded_span(log, pass)->elapsed, true_span(run, pass)->elapsed);
		missed += decoded_span(log, pass)->accesses - true_span(run, pass)->accesses;
	}
	/* About one in ten thousand looks just like a cycle of the 68000's with waits. */
	assert_in_range(missed, 0, 1);
}

static void test_the_z80s_cycles_are_not_the_68000s(void **state)
{
	(void)state;
	for_seeds(40, z80_thefts);
}

static void tables_hold(GRand *random)
{
	const struct {
		const struct machine *machine;
		struct code code;
		unsigned cycles, accesses, least_elapsed, most_elapsed;
	} cases[] = {
		{ &machine_megadrive, { NULL, 0 }, 0, 0, 0, 0 },
		{ &machine_megadrive, CODE(0x4e, 0x71), 4, 1, 4, 6 },	 /* nop */
		{ &machine_megadrive, CODE(0xd0, 0x81), 8, 1, 8, 10 },	 /* add.l d1,d0 */
		{ &machine_megadrive, CODE(0xd1, 0x90), 20, 5, 20, 27 }, /* add.l d0,(a0) */
		{ &machine_amiga, { NULL, 0 }, 0, 0, 0, 0 },
		{ &machine_amiga, CODE(0xd0, 0x81), 8, 1, 8, 8 }, /* add.l d1,d0 */
		{ &machine_amiga, CODE(0x4a, 0x39, 0x00, 0xbf, 0xe0, 0x01), 16, 4, 22,
		  31 }, /* tst.b $bfe001 */
		{ &machine_nes, { NULL, 0 }, 0, 0, 0, 0 },
		{ &machine_nes, CODE(0x8d, 0x14, 0x40), 4, 4, 517, 518 }, /* sta $4014 */
		{ &machine_nes, CODE(0xee, 0x14, 0x40, 0x48, 0x68), 13, 13, 526, 527 },
		{ &machine_nes, CODE(0x8d, 0x00, 0x40, 0x8d, 0x04, 0x20, 0x8d, 0x04, 0x20), 12, 12,
		  12, 12 }, /* sta $4000; sta $2004; sta $2004 */
		{ &machine_bbc, { NULL, 0 }, 0, 0, 0, 0 },
		{ &machine_bbc, CODE(0xad, 0x62, 0xfe), 4, 4, 5, 6 }, /* lda &FE62 */
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(trial) run = trial_new(cases[i].machine, cases[i].code, random);
		g_autoptr(decoder_log) log = decode_passes(run, PASSES);

		for (unsigned pass = 0; pass < PASSES; pass++) {
			const struct span *span = decoded_span(log, pass);

			assert_int_equal(span->cycles, cases[i].cycles);
			assert_int_equal(span->accesses, cases[i].accesses);
			assert_in_range(span->elapsed, cases[i].least_elapsed,
					cases[i].most_elapsed);
			assert_true_figures(span, true_span(run, pass));
		}
	}
}

static void test_single_instructions_match_the_timing_tables(void **state)
{
	(void)state;
	for_seeds(4, tables_hold);
}

static void hidden_megadrive_cycles(GRand *random)
{
#define SET_VDP(high, low) 0x33, 0xfc, high, low, 0x00, 0xc0, 0x00, 0x04
	const struct code codes[] = {
		CODE(0x4a, 0xd0), /* tas (a0) */
		/* Copies 16 words of ROM to VRAM, and gives the DMA time to start. */
		CODE(SET_VDP(0x81, 0x14), SET_VDP(0x93, 16), SET_VDP(0x94, 0), SET_VDP(0x97, 0),
		     SET_VDP(0x40, 0), SET_VDP(0, 0x80), 0x4e, 0x71, 0x4e, 0x71, 0x4e, 0x71),
	};

	for (size_t i = 0; i < G_N_ELEMENTS(codes); i++) {
		g_autoptr(trial) run = trial_new_wired(&machine_megadrive,
						       either_wiring(&machine_megadrive, random),
						       codes[i], random);
		g_autoptr(decoder_log) log = decode_passes(run, PASSES);

		for (unsigned pass = 0; pass < PASSES; pass++) {
			assert_false(decoded_span(log, pass)->cycles_known);
			assert_int_equal(decoded_span(log, pass)->elapsed,
					 true_span(run, pass)->elapsed);
		}
	}
}

static void test_tas_and_vdp_dma_give_only_elapsed(void **state)
{
	(void)state;
	for_seeds(8, hidden_megadrive_cycles);
}

static void sound_writes(GRand *random)
{
	g_autoptr(GByteArray) code = g_byte_array_new();
	g_autoptr(trial) run = NULL;
	g_autoptr(decoder_log) log = NULL;
	struct span expected = { .cycles_known = true };

	for (unsigned count = 1 + roll(random, 40); count; count--) {
		uint8_t address = (uint8_t)roll(random, 0x14), data = (uint8_t)roll(random, 256);

		g_byte_array_append(code, (uint8_t[]){ 0xa9, data, 0x8d, address, 0x40 }, 5);
		expected.write_digest = span_fold_write(expected.write_digest, address & 1, data);
		expected.elapsed = expected.accesses = expected.cycles += 2 + 4;
	}
	run = trial_new(&machine_nes, (struct code){ code->data, code->len }, random);
	log = decode_passes(run, PASSES);
	for (unsigned pass = 0; pass < PASSES; pass++)
		assert_span(decoded_span(log, pass), &expected);
}

static void test_sound_writes_are_digested_and_keep_their_cycles(void **state)
{
	(void)state;
	for_seeds(10, sound_writes);
}

static void dmc_fetches(GRand *random)
{
	/* Loops a sample at a random rate, with or without a sprite DMA. */
	const struct code start = CODE(0xa9, (uint8_t)(0x40 | roll(random, 16)), 0x8d, 0x10, 0x40,
				       0xa9, 0x10, 0x8d, 0x15, 0x40, 0x8d, 0x14, 0x40);
	const unsigned passes = 60;
	/* Longer than a byte lasts at the slowest rate. */
	const struct code wait = CODE(0xa0, 3, 0xa2, 0, 0xca, 0xd0, 0xfd, 0x88, 0xd0, 0xf8);
	bool has_sprites = roll(random, 2), waits = roll(random, 4) == 0;
	g_autoptr(GByteArray) code = random_code(&machine_nes, random);
	g_autoptr(trial) run = NULL;
	g_autoptr(decoder_log) log = NULL;
	unsigned unknown = 0;

	g_byte_array_prepend(code, start.bytes, (unsigned)start.size - (has_sprites ? 0 : 3));
	g_byte_array_append(code, wait.bytes, waits ? (unsigned)wait.size : 0);
	run = trial_new(&machine_nes, (struct code){ code->data, code->len }, random);
	log = decode_passes(run, passes);
	for (unsigned pass = 0; pass < passes; pass++) {
		if (decoded_span(log, pass)->cycles_known)
			assert_true_figures(decoded_span(log, pass), true_span(run, pass));
		else
			unknown++;
	}
	if (waits)
		assert_int_equal(unknown, passes);
}

static void test_dmc_fetches_never_give_wrong_cycles(void **state)
{
	(void)state;
	for_seeds(20, dmc_fetches);
}

static void lost_samples(GRand *random)
{
	/* Sizes that move the phase by enough to be seen. 256 wide samples are one USB packet. */
	const struct {
		const struct machine *machine;
		unsigned samples;
		unsigned delay_blocks; /* Nearly a whole clock shows only in the mean of several. */
	} cases[] = { { &machine_megadrive, 1, 0 },
		      { &machine_megadrive, 2, 0 },
		      { &machine_megadrive, 5, 0 },
		      { &machine_amiga, 1, 0 },
		      { &machine_amiga, 512, 0 },
		      { &machine_nes, 1, 0 },
		      { &machine_nes, 256, 0 },
		      { &machine_bbc, 3, 0 },
		      { &machine_megadrive, 3, 3 * SLIP_BLOCKS },
		      { &machine_nes, 7, 3 * SLIP_BLOCKS } };

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(trial) run = record_random_code(cases[i].machine, random);
		g_autoptr(decoder_log) whole = decode_passes(run, PASSES);
		g_autoptr(decoder_log) log = NULL;
		unsigned sample_size = (unsigned)wiring_sample_size(&run->machine->wiring);
		unsigned at = (unsigned)log_nth(whole, MARK_END, PASSES / 2)->mark.sample + 4096;
		unsigned size = cases[i].samples * sample_size, fault = 0, length;

		record_samples(run, 32768);
		length = run->capture->len;
		if (roll(random, 2)) {
			g_byte_array_remove_range(run->capture, at * sample_size, size);
		} else {
			g_byte_array_set_size(run->capture, length + size);
			memmove(run->capture->data + at * sample_size + size,
				run->capture->data + at * sample_size, length - at * sample_size);
		}
		log = trial_decode(run);
		while (log_nth(log, MARK_FAULT, fault)->mark.sample + 2 * BLOCK_SAMPLES < at)
			fault++;
		/* No mark from after the loss may come before the fault. */
		assert_true(log_nth(log, MARK_FAULT, fault)[-1].mark.sample <=
			    at + cases[i].samples + cases[i].delay_blocks * BLOCK_SAMPLES);
		assert_no_fault_from(log, at + 4 * BLOCK_SAMPLES + 128 * 1024);
	}
}

static void lost_stretch(GRand *random)
{
	const unsigned period = 6;
	g_autoptr(trial) run = trial_new(&machine_bbc, CODE(0xad, 0x62, 0xfe), random);
	g_autoptr(decoder_log) whole = decode_passes(run, PASSES);
	g_autoptr(decoder_log) log = NULL;
	unsigned at = (unsigned)log_nth(whole, MARK_BEGIN, PASSES / 2)->mark.sample, high = 0;

	/* The clock, on the last channel, stays high for a period and a half when stretched. */
	while (high < period + 2)
		high = run->capture->data[2 * ++at + 1] & 0x80 ? high + 1 : 0;
	g_byte_array_remove_range(run->capture, 2 * (at - period), 2 * period);
	record_samples(run, 32768);
	log = trial_decode(run);
	assert_fault_says(log_nth(log, MARK_FAULT, log_count(log, MARK_FAULT) - 1),
			  "out of step with the 1 MHz clock");
}

static void test_a_period_lost_from_a_stretched_cycle_is_a_fault(void **state)
{
	(void)state;
	for_seeds(4, lost_stretch);
}

static void test_lost_or_repeated_samples_are_a_fault(void **state)
{
	(void)state;
	for_seeds(10, lost_samples);
}

static void clock_spikes(GRand *random)
{
	const struct machine *machine = roll(random, 2) ? &machine_nes : &machine_bbc;
	g_autoptr(trial) run = record_random_code(machine, random);
	g_autoptr(decoder_log) whole = decode_passes(run, PASSES);
	uint64_t begin = log_nth(whole, MARK_BEGIN, PASSES - 1)->mark.sample;
	uint64_t end = pass_end(whole, PASSES - 1)->mark.sample;

	g_byte_array_set_size(run->capture, (unsigned)(end + 4 * BLOCK_SAMPLES) * 2);
	for (unsigned tries = 0; tries < 12; tries++) {
		uint64_t at = begin + 8 + roll(random, (unsigned)(end - begin) - 16);
		g_autoptr(decoder_log) log = NULL;
		const struct logged_mark *next;

		run->capture->data[2 * at + 1] ^= 0x80;
		log = trial_decode(run);
		run->capture->data[2 * at + 1] ^= 0x80;
		for (next = log_nth(log, MARK_BEGIN, 0);
		     next->mark.kind != MARK_FAULT && next->mark.sample < end;)
			next++;
		if (next->mark.kind != MARK_FAULT)
			assert_true_figures(&next->mark.span, true_span(run, PASSES - 1));
	}
}

static void test_a_6502_clock_spike_is_a_fault_or_harmless(void **state)
{
	(void)state;
	for_seeds(16, clock_spikes);
}

static const struct logged_mark *last_fault(const decoder_log *log)
{
	return log_nth(log, MARK_FAULT, log_count(log, MARK_FAULT) - 1);
}

static void dead_console(GRand *random)
{
	for (const struct machine *const *machine = machines; *machine; machine++) {
		g_autoptr(trial) run = record_random_code(*machine, random);
		g_autoptr(decoder_log) alive = decode_passes(run, 1);
		g_autoptr(decoder_log) log = NULL;

		console_set_state(run->console, CONSOLE_OFF);
		record_samples(run, 200000);
		log = trial_decode(run);
		assert_in_range(log_count(log, MARK_FAULT) - log_count(alive, MARK_FAULT), 5, 10);
		assert_fault_says(last_fault(log), "check that the console is on");
	}
}

static void test_a_dead_console_keeps_giving_faults(void **state)
{
	(void)state;
	for_seeds(2, dead_console);
}

static void test_a_bbc_in_reset_gives_faults(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(trial) run = record_random_code(&machine_bbc, random);
	g_autoptr(decoder_log) log = NULL;

	(void)state;
	record_passes(run, 1);
	console_set_state(run->console, CONSOLE_RESET);
	record_samples(run, 100000);
	log = trial_decode(run);
	assert_fault_says(last_fault(log), "in reset");
}

static void halted_cpu(GRand *random)
{
	for (const struct machine *const *machine = machines; *machine; machine++) {
		struct code halt =
			(*machine)->cpu == CPU_68000 ? CODE(0x4e, 0x72, 0x27, 0x00) : CODE(0x02);
		g_autoptr(trial) run = trial_new(*machine, halt, random);
		g_autoptr(decoder_log) log = NULL;

		record_samples(run, 500000);
		log = trial_decode(run);
		assert_no_fault_from(log, log_nth(log, MARK_BEGIN, 0)->mark.sample);
		assert_ptr_equal(
			log_nth(log, MARK_BEGIN, 0),
			&g_array_index(log->marks, struct logged_mark, log->marks->len - 1));
	}
}

static void test_a_halted_cpu_gives_no_fault(void **state)
{
	(void)state;
	for_seeds(2, halted_cpu);
}

static void assert_names_clock(const decoder_log *log, double clock_hz)
{
	const char *text = last_fault(log)->fault;

	assert_fault_says(last_fault(log), "measures ");
	assert_float_equal(g_ascii_strtod(strstr(text, "measures ") + strlen("measures "), NULL),
			   (clock_hz / 1e6), (clock_hz / 5e8));
}

static void wrong_rates(GRand *random)
{
	for (const struct machine *const *machine = machines; *machine; machine++) {
		g_autoptr(trial) run = trial_new(*machine, (struct code){ 0 }, random);
		const struct machine_region *other =
			&(*machine)->regions[run->region == (*machine)->regions];
		static const double errors[] = { 0.75, 0.999, 1.001, 1.05 };

		record_samples(run, 300000);
		for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
			struct machine_region wrong = { "wrong", run->region->clock_hz * errors[i],
							0, 0 };
			g_autoptr(decoder_log) log = log_capture(*machine, &wrong, run->capture);

			assert_names_clock(log, run->region->clock_hz);
		}
		if (other->name) {
			g_autoptr(decoder_log) log = log_capture(*machine, other, run->capture);
			g_autofree char *advice = g_strconcat("region = ", run->region->name, NULL);

			assert_names_clock(log, run->region->clock_hz);
			assert_fault_says(last_fault(log), advice);
			assert_int_equal(log_count(log, MARK_END), 0);
		}
	}
}

static void test_a_wrong_rate_names_the_clock_and_the_region(void **state)
{
	(void)state;
	for_seeds(4, wrong_rates);
}

/* Stuck or random lines round a good clock reach the paths that a working console never does. */
static void broken_lines(GRand *random)
{
	for (const struct machine *const *machine = machines; *machine; machine++) {
		g_autoptr(trial) run = record_random_code(*machine, random);

		record_passes(run, PASSES);
		for (unsigned bursts = 8; bursts; bursts--) {
			unsigned mask = roll(random, 256), start = roll(random, run->capture->len);
			unsigned end = start + roll(random, 8000), stride = 1 + roll(random, 2);

			for (unsigned i = start; i < MIN(end, run->capture->len); i += stride)
				run->capture->data[i] ^= (uint8_t)(g_rand_int(random) & mask);
		}
		assert_same_every_way(*machine, run->region, run->wiring, run->capture, random);
	}
}

static void test_noise_decodes_the_same_every_way(void **state)
{
	(void)state;
	for_seeds(10, broken_lines);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		property_test(test_random_code_gives_the_cores_own_counts),
		property_test(test_single_instructions_match_the_timing_tables),
		property_test(test_rare_noise_leaves_sixteen_channels_exact),
		property_test(test_tas_and_vdp_dma_give_only_elapsed),
		property_test(test_sound_writes_are_digested_and_keep_their_cycles),
		property_test(test_dmc_fetches_never_give_wrong_cycles),
		property_test(test_sixteen_channels_give_the_same_counts),
		property_test(test_the_z80s_cycles_are_not_the_68000s),
		property_test(test_lost_or_repeated_samples_are_a_fault),
		property_test(test_a_period_lost_from_a_stretched_cycle_is_a_fault),
		property_test(test_a_6502_clock_spike_is_a_fault_or_harmless),
		property_test(test_a_dead_console_keeps_giving_faults),
		cmocka_unit_test(test_a_bbc_in_reset_gives_faults),
		property_test(test_a_halted_cpu_gives_no_fault),
		property_test(test_a_wrong_rate_names_the_clock_and_the_region),
		property_test(test_noise_decodes_the_same_every_way),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
