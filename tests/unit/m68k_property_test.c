/* SPDX-License-Identifier: MIT */

/* What must hold of the 68000 for any program and any data. */

#include "tests/unit/m68k_board.h"

#include <stdlib.h>

#include "tests/seed.h"

enum {
	NOP = 0x4E71,
	EXTEND = 0x10,
	OVERFLOW = 0x02
};

static int seed_random(void **state)
{
	print_message("BUSRIG_SEED=%u\n", test_seed());
	*state = g_rand_new_with_seed(test_seed());
	return 0;
}

static int free_random(void **state)
{
	g_rand_free(*state);
	return 0;
}

/* Returns the clocks that it took. */
static uint64_t run_opcode(struct board *board, unsigned opcode)
{
	*board_word(board, BOARD_CODE) = (uint16_t)opcode;
	m68k_jump(&board->cpu, BOARD_CODE);

	uint64_t start = board->cpu.clock;

	board_step(board);
	return board->cpu.clock - start;
}

/* Every vector is even and leads into more random code, so that most programs last. */
static struct board *random_program(uint32_t seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	struct board *board = BOARD_RUNNING(NOP);

	for (size_t i = 0; i < G_N_ELEMENTS(board->ram); i++)
		board->ram[i] = (uint16_t)(g_rand_int(random) & (i < 512 ? 0xFFFE : 0xFFFF));
	for (size_t i = 0; i < 8; i++)
		board->cpu.d[i] = g_rand_int(random);
	board->cpu.interrupt_level = g_rand_int(random) % 8;
	board->bus_cycles = 0;
	return board;
}

static void test_waits_and_slicing_change_nothing_but_the_clock(void **state)
{
	for (unsigned left = 150 * test_soak(); left; left--) {
		uint32_t seed = g_rand_int(*state);
		g_autofree struct board *stepped = random_program(seed);
		g_autofree struct board *waiting = random_program(seed);

		waiting->wait_clocks = 1 + seed % 5;
		for (unsigned step = 0; step < 300; step++)
			board_step(stepped);

		uint64_t end = stepped->cpu.clock + waiting->wait_clocks * stepped->bus_cycles;

		m68k_run(&waiting->cpu, end);
		assert_int_equal(waiting->cpu.clock, end);
		assert_int_equal(waiting->bus_cycles, stepped->bus_cycles);
		assert_int_equal(m68k_pc(&waiting->cpu), m68k_pc(&stepped->cpu));
		assert_int_equal(m68k_sr(&waiting->cpu), m68k_sr(&stepped->cpu));
		assert_memory_equal(waiting->cpu.d, stepped->cpu.d, sizeof(stepped->cpu.d));
		assert_memory_equal(waiting->cpu.a, stepped->cpu.a, sizeof(stepped->cpu.a));
		assert_memory_equal(waiting->ram, stepped->ram, sizeof(stepped->ram));
	}
}

static void test_a_shift_equals_as_many_shifts_by_one(void **state)
{
	g_autofree struct board *board = BOARD_RUNNING(NOP);

	for (unsigned left = 2000 * test_soak(); left; left--) {
		/* Any direction, kind and size, of D0; by 1, or with bit 5 set by D1. */
		unsigned opcode =
			0xE200 | (g_rand_int(*state) & 0x118) | g_rand_int(*state) % 3 << 6;
		uint32_t value = g_rand_int(*state) >> g_rand_int(*state) % 32;
		uint16_t sr = 0x2700 | (g_rand_int(*state) & 0x1F);
		unsigned any_overflow = 0;

		board->cpu.d[0] = value;
		board->cpu.d[1] = 1 + g_rand_int(*state) % 63;
		m68k_set_sr(&board->cpu, sr);
		for (unsigned i = 0; i < board->cpu.d[1]; i++) {
			run_opcode(board, opcode);
			any_overflow |= m68k_sr(&board->cpu) & OVERFLOW;
		}

		uint32_t expected = board->cpu.d[0];
		unsigned expected_sr = m68k_sr(&board->cpu) | any_overflow;

		board->cpu.d[0] = value;
		m68k_set_sr(&board->cpu, sr);
		run_opcode(board, opcode | 0x20);
		assert_int_equal(board->cpu.d[0], expected);
		assert_int_equal(m68k_sr(&board->cpu), expected_sr);
	}
}

static void test_division_undoes_multiplication_within_yachts_bounds(void **state)
{
	g_autofree struct board *board = BOARD_RUNNING(NOP);

	for (unsigned left = 5000 * test_soak(); left; left--) {
		bool is_signed = g_rand_boolean(*state);
		unsigned signed_bit = is_signed ? 0x100 : 0;
		uint32_t factor = g_rand_int(*state) & 0xFFFF;

		board->cpu.d[0] = factor;
		board->cpu.d[1] = 1 + g_rand_int(*state) % 0xFFFF;
		assert_in_range(run_opcode(board, 0xC0C1 | signed_bit), 38, 70);
		assert_in_range(run_opcode(board, 0x80C1 | signed_bit), is_signed ? 120 : 76,
				is_signed ? 156 : 136);
		assert_int_equal(board->cpu.d[0], factor);
	}
}

static unsigned to_bcd(int number)
{
	return (unsigned)(number / 10 << 4 | number % 10);
}

static void test_bcd_is_decimal_arithmetic(void **state)
{
	g_autofree struct board *board = BOARD_RUNNING(NOP);

	(void)state;
	for (int i = 0; i < 100 * 100 * 4; i++) {
		int left = i / 400, right = i / 4 % 100, extend = i & 1, adds = i & 2;
		int result = adds ? left + right + extend : left - right - extend;

		board->cpu.d[0] = to_bcd(left);
		board->cpu.d[1] = to_bcd(right);
		m68k_set_sr(&board->cpu, extend ? 0x2700 | EXTEND : 0x2700);
		run_opcode(board, adds ? 0xC101 : 0x8101);
		assert_int_equal(board->cpu.d[0], to_bcd((result + 100) % 100));
		assert_int_equal(m68k_sr(&board->cpu) & EXTEND,
				 result < 0 || result > 99 ? EXTEND : 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_waits_and_slicing_change_nothing_but_the_clock),
		cmocka_unit_test(test_a_shift_equals_as_many_shifts_by_one),
		cmocka_unit_test(test_division_undoes_multiplication_within_yachts_bounds),
		cmocka_unit_test(test_bcd_is_decimal_arithmetic),
	};

	return cmocka_run_group_tests(tests, seed_random, free_random);
}
