/* SPDX-License-Identifier: MIT */
#include "tests/conformance/counter_rom.h"

#include <string.h>

#define LOW(word) (uint8_t)(word)
#define HIGH(word) (uint8_t)((word) >> 8)

static GBytes *megadrive_rom(uint16_t tag)
{
	/* clang-format off */
	const uint16_t code[] = {
		0x363c, 200, 0x51cb, 0xfffe,	/*       wait for the decoder to find the clock */
		0x41f9, 0x00a1, 0x3000,		/*       lea $A13000,a0 */
		0x243c, tag, 0,			/*       move.l #tag<<16,d2 */
		0x4cb9, 0, 0x00a1, 0x300c,	/* next: the frame mark */
		0x2002, 0x760f,			/*       move.l d2,d0; moveq #15,d3 */
		0xe598, 0x7203, 0xc240, 0xd241,	/* bits: d1 = twice the next two bits */
		0x4a30, 0x1000, 0x51cb, 0xfff2,	/*       tst.b 0(a0,d1.w); dbra d3,bits */
		0x5282, 0x60e0,			/*       addq.l #1,d2; bra next */
	};
	/* clang-format on */
	const uint8_t vectors[] = { 0x00, 0xff, 0xfe, 0x00, 0x00, 0x00, 0x02, 0x00 };
	/* Not whole blocks of any cart, and the last is of the size that the maker's tool splits.
	 */
	size_t size = 0x20200;
	uint8_t *rom = g_malloc0(size);

	memcpy(rom, vectors, sizeof(vectors));
	g_strlcpy((char *)rom + 0x100, "SEGA MEGA DRIVE", 16);
	for (size_t i = 0; i < G_N_ELEMENTS(code); i++) {
		rom[0x200 + 2 * i] = HIGH(code[i]);
		rom[0x201 + 2 * i] = LOW(code[i]);
	}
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
	return machine == &machine_nes ? nes_rom(tag) : bbc_rom(tag);
}
