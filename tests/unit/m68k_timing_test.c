/* SPDX-License-Identifier: MIT */

/* The 68000 against Motorola's timing tables, with the corrections and bus order of Yacht 1.1. */

#include "lib/cpu/m68k/instructions.h"
#include "tests/unit/m68k_board.h"

#include <string.h>

static const struct example {
	const char *source;
	uint16_t code[3];
	uint32_t d0, d1;
	unsigned clocks;
	const char *bus;
} examples[] = {
	/* What emulators have been seen to get wrong. */
	{ "mulu d1,d0", { 0xC0C1 }, 1, 0, 38, "p 34" },
	{ "mulu d1,d0", { 0xC0C1 }, 1, 0xFFFF, 70, "p 66" },
	{ "divu d1,d0", { 0x80C1 }, 0, 1, 136, "132 p" },
	{ "addq.w #1,a1", { 0x5249 }, 0, 0, 8, "p 4" },
	{ "jmp 2(pc,d0.w)", { 0x4EFB, 0x0002 }, 0, 0, 14, "6 p p" },
	{ "andi.l #1,d0", { 0x0280, 0x0000, 0x0001 }, 0, 0, 16, "p p p 4" },
	{ "bset d1,d0", { 0x03C0 }, 0, 0, 6, "p 2" },
	{ "tas (a0)", { 0x4AD0 }, 0, 0, 14, "R 2 W p" },
	/* Time that depends on data. */
	{ "muls d1,d0", { 0xC1C1 }, 1, 0xFFFF, 40, "p 36" },
	{ "muls d1,d0", { 0xC1C1 }, 1, 0x5555, 70, "p 66" },
	{ "divu d1,d0", { 0x80C1 }, 0x10000, 1, 10, "6 p" },
	{ "divs d1,d0", { 0x81C1 }, 0x10000, 1, 16, "12 p" },
	{ "divs d1,d0", { 0x81C1 }, 0xFFFE0000, 1, 18, "14 p" },
	{ "divs d1,d0", { 0x81C1 }, 0x7FFF, 1, 122, "118 p" },
	{ "divs d1,d0", { 0x81C1 }, 0xFFFFFFFF, 1, 156, "152 p" },
	{ "bset d1,d0", { 0x03C0 }, 0, 16, 8, "p 4" },
	{ "bclr d1,d0", { 0x0380 }, 0, 15, 8, "p 4" },
	{ "bclr #16,d0", { 0x0880, 0x0010 }, 0, 0, 14, "p p 6" },
	{ "lsl.w d1,d0", { 0xE368 }, 0, 64, 6, "p 2" },
	{ "lsl.w #8,d0", { 0xE148 }, 0, 0, 22, "p 18" },
	{ "ror.l d1,d0", { 0xE2B8 }, 0, 63, 134, "p 130" },
	{ "st d0", { 0x50C0 }, 0, 0, 6, "p 2" },
	{ "sf d0", { 0x51C0 }, 0, 0, 4, "p" },
	{ "dbf d0,*", { 0x51C8, 0xFFFE }, 1, 0, 10, "2 p p" },
	{ "dbf d0,*", { 0x51C8, 0xFFFE }, 0, 0, 14, "2 p p p" },
	{ "dbt d0,*", { 0x50C8, 0xFFFE }, 0, 0, 12, "4 p p" },
	{ "bne.s *", { 0x66FE }, 0, 0, 10, "2 p p" },
	{ "beq.s *", { 0x67FE }, 0, 0, 8, "4 p" },
	{ "beq.w *", { 0x6700, 0xFFFE }, 0, 0, 12, "4 p p" },
	/* The place of the prefetch. */
	{ "move.w d0,(a0)", { 0x3080 }, 0, 0, 8, "w p" },
	{ "move.w d0,-(a0)", { 0x3100 }, 0, 0, 8, "p w" },
	{ "move.w d0,($4000).l", { 0x33C0, 0x0000, 0x4000 }, 0, 0, 16, "p p w p" },
	{ "move.w (a0),($4000).l", { 0x33D0, 0x0000, 0x4000 }, 0, 0, 20, "r p w p p" },
	{ "move.l 2(a0,d0.w),2(a1)", { 0x2370, 0x0002, 0x0002 }, 0, 0, 30, "2 p r r p w w p" },
	{ "move.w 2(pc),d0", { 0x303A, 0x0000 }, 0, 0, 12, "p p p" },
	{ "add.l (a0),d0", { 0xD090 }, 0, 0, 14, "r r p 2" },
	{ "add.l d1,d0", { 0xD081 }, 0, 0, 8, "p 4" },
	{ "add.l d0,(a0)", { 0xD190 }, 0, 0, 20, "r r p w w" },
	{ "clr.w (a0)", { 0x4250 }, 0, 0, 12, "r p w" },
	{ "addx.l -(a0),-(a1)", { 0xD388 }, 0, 0, 30, "2 r r r r w p w" },
	{ "cmpm.l (a0)+,(a1)+", { 0xB388 }, 0, 0, 20, "r r r r p" },
	{ "abcd d1,d0", { 0xC101 }, 0, 0, 6, "p 2" },
	{ "movem.w (a0)+,d0-d1", { 0x4C98, 0x0003 }, 0, 0, 20, "p r r r p" },
	{ "movem.l d0-d1,-(a7)", { 0x48E7, 0xC000 }, 0, 0, 24, "p w w w w p" },
	{ "movep.l d0,2(a0)", { 0x01C8, 0x0002 }, 0, 0, 24, "p w w w w p" },
	{ "lea 2(a0,d0.w),a1", { 0x43F0, 0x0002 }, 0, 0, 12, "2 p 2 p" },
	{ "pea (a0)", { 0x4850 }, 0, 0, 12, "p w w" },
	{ "link a6,#-4", { 0x4E56, 0xFFFC }, 0, 0, 16, "p w w p" },
	{ "jsr (a0)", { 0x4E90 }, 0, 0, 16, "p w w p" },
	{ "bsr.s *", { 0x61FE }, 0, 0, 18, "2 w w p p" },
	{ "rts", { 0x4E75 }, 0, 0, 16, "r r p p" },
	{ "rtr", { 0x4E77 }, 0, 0, 20, "r r r p p" },
	{ "move.w #$2700,sr", { 0x46FC, 0x2700 }, 0, 0, 16, "p 4 p p" },
	{ "ori.b #1,ccr", { 0x003C, 0x0001 }, 0, 0, 20, "p 8 p p" },
	{ "reset", { 0x4E70 }, 0, 0, 132, "128 p" },
};

static void test_instructions_take_the_tabulated_cycles(void **state)
{
	(void)state;
	for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
		const struct example *example = &examples[i];
		g_autofree struct board *board = board_new(example->code, sizeof(example->code));

		board->cpu.d[0] = example->d0;
		board->cpu.d[1] = example->d1;
		board->cpu.clock = 0;
		if (strcmp(board_step(board), example->bus) != 0 ||
		    board->cpu.clock != example->clocks)
			fail_msg("%s: \"%s\" in %u clocks, not \"%s\" in %u", example->source,
				 board->log, (unsigned)board->cpu.clock, example->bus,
				 example->clocks);
	}
}

static void test_movem_with_no_registers_still_reads_a_word(void **state)
{
	g_autofree struct board *board = BOARD_RUNNING(0x4CB9, 0, 0, BOARD_DATA);

	(void)state;
	assert_string_equal(board_step(board), "p p p r p");
}

static void test_a_prefetched_instruction_runs_although_overwritten(void **state)
{
	/* move.w d1,(a0), which turns the moveq #1,d0 after it into moveq #2,d0 */
	g_autofree struct board *board = BOARD_RUNNING(0x3081, 0x7001);

	(void)state;
	board->cpu.a[0] = BOARD_CODE + 2;
	board->cpu.d[1] = 0x7002;
	board_step(board);
	board_step(board);
	assert_int_equal(*board_word(board, BOARD_CODE + 2), 0x7002);
	assert_int_equal(board->cpu.d[0], 1);
}

/*
 * The counts are those of `objdump -m m68k:68000` 2.40, less what it accepts and a 68000 does not:
 * its swbeg pseudo-instruction ($4AFD), 64 of subq.b to An, and 237 coprocessor opcodes in line F.
 */
static void test_each_line_has_its_number_of_instructions(void **state)
{
	static const unsigned expected[16] = { 2988, 2650, 3538, 3538, 1958, 3584, 4096, 2048,
					       3256, 3768, 0,	 3768, 3448, 3768, 3408, 0 };
	unsigned counts[16] = { 0 };

	(void)state;
	for (unsigned opcode = 0; opcode <= 0xFFFF; opcode++)
		counts[opcode >> 12] += m68k_decode((uint16_t)opcode) != &m68k_instructions[0];
	for (unsigned line = 0; line < 16; line++)
		assert_int_equal(counts[line], expected[line]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_instructions_take_the_tabulated_cycles),
		cmocka_unit_test(test_movem_with_no_registers_still_reads_a_word),
		cmocka_unit_test(test_a_prefetched_instruction_runs_although_overwritten),
		cmocka_unit_test(test_each_line_has_its_number_of_instructions),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
