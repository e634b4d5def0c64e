/* SPDX-License-Identifier: MIT */
/* The tracer against the CPU core, the virtual consoles and the 65C02's data sheet. */
#include <inttypes.h>

#include "tests/unit/recording.h"
#include "tests/unit/trace_program.h"

#define ALL_PINS (PIN_RW | PIN_SYNC | PIN_RDY | PIN_A0 | PIN_NOT_RESET)

static struct trace_record trace(const GArray *samples, enum trace_cpu cpu, unsigned pins,
				 uint64_t seed)
{
	struct trace_config config = trace_program_config(cpu, pins);

	return trace_record_new(&config, (const void *)samples->data, samples->len, seed);
}

static void check(bool condition, const char *what, uint64_t seed,
		  const struct trace_record *record)
{
	if (!condition)
		fail_msg("seed %" PRIu64 ": %s (%u steps, %" PRIu64 " contradictions, %" PRIu64
			 " clocks skipped)",
			 seed, what, record->steps->len, record->totals.contradictions,
			 record->totals.skipped_clocks);
}

static void with_sync_every_step_is_the_cores(void **state)
{
	(void)state;
	for (uint64_t seed = first_seed(); seed < end_seed(12); seed++) {
		struct trace_program program = trace_program_run(seed, 40000, seed % 2);
		struct trace_record record = trace(program.samples, TRACE_NMOS, ALL_PINS, seed);

		check(record.steps->len == program.steps->len, "steps are missing", seed, &record);
		check(!trace_record_count_wrong(&record, program.steps), "steps are wrong", seed,
		      &record);
		trace_record_clear(&record);
		trace_program_clear(&program);
	}
}

/* Random code is the hardest case: unstable opcodes keep making the registers unknown. */
static void without_sync_nearly_every_step_is_found_and_none_is_wrong(void **state)
{
	(void)state;
	for (uint64_t seed = first_seed(); seed < end_seed(12); seed++) {
		struct trace_program program = trace_program_run(seed, 40000, seed % 2);
		struct trace_record record =
			trace(program.samples, TRACE_NMOS, ALL_PINS & ~PIN_SYNC, seed);

		check(record.steps->len > program.steps->len * 0.9, "steps are missing", seed,
		      &record);
		check(!record.totals.contradictions, "a clean bus was doubted", seed, &record);
		check(!trace_record_count_wrong(&record, program.steps), "steps are wrong", seed,
		      &record);
		trace_record_clear(&record);
		trace_program_clear(&program);
	}
}

static void damage_is_placed_and_the_rest_is_followed(void **state)
{
	enum {
		FIRST = 20000,
		LENGTH = 40,
		REACH = 600
	};

	(void)state;
	for (uint64_t seed = first_seed(); seed < end_seed(12); seed++) {
		struct trace_program program = trace_program_run(seed, 40000, false);
		g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)seed);

		for (unsigned i = FIRST; i < FIRST + LENGTH; i++)
			g_array_index(program.samples, uint16_t, i) ^=
				(uint16_t)(g_rand_int(random) & 0x3ff);

		struct trace_record record = trace(program.samples, TRACE_NMOS, ALL_PINS, seed);
		const struct trace_event *event = (const void *)record.events->data;

		check(record.totals.contradictions > 0, "the damage went unseen", seed, &record);
		while (event->kind != TRACE_CONTRADICTION)
			event++;
		assert_in_range(event->clock, FIRST - 8, FIRST + LENGTH);
		assert_in_range(record.totals.skipped_clocks, LENGTH - 8, REACH);
		check(record.steps->len > program.steps->len - REACH, "steps are missing", seed,
		      &record);
		check(!trace_record_count_wrong(&record, program.steps), "steps are wrong", seed,
		      &record);
		trace_record_clear(&record);
		trace_program_clear(&program);
	}
}

static void one_wrong_bit_in_an_idle_loop_is_found(void **state)
{
	enum {
		FETCH = PIN_SYNC | PIN_RW,
		PASSES = 4000
	};
	/* At $8000: lda $10, sta $11, jmp $8000. */
	static const uint16_t pass[] = { FETCH | 0xa5, PIN_RW | 0x10, PIN_RW | 0x2a,
					 FETCH | 0x85, PIN_RW | 0x11, 0x2a,
					 FETCH | 0x4c, PIN_RW,	      PIN_RW | 0x80 };
	const unsigned length = G_N_ELEMENTS(pass);

	(void)state;
	for (uint64_t seed = first_seed(); seed < end_seed(200); seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)seed);
		g_autoptr(GArray) samples = g_array_new(false, false, sizeof(uint16_t));
		unsigned start = length * (unsigned)g_rand_int_range(random, 100, PASSES - 100);
		bool is_data = g_rand_boolean(random);
		unsigned cycle = is_data ? 5 : (unsigned)g_rand_int_range(random, 0, (int)length);

		for (unsigned i = 0; i < PASSES; i++)
			g_array_append_vals(samples, pass, length);
		g_array_index(samples, uint16_t, start + cycle) ^= is_data ? 1 : PIN_SYNC;

		struct trace_record record = trace(samples, TRACE_NMOS, PIN_RW | PIN_SYNC, seed);
		const struct trace_event *event = (const void *)record.events->data;

		check(record.totals.contradictions == 1, "it was not found once", seed, &record);
		while (event->kind != TRACE_CONTRADICTION)
			event++;
		assert_in_range(event->clock, start + cycle - 3, start + cycle);
		check(record.steps->len > 3 * (PASSES - 20), "steps are missing", seed, &record);
		FOR_EACH_IN_ARRAY (const struct traced_step, step, record.steps)
			assert_int_equal(step->address, 0x8000 + step->clock % length / 3 * 2);
		trace_record_clear(&record);
	}
}

/* A few cycles are stretched, and after a few falls the clock rings. */
static GArray *oversample(const GArray *cycles, unsigned period, uint64_t seed, GArray *stretches)
{
	g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)seed);
	GArray *samples = g_array_new(false, false, sizeof(uint16_t));

	for (unsigned i = 0; i < cycles->len; i++) {
		unsigned stretch = i > 0 && g_rand_int_range(random, 0, 300) == 0;
		bool rings = i > 0 && g_rand_int_range(random, 0, 300) == 0;

		for (unsigned sample = 0; sample < (1 + stretch) * period; sample++) {
			bool is_high = sample >= period / 2 || (rings && sample == 1);
			uint16_t levels =
				g_array_index(cycles, uint16_t, i) | (is_high ? PIN_CLOCK : 0);

			g_array_append_val(samples, levels);
		}
		g_array_append_val(stretches, stretch);
	}
	return g_array_append_vals(samples, &(uint16_t){ 0 }, 1);
}

static void an_uneven_clock_changes_only_the_stalls(void **state)
{
	(void)state;
	for (uint64_t seed = first_seed(); seed < end_seed(6); seed++) {
		struct trace_program program = trace_program_run(seed, 20000, seed % 2);
		struct trace_config config = trace_program_config(TRACE_NMOS, ALL_PINS | PIN_CLOCK);
		unsigned period = 6 + (unsigned)(seed % 7);
		g_autoptr(GArray) stretches = g_array_new(false, false, sizeof(unsigned));
		g_autoptr(GArray) samples = oversample(program.samples, period, seed, stretches);
		uint64_t cycle = 0, added = 0;

		for (unsigned i = 0; i < program.steps->len; i++) {
			struct traced_step *step =
				&g_array_index(program.steps, struct traced_step, i);
			uint64_t start = step->clock, end = start + step->cycles + step->stalls;

			for (; cycle < start; cycle++)
				added += g_array_index(stretches, unsigned, cycle);
			step->clock += added;
			for (uint64_t own = start; own < end; own++)
				step->stalls += g_array_index(stretches, unsigned, own);
		}
		config.clock_samples = period;
		config.clock_stretches = config.is_skew_fixed = true;

		struct trace_record record =
			trace_record_new(&config, (const void *)samples->data, samples->len, seed);

		check(record.steps->len == program.steps->len, "steps are missing", seed, &record);
		check(!trace_record_count_wrong(&record, program.steps), "steps are wrong", seed,
		      &record);
		trace_record_clear(&record);
		trace_program_clear(&program);
	}
}

static void noise_gives_no_instructions(void **state)
{
	(void)state;
	for (uint64_t seed = first_seed(); seed < end_seed(8); seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)seed);
		g_autoptr(GArray) samples = g_array_new(false, false, sizeof(uint16_t));

		while (samples->len < 15000)
			g_array_append_vals(samples, &(uint16_t){ (uint16_t)g_rand_int(random) },
					    1);

		struct trace_record record =
			trace(samples, seed % 3, seed % 2 ? PIN_RW : PIN_RW | PIN_SYNC, seed);

		/* The last few cycles have nothing after them to be contradicted by. */
		check(record.steps->len < 8, "noise passed for code", seed, &record);
		trace_record_clear(&record);
	}
}

/* Each instruction's bus, from the R65C02's data sheet. 0x100 marks a write. */
static void the_65c02_has_its_own_instructions_and_timing(void **state)
{
	static const struct {
		unsigned address, cycles;
		uint16_t bus[8];
	} steps[] = {
		{ 0, 3, { 0x4c, 0xf0, 0x20 } },			  /* jmp $20f0 */
		{ 0x20f0, 2, { 0xf8, 0x18 } },			  /* sed */
		{ 0x20f1, 2, { 0x18, 0xa9 } },			  /* clc */
		{ 0x20f2, 2, { 0xa9, 0x99 } },			  /* lda #$99 */
		{ 0x20f4, 3, { 0x69, 0x01, 0xf0 } },		  /* adc #1 */
		{ 0x20f6, 3, { 0xf0, 0x01, 0xff } },		  /* beq, as Z is valid */
		{ 0x20f9, 5, { 0xb7, 0x10, 0x01, 0x01, 0x109 } }, /* smb3 $10 */
		{ 0x20fb,
		  7,
		  { 0xbf, 0x10, 0x09, 0x09, 0x12, 0x00, 0x00 } },	/* bbs3, across a page */
		{ 0x2110, 5, { 0x0f, 0x10, 0x09, 0x09, 0x12 } },	/* bbr0, not taken */
		{ 0x2113, 1, { 0x03 } },				/* nop */
		{ 0x2114, 2, { 0xa2, 0x02 } },				/* ldx #2 */
		{ 0x2116, 6, { 0x1e, 0x00, 0x30, 0x41, 0x41, 0x182 } }, /* asl $3000,x */
		{ 0x2119, 7, { 0xfe, 0x00, 0x30, 0x82, 0x82, 0x82, 0x183 } }, /* inc $3000,x */
		{ 0x211c, 5, { 0x92, 0x20, 0x00, 0x40, 0x100 } },	      /* sta ($20) */
		{ 0x211e, 3, { 0xda, 0x7c, 0x102 } },			      /* phx */
		{ 0x211f, 6, { 0x7c, 0x00, 0x50, 0x50, 0x34, 0x12 } },	      /* jmp ($5000,x) */
		{ 0x1234, 3, { 0x80, 0x10, 0x00 } },			      /* bra */
		{ 0x1246, 6, { 0x20, 0x00, 0x00, 0x112, 0x148, 0x60 } },      /* jsr $6000 */
	};
	enum {
		ROUNDS = 8,
		COUNT = G_N_ELEMENTS(steps)
	};
	g_autoptr(GArray) samples = g_array_new(false, false, sizeof(uint16_t));

	(void)state;
	for (unsigned i = 0; i < ROUNDS * COUNT; i++) {
		for (unsigned cycle = 0; cycle < steps[i % COUNT].cycles; cycle++) {
			uint16_t levels = (uint16_t)((steps[i % COUNT].bus[cycle] ^ PIN_RW) |
						     (cycle ? 0 : PIN_SYNC));

			g_array_append_val(samples, levels);
		}
	}
	for (unsigned pins = PIN_RW; pins <= (PIN_RW | PIN_SYNC); pins += PIN_SYNC) {
		struct trace_record record = trace(samples, TRACE_65C02, pins, 1);

		assert_int_equal(record.totals.contradictions, 0);
		assert_in_range(record.steps->len, (ROUNDS - 2) * COUNT, ROUNDS * COUNT);
		/* The last round lacks its JSR. */
		for (unsigned i = 1; i < COUNT - 1; i++) {
			const struct traced_step *step =
				&g_array_index(record.steps, struct traced_step,
					       record.steps->len - (COUNT - 1) + i);

			assert_int_equal(step->address, steps[i].address);
			assert_int_equal(step->cycles, steps[i].cycles);
		}
		trace_record_clear(&record);
	}
}

/* What a console's samples give, against its own count of stalls and its own fetches. */
static void follow_console(const struct machine *machine, uint64_t seed, struct skew skew,
			   struct code code)
{
	struct recording *recording = recording_new(machine, NULL, seed, code);
	struct trace_config config;
	size_t at = 0;

	recording_run(recording, 120000);
	trace_config_init(&config, machine);
	for (unsigned channel = 0; channel < machine->wiring.channel_count; channel++)
		trace_config_wire(&config, machine->wiring.channels[channel], channel);
	config.clock_samples = machine->wiring.sample_rate_hz / recording->region->clock_hz;
	config.reset_address = M6502_ORIGIN;
	config.skew = skew;

	struct trace_record record = trace_record_new(
		&config, (const void *)recording->samples->data, recording_length(recording), seed);
	uint64_t stalls = 0, true_stalls = 0;

	check(record.steps->len > 2000 && record.totals.resets == 1 &&
		      !record.totals.contradictions,
	      "the program was not followed throughout", seed, &record);
	while (recording_cycle(recording, at)->address != 0xfffd)
		at++;
	at++;
	/* Too little follows the last steps to show whether a sample fetch is in them. */
	for (unsigned i = 0; i + 4 < record.steps->len; i++) {
		const struct traced_step *step =
			&g_array_index(record.steps, struct traced_step, i);

		for (unsigned cycle = 0; cycle < step->cycles; at++) {
			const struct true_cycle *real = recording_cycle(recording, at);

			true_stalls += real->stalls;
			if (real->kind <= TRUE_WRITE && cycle++ == 0)
				check(real->address == step->address, "an address is wrong", seed,
				      &record);
		}
		stalls += step->stalls;
	}
	/* A sprite DMA goes to the store that starts it, and so may be one step ahead. */
	if (stalls > true_stalls && recording_cycle(recording, at)->kind == TRUE_DMA)
		true_stalls += recording_cycle(recording, at)->stalls;
	check(stalls == true_stalls && stalls > 1000, "the stalls differ", seed, &record);
	trace_record_clear(&record);
	recording_free(recording);
}

static void follow_nes_dma(uint64_t seed)
{
	follow_console(&machine_nes, seed, (struct skew){ -1, -1, false },
		       CODE(0xa9, 0x4f, 0x8d, 0x10, 0x40, /* Loop at the fastest rate. */
			    0xa9, 0x03, 0x8d, 0x13, 0x40, /* The samples are this code. */
			    0xa9, 0x10, 0x8d, 0x15, 0x40, 0xa9, 0x80, 0x8d, 0x00, 0x20, /* NMI */
			    0xa2, (uint16_t)(20 + seed % 9), 0xea, 0xa9, 0x01, 0xa9,
			    0x02,				/* This looks like a fetch. */
			    0xad, 0x15, 0x40, 0xf0, 0x01, 0xc8, /* The bus hides $4015. */
			    0x2c, 0x02, 0x20, 0xad, 0x16, 0x40, 0xfe, 0xf0, 0x02, 0x48, 0x68, 0xca,
			    0xd0, 0xe7, 0x8d, 0x14, 0x40));
}

static void both_kinds_of_nes_dma_are_stalls(void **state)
{
	(void)state;
	for (uint64_t seed = first_seed(); seed < end_seed(8); seed++)
		follow_nes_dma(seed);
}

/* On this seed, one piece has 62 cycles, in which only a wrong skew finds steps. */
static void a_short_piece_leaves_the_skew_alone(void **state)
{
	(void)state;
	follow_nes_dma(36);
}

#define SLOW_DEVICES                                                                             \
	CODE(0xa2, 0x09, 0xad, 0x40, 0xfe, 0x75, 0x70, 0x95, 0x70, 0x8d, 0x60, 0xfe, 0xee, 0x00, \
	     0x20, 0xca, 0xd0, 0xf0)

static void a_stretched_clock_gives_stalls(void **state)
{
	(void)state;
	for (uint64_t seed = first_seed(); seed < end_seed(6); seed++)
		follow_console(&machine_bbc, seed, (struct skew){ -1, -1, true }, SLOW_DEVICES);
}

/* On this seed, ROM data is gone by the fall and RAM data is not there before it. */
static void a_skew_that_fails_is_replaced(void **state)
{
	(void)state;
	follow_console(&machine_bbc, 6, (struct skew){ -3, -3, false }, SLOW_DEVICES);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(with_sync_every_step_is_the_cores),
		cmocka_unit_test(without_sync_nearly_every_step_is_found_and_none_is_wrong),
		cmocka_unit_test(damage_is_placed_and_the_rest_is_followed),
		cmocka_unit_test(one_wrong_bit_in_an_idle_loop_is_found),
		cmocka_unit_test(an_uneven_clock_changes_only_the_stalls),
		cmocka_unit_test(noise_gives_no_instructions),
		cmocka_unit_test(the_65c02_has_its_own_instructions_and_timing),
		cmocka_unit_test(both_kinds_of_nes_dma_are_stalls),
		cmocka_unit_test(a_short_piece_leaves_the_skew_alone),
		cmocka_unit_test(a_stretched_clock_gives_stalls),
		cmocka_unit_test(a_skew_that_fails_is_replaced),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
