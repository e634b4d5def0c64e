/* SPDX-License-Identifier: MIT */
#include "tests/conformance/counter_rom.h"

#include <string.h>

#define LOW(word) (uint8_t)(word)
#define HIGH(word) (uint8_t)((word) >> 8)

static void put_words(uint8_t *bytes, const uint16_t *words, size_t size)
{
	for (size_t i = 0; i < size; i++)
		bytes[i] = i % 2 ? LOW(words[i / 2]) : HIGH(words[i / 2]);
}

/* `frame` is the machine's frame mark, and data marks are in the same 256 bytes. */
static void put_68000_code(uint8_t *bytes, const uint16_t frame[4], uint16_t tag)
{
	/* clang-format off */
	const uint16_t code[] = {
		0x363c, 1000, 0x51cb, 0xfffe,		/*       wait for the decoder */
		0x41f9, frame[2], frame[3] & 0xff00,	/*       lea marks,a0 */
		0x243c, tag, 0,				/*       move.l #tag<<16,d2 */
		frame[0], frame[1], frame[2], frame[3],	/* next: */
		0x2002, 0x760f,				/*       move.l d2,d0; moveq #15,d3 */
		0xe598, 0x7203, 0xc240, 0xd241,		/* bits: d1 = twice the next two bits */
		0x4a30, 0x1000, 0x51cb, 0xfff2,		/*       tst.b 0(a0,d1.w); dbra d3,bits */
		0x5282, 0x60e0,				/*       addq.l #1,d2; bra next */
	};
	/* clang-format on */

	put_words(bytes, code, sizeof(code));
}

static GBytes *megadrive_rom(uint16_t tag)
{
	const uint16_t vectors[] = { 0x00ff, 0xfe00, 0x0000, 0x0200 };
	/* Not whole blocks of any cart, and the last is of the size that the maker's tool splits.
	 */
	size_t size = 0x20200;
	uint8_t *rom = g_malloc0(size);

	put_words(rom, vectors, sizeof(vectors));
	g_strlcpy((char *)rom + 0x100, "SEGA MEGA DRIVE", 16);
	put_68000_code(rom + 0x200, (const uint16_t[]){ 0x4cb9, 0, 0x00a1, 0x300c }, tag);
	return g_bytes_new_take(rom, size);
}

static GBytes *amiga_rom(uint16_t tag)
{
	const uint16_t vectors[] = { 0x1111, 0x4ef9, 0x00fc, 0x0200 };
	const uint16_t autovectors[] = { 24, 25, 26, 27, 28, 29, 30, 31 };
	size_t size = 0x40000;
	uint8_t *rom = g_malloc0(size);

	put_words(rom, vectors, sizeof(vectors));
	put_68000_code(rom + 0x200, (const uint16_t[]){ 0x48b9, 1, 0x0080, 0x0004 }, tag);
	put_words(rom + size - sizeof(autovectors), autovectors, sizeof(autovectors));
	return g_bytes_new_take(rom, size);
}

/* Fills in the 16 KiB at $C000. */
static void put_6502_code(uint8_t *bank, uint16_t port, uint16_t tag)
{
	/* clang-format off */
	const uint8_t code[] = {
		0x78, 0xa0, 0, 0xa2, 0,				/*       sei; ldy #0; ldx #0 */
		0xca, 0xd0, 0xfd,				/*       wait for the decoder */
		0xa9, HIGH(tag), 0x8d, LOW(port), HIGH(port),	/* next: the tag */
		0xa9, LOW(tag), 0x8d, LOW(port), HIGH(port),
		0x8c, LOW(port), HIGH(port),			/*       sty port */
		0x8e, LOW(port), HIGH(port),			/*       stx port */
		0xe8, 0xd0, 0xed,				/*       inx; bne next */
		0xc8, 0x4c, 0x08, 0xc0,				/*       iny; jmp next */
	};
	/* clang-format on */

	memcpy(bank, code, sizeof(code));
	bank[0x3ffd] = 0xc0;
}

static GBytes *nes_rom(uint16_t tag)
{
	const uint8_t header[16] = { 'N', 'E', 'S', 0x1a, 2 };
	size_t size = sizeof(header) + 0x8000;
	uint8_t *rom = g_malloc0(size);

	memcpy(rom, header, sizeof(header));
	put_6502_code(rom + sizeof(header) + 0x4000, 0x4801, tag);
	return g_bytes_new_take(rom, size);
}

static GBytes *bbc_rom(uint16_t tag)
{
	uint8_t *rom = g_malloc0(0x4000);

	put_6502_code(rom, 0xfee9, tag);
	return g_bytes_new_take(rom, 0x4000);
}

GBytes *counter_rom_new(const struct machine *machine, uint16_t tag)
{
	if (machine == &machine_megadrive)
		return megadrive_rom(tag);
	if (machine == &machine_amiga)
		return amiga_rom(tag);
	return machine == &machine_nes ? nes_rom(tag) : bbc_rom(tag);
}
