/* SPDX-License-Identifier: MIT */
/* The timing of the virtual NES, by the NESdev wiki, and of the virtual BBC Micro, by jsbeeb. */

#include "tests/unit/recording.h"

#define ABSOLUTE(opcode, address) opcode, (address)&0xff, (address) >> 8
#define LDA(address) ABSOLUTE(0xad, address)
#define STA(address) ABSOLUTE(0x8d, address)
#define INC(address) ABSOLUTE(0xee, address)
#define LDA_X(address) ABSOLUTE(0xbd, address)
#define STA_X(address) ABSOLUTE(0x9d, address)
#define LDX(value) 0xa2, value
#define POKE(address, value) 0xa9, value, STA(address)
#define THREE_CYCLES 0x24, 0x00 /* bit $00 */
#define SPIN 0x18, 0x90, 0xfe	/* clc; bcc * */

#define NES_MARK STA(0x4800)
#define BBC_MARK STA(0xfee8)
/* Times instructions twice, starting in each 1 MHz phase. */
#define BOTH_PHASES(...)                                                                         \
	CODE(LDX(0x80), LDA(0xfe62), BBC_MARK, __VA_ARGS__, BBC_MARK, LDA(0xfe62), THREE_CYCLES, \
	     BBC_MARK, __VA_ARGS__, BBC_MARK)

#define BOOT_CLOCKS 10000

static struct recording *run(const struct machine *machine, const char *region, struct code code,
			     unsigned clocks)
{
	struct recording *recording = recording_new(machine, region, first_seed(), code);

	recording_run(recording, BOOT_CLOCKS + clocks);
	return recording;
}

static uint16_t first_read(const struct recording *recording, uint32_t address)
{
	return recording_cycle(recording, recording_find_cycle(recording, 0, TRUE_READ, address))
		->data;
}

/* The first two spans must start in different phases. */
static void assert_parities(const struct machine *machine, struct code code, unsigned cycles,
			    unsigned shorter, unsigned longer)
{
	struct recording *recording = run(machine, NULL, code, 0);
	const struct true_span *one = recording_span(recording, 0);
	const struct true_span *other = recording_span(recording, 1);

	assert_int_equal(one->cycles, cycles);
	assert_int_equal(other->cycles, cycles);
	assert_int_equal(MIN(one->elapsed, other->elapsed), shorter);
	assert_int_equal(MAX(one->elapsed, other->elapsed), longer);
	recording_free(recording);
}

static void sprite_dma_takes_513_or_514(void **state G_GNUC_UNUSED)
{
	assert_parities(&machine_nes,
			CODE(STA(0x4014), NES_MARK, STA(0x4014), NES_MARK, THREE_CYCLES, NES_MARK,
			     STA(0x4014), NES_MARK),
			4, 4 + 513, 4 + 514);
	/* The second write of INC cannot be halted, and the two start only one DMA. */
	assert_parities(&machine_nes,
			CODE(STA(0x4014), NES_MARK, INC(0x4014), NES_MARK, THREE_CYCLES, NES_MARK,
			     INC(0x4014), NES_MARK),
			6, 6 + 513, 6 + 514);
}

static void dmc_takes_3_to_load_and_4_to_reload(void **state G_GNUC_UNUSED)
{
	/* A sample of 17 bytes at the highest rate, of 54 cycles a bit. */
	struct recording *recording =
		run(&machine_nes, "ntsc",
		    CODE(POKE(0x4010, 0x0f), POKE(0x4013, 1), POKE(0x4015, 0x10), SPIN), 10000);
	uint64_t previous = 0;
	unsigned fetches = 0;

	for (size_t i = recording_find_cycle(recording, 0, TRUE_DMC, 0); i < recording->cycles->len;
	     i = recording_find_cycle(recording, i + 1, TRUE_DMC, 0), fetches++) {
		const struct true_cycle *fetch = recording_cycle(recording, i);

		assert_int_equal(fetch->stalls, fetches ? 4 : 3);
		if (fetches > 1)
			assert_int_equal(fetch->start - previous, 8 * 54);
		previous = fetch->start;
	}
	assert_int_equal(fetches, 17);
	recording_free(recording);
}

static void dmc_takes_2_inside_sprite_dma(void **state G_GNUC_UNUSED)
{
	struct recording *recording =
		run(&machine_nes, "ntsc", CODE(POKE(0x4010, 0x4f), POKE(0x4015, 0x10), STA(0x4014)),
		    200000);
	double stalls = 0, transfers = 0;

	for (size_t i = recording_find_cycle(recording, 0, TRUE_DMA, 0); i < recording->cycles->len;
	     i = recording_find_cycle(recording, i + 1, TRUE_DMA, 0), transfers++)
		stalls += recording_cycle(recording, i)->stalls;
	/* A fetch comes every 432 cycles. */
	assert_between(recording, stalls / transfers - 2 * 516.0 / 432, 513 - 0.1, 514 + 0.1);
	recording_free(recording);
}

static void assert_frame_takes(const char *region, uint8_t mask, double cycles)
{
	const unsigned frames = 12;
	struct recording *recording =
		run(&machine_nes, region,
		    CODE(LDA(0x2002), POKE(0x2001, mask), POKE(0x2000, 0x80), SPIN),
		    (frames + 2) * (unsigned)cycles);
	size_t first = recording_find_cycle(recording, 0, TRUE_READ, 0xfffa), last = first;
	uint64_t elapsed;

	for (unsigned i = 0; i < frames; i++)
		last = recording_find_cycle(recording, last + 1, TRUE_READ, 0xfffa);
	elapsed =
		recording_cycle(recording, last)->start - recording_cycle(recording, first)->start;
	/* An NMI waits for the end of an instruction. */
	assert_between(recording, elapsed, frames * cycles - 3.1, frames * cycles + 3.1);
	recording_free(recording);
}

static void nmi_comes_once_a_frame(void **state G_GNUC_UNUSED)
{
	assert_frame_takes("ntsc", 0x00, 262 * 341 / 3.0);
	assert_frame_takes("ntsc", 0x18, 29780.5);
	assert_frame_takes("pal", 0x18, 33247.5);
}

static void vblank_flag_is_cleared_by_reading_it(void **state G_GNUC_UNUSED)
{
	/* bit $2002; bpl back */
	struct recording *recording = run(
		&machine_nes, "ntsc", CODE(ABSOLUTE(0x2c, 0x2002), 0x10, 0xfb, NES_MARK), 300000);

	/* Polling can fall on the one dot that loses a frame's flag. */
	for (size_t i = 1; i < 3; i++) {
		double frames = (double)recording_span(recording, i)->elapsed / 29780.67;

		assert_between(recording, frames - (frames > 1.5), 0.999, 1.001);
	}
	recording_free(recording);
}

static void nes_memory_is_mirrored_and_open_bus_floats(void **state G_GNUC_UNUSED)
{
	struct recording *recording = run(&machine_nes, "ntsc",
					  CODE(POKE(0x0123, 0x5a), POKE(0x6123, 0xa5), LDA(0x1923),
					       LDA(0x6123), LDA(0x8000), LDA(0x5432), LDA(0x4016)),
					  0);

	assert_int_equal(first_read(recording, 0x1923), 0x5a);
	assert_int_equal(first_read(recording, 0x6123), 0xa5);
	assert_int_equal(first_read(recording, 0x5432), 0x54);
	assert_int_equal(first_read(recording, 0x4016), 0x40);
	recording_free(recording);
}

static void bbc_stretches_only_slow_devices(void **state G_GNUC_UNUSED)
{
	static const uint16_t slow[] = { 0xfc00, 0xfdff, 0xfe1f, 0xfe40, 0xfe7f, 0xfec0, 0xfedf };
	static const uint16_t fast[] = { 0x8000, 0xfbff, 0xfe20, 0xfe3f, 0xfe80,
					 0xfebf, 0xfee0, 0xfeff, 0xff00 };

	for (size_t i = 0; i < G_N_ELEMENTS(slow); i++) {
		assert_parities(&machine_bbc, BOTH_PHASES(LDA(slow[i])), 4, 5, 6);
		assert_parities(&machine_bbc, BOTH_PHASES(STA(slow[i])), 4, 5, 6);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(fast); i++)
		assert_parities(&machine_bbc, BOTH_PHASES(LDA(fast[i])), 4, 4, 4);
}

static void bbc_stretches_dummy_accesses_too(void **state G_GNUC_UNUSED)
{
	assert_parities(&machine_bbc, BOTH_PHASES(INC(0xfe62)), 6, 9, 10);
	assert_parities(&machine_bbc, BOTH_PHASES(STA_X(0xfc00)), 5, 7, 8);
	/* Only the dummy read, of &FE40, is slow. */
	assert_parities(&machine_bbc, BOTH_PHASES(LDA_X(0xfec0)), 5, 6, 7);
}

static void bbc_tube_reads_fe(void **state G_GNUC_UNUSED)
{
	struct recording *recording = run(&machine_bbc, NULL, CODE(LDA(0xfee0), LDA(0xfe4d)), 0);

	assert_int_equal(first_read(recording, 0xfee0), 0xfe);
	assert_int_equal(first_read(recording, 0xfe4d), 0);
	recording_free(recording);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sprite_dma_takes_513_or_514),
		cmocka_unit_test(dmc_takes_3_to_load_and_4_to_reload),
		cmocka_unit_test(dmc_takes_2_inside_sprite_dma),
		cmocka_unit_test(nmi_comes_once_a_frame),
		cmocka_unit_test(vblank_flag_is_cleared_by_reading_it),
		cmocka_unit_test(nes_memory_is_mirrored_and_open_bus_floats),
		cmocka_unit_test(bbc_stretches_only_slow_devices),
		cmocka_unit_test(bbc_stretches_dummy_accesses_too),
		cmocka_unit_test(bbc_tube_reads_fe),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
