/* SPDX-License-Identifier: MIT */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "lib/rom/rom.h"

#include <cmocka.h>

#include "tests/seed.h"

#define BLOCK 0x4000

static GByteArray *random_bytes(GRand *random, size_t size)
{
	GByteArray *bytes = g_byte_array_set_size(g_byte_array_new(), (guint)size);

	for (size_t i = 0; i < size; i++)
		bytes->data[i] = (uint8_t)g_rand_int(random);
	return bytes;
}

static void assert_refused(const struct machine *machine, const void *file, size_t size,
			   const char *reason)
{
	struct error err;

	assert_null(rom_new(machine, file, size, &err));
	assert_int_equal(err.class, ERROR_INPUT);
	if (!strstr(err.message, reason))
		fail_msg("'%s' does not mention '%s'", err.message, reason);
}

static void assert_gives(const GByteArray *file, const char *form, const GByteArray *plain)
{
	struct error err;
	struct rom *rom = rom_new(&machine_megadrive, file->data, file->len, &err);

	assert_non_null(rom);
	assert_string_equal(rom->form, form);
	assert_int_equal(rom->size, plain->len);
	assert_memory_equal(rom->bytes, plain->data, plain->len);
	rom_free(rom);
}

static void check_megadrive_forms(GRand *random)
{
	guint size = BLOCK * (guint)g_rand_int_range(random, 1, 6);
	g_autoptr(GByteArray) plain = random_bytes(random, size);
	g_autoptr(GByteArray) swapped = random_bytes(random, size);
	g_autoptr(GByteArray) smd = random_bytes(random, 512);
	g_autoptr(GByteArray) copied = random_bytes(random, 512);
	g_autoptr(GByteArray) mdx = random_bytes(random, size + 5);

	memcpy(plain->data + 0x100, g_rand_boolean(random) ? "SEGA " : " SEGA", 5);
	for (guint i = 0; i < size; i++) {
		swapped->data[i] = plain->data[i % 2 ? i - 1 : i + 1];
		mdx->data[i + 4] = plain->data[i] ^ 0x40;
	}
	for (guint block = 0; block < size; block += BLOCK) {
		for (guint odd = 1; odd < BLOCK; odd += 2)
			g_byte_array_append(smd, plain->data + block + odd, 1);
		for (guint even = 0; even < BLOCK; even += 2)
			g_byte_array_append(smd, plain->data + block + even, 1);
	}
	g_byte_array_append(copied, plain->data, size);

	assert_gives(plain, "plain", plain);
	assert_gives(swapped, "byte-swapped", plain);
	assert_gives(smd, "interleaved", plain);
	assert_gives(copied, "plain after a copier's header", plain);
	assert_gives(mdx, "mdx", plain);
	assert_refused(&machine_megadrive, swapped->data, size - 1, "cut short");
	if (size > BLOCK)
		assert_refused(&machine_megadrive, smd->data, smd->len - 1024, "cut short");
	assert_refused(&machine_nes, smd->data, smd->len, "for the Mega Drive");
	assert_gives(g_byte_array_remove_range(smd, 0, 512), "interleaved", plain);
}

static void every_megadrive_form_gives_the_plain_rom(void **state)
{
	for (unsigned i = 0; i < 20 * test_soak(); i++)
		check_megadrive_forms(*state);
}

static void a_wrong_checksum_is_only_a_warning(void **state)
{
	uint8_t file[0x204] = {
		[0x100] = 'S', 'E', 'G', 'A', [0x18e] = 0x00, 0x02, [0x200] = 0xff, 0xff, 0x00, 0x03
	};
	struct error err;
	struct rom *rom = rom_new(&machine_megadrive, file, sizeof(file), &err);

	(void)state;
	assert_null(rom->warning);
	rom_free(rom);
	file[0x202] = 0x12;
	rom = rom_new(&machine_megadrive, file, sizeof(file), &err);
	assert_non_null(strstr(rom->warning, "$1202"));
	rom_free(rom);
}

static void nes_headers_give_their_layouts(void **state)
{
	static const struct {
		uint8_t header[17];
		size_t file_size, rom_size;
		const char *form;
		struct nes_layout layout;
	} examples[] = {
		{ "NES\x1a\2\1\1", 40976, 40976, "iNES", { 16, 32768, 8192, 0, 0, false } },
		{ "NES\x1a\1\0\x24\x40", 16912, 16912, "iNES", { 528, 16384, 0, 66, 0, true } },
		/* A title after the data, and a signature that would read as mapper 65. */
		{ "NES\x1a\1\0\x10"
		  "DiskDude!",
		  16528,
		  16400,
		  "iNES",
		  { 16, 16384, 0, 1, 0, false } },
		{ "NES\x1a\0\1\x40\x38\x21\x01",
		  0x402010,
		  0x402010,
		  "NES 2.0",
		  { 16, 0x400000, 8192, 0x134, 2, false } },
		/* The exponent form: 2^13 * 3 bytes. */
		{ "NES\x1a\x35\0\0\x08\0\x0f",
		  24592,
		  24592,
		  "NES 2.0",
		  { 16, 24576, 0, 0, 0, false } },
		{ "NES\x1a\1\0\0\x08\0\0\0\0\0\0\1",
		  20000,
		  20000,
		  "NES 2.0",
		  { 16, 16384, 0, 0, 0, false } },
	};

	(void)state;
	for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
		const struct nes_layout *layout = &examples[i].layout;
		g_autofree uint8_t *file = g_malloc0(examples[i].file_size);
		struct error err;

		memcpy(file, examples[i].header, 16);

		struct rom *rom = rom_new(&machine_nes, file, examples[i].file_size, &err);

		assert_non_null(rom);
		assert_string_equal(rom->form, examples[i].form);
		assert_int_equal(rom->size, examples[i].rom_size);
		assert_int_equal(rom->nes.prg_offset, layout->prg_offset);
		assert_int_equal(rom->nes.prg_size, layout->prg_size);
		assert_int_equal(rom->nes.chr_size, layout->chr_size);
		assert_int_equal(rom->nes.mapper, layout->mapper);
		assert_int_equal(rom->nes.submapper, layout->submapper);
		assert_int_equal(rom->nes.has_trainer, layout->has_trainer);
		/* A cart reads the header for itself. */
		assert_int_equal(rom->bytes[7] & 0xf0, layout->mapper & 0xf0);
		rom_free(rom);
		assert_refused(&machine_nes, file,
			       layout->prg_offset + layout->prg_size + layout->chr_size - 1,
			       "cut short");
	}
}

static void amiga_roms_are_put_high_byte_first(void **state)
{
	(void)state;
	for (size_t size = 0x40000; size <= 0x80000; size *= 2) {
		g_autofree uint8_t *file = memcpy(g_malloc0(size), "\x14\x11\xf9\x4e", 4);
		struct error err;

		file[size - 2] = 0x1f;

		struct rom *swapped = rom_new(&machine_amiga, file, size, &err);
		struct rom *plain = rom_new(&machine_amiga, swapped->bytes, size, &err);

		assert_string_equal(swapped->form, "byte-swapped");
		assert_string_equal(plain->form, "plain");
		assert_memory_equal(plain->bytes, "\x11\x14\x4e\xf9", 4);
		assert_int_equal(plain->bytes[size - 1], 0x1f);
		assert_refused(&machine_amiga, file, size - 2, "exactly");
		assert_refused(&machine_amiga, file + 2, size - 2, "$4EF9");
		assert_refused(&machine_megadrive, file, size, "for the Amiga");
		rom_free(swapped);
		rom_free(plain);
	}
	assert_refused(&machine_amiga, "AMIROMTYPE1.", 12, "encrypted");
}

static void other_files_are_refused_with_the_reason(void **state)
{
	static const uint8_t zeros[0x8000], nes[16] = "NES\x1a";

	(void)state;
	assert_refused(&machine_megadrive, NULL, 0, "empty");
	assert_refused(&machine_megadrive, zeros, sizeof(zeros), "\"SEGA\"");
	assert_refused(&machine_megadrive, nes, sizeof(nes), "for the NES");
	assert_refused(&machine_megadrive, "PK\3\4....", 8, "unpack");
	assert_refused(&machine_nes, zeros, sizeof(zeros), "16-byte header");
	assert_refused(&machine_nes, nes, sizeof(nes), "no PRG");
	assert_refused(&machine_bbc, zeros, sizeof(zeros), "exactly 16384");
}

static void any_nes_header_is_refused_or_lies_within_the_file(void **state)
{
	g_autoptr(GByteArray) file = random_bytes(*state, 0x10000);
	unsigned accepted = 0;

	for (unsigned i = 0; i < 5000 * test_soak(); i++) {
		size_t size = (size_t)g_rand_int_range(*state, 16, (gint32)file->len);
		struct error err;

		memcpy(file->data, "NES\x1a", 4);
		for (size_t j = 4; j < 16; j++)
			file->data[j] =
				(uint8_t)(g_rand_int(*state) >> (g_rand_boolean(*state) ? 0 : 31));

		struct rom *rom = rom_new(&machine_nes, file->data, size, &err);

		if (rom) {
			assert_in_range(rom->nes.prg_offset + rom->nes.prg_size + rom->nes.chr_size,
					17, rom->size);
			assert_true(rom->size <= size);
			accepted++;
		}
		rom_free(rom);
	}
	assert_true(accepted > 0);
}

int main(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_prestate(every_megadrive_form_gives_the_plain_rom, random),
		cmocka_unit_test(a_wrong_checksum_is_only_a_warning),
		cmocka_unit_test(nes_headers_give_their_layouts),
		cmocka_unit_test(amiga_roms_are_put_high_byte_first),
		cmocka_unit_test(other_files_are_refused_with_the_reason),
		cmocka_unit_test_prestate(any_nes_header_is_refused_or_lies_within_the_file,
					  random),
	};

	print_message("BUSRIG_SEED=%u\n", test_seed());
	return cmocka_run_group_tests(tests, NULL, NULL);
}
