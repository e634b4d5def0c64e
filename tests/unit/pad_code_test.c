/* SPDX-License-Identifier: MIT */
/* Seeded calls of a pad routine, made into a table and played back on the CPU cores. */

#include "kinds/programs/measure/pad/code.h"
#include "lib/cpu/m6502.h"
#include "tests/unit/m68k_board.h"
#include "tests/unit/seeded.h"

#define GAMES 40
#define CALLS 1000
#define EXTRA_CALLS 3
#define SAMPLED 3
#define PLACES 0x300
#define CURSOR 0x400
#define ORIGIN 0x2400
#define RETURN 0x1000
#define STACK 0x800
#define MOST_STEPS 200

struct game {
	struct pad_log log;
	struct pad_code code;
	uint8_t first_cursor[PAD_CURSOR_SIZE];
	uint32_t player, start;
};

static uint32_t draw_changed_bits(GRand *random, const struct machine *machine, size_t value)
{
	static const uint32_t widths[] = { 0xff, 0xffff, 0xffffffff };
	bool is_68000 = machine->cpu == CPU_68000;

	if (value == PAD_FLAGS)
		return is_68000 ? 0x1f : 0xcf;
	if (!is_68000 && value == PAD_A)
		return 0xff;
	if (g_rand_boolean(random) || (!is_68000 && value > PAD_Y && value < PAD_FLAGS))
		return 0;
	if (!is_68000 || value >= PAD_REGISTERS)
		return 0xff;
	return widths[value >= PAD_A0 ? 2 : g_rand_int_range(random, 0, 3)];
}

/* From a change in most calls, which needs several blocks, to rows that outlast a byte's count. */
static void make_game(struct arena *arena, GRand *random, const struct machine *machine,
		      struct game *game)
{
	const struct pad_coder *coder =
		machine->cpu == CPU_68000 ? &pad_coder_68000 : &pad_coder_6502;
	struct pad_log *log = &game->log;
	int odds = 2 << g_rand_int_range(random, 0, 9);
	uint32_t values[PAD_REGISTERS + SAMPLED];

	*game = (struct game){ { arena, .machine = machine },
			       .code = { arena, machine, ORIGIN, CURSOR,
					 .first_cursor = game->first_cursor } };
	for (int i = 0; i < SAMPLED; i++)
		LIST_ADD(arena, log->sampled, PLACES + i);
	for (size_t i = 0; i < PAD_CURSOR_SIZE; i++)
		game->first_cursor[i] = (uint8_t)g_rand_int(random);
	for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
		log->changed_bits[i] = draw_changed_bits(random, machine, i);
	for (int call = 0; call < CALLS; call++) {
		bool changes = call == 0 || g_rand_int_range(random, 0, odds) == 0;

		for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
			if (changes)
				values[i] = g_rand_int(random) & log->changed_bits[i];
			LIST_ADD(arena, log->values, values[i]);
		}
	}

	struct pad_table table = pad_table_of(arena, log);

	game->player = coder->add_player(&game->code, &table);
	game->start = pad_code_here(&game->code);
	coder->add_start(&game->code);
	coder->add_jump(&game->code, RETURN);
	assert_true(pad_code_here(&game->code) < 0x10000);
}

/* What the routine never changed must be left as the caller had it. */
static void check_value(const struct game *game, int call, size_t value, uint32_t before,
			uint32_t after)
{
	const struct pad_log *log = &game->log;
	uint32_t bits = log->changed_bits[value];
	uint32_t logged =
		log->values.items[(size_t)MIN(call, CALLS - 1) * pad_log_width(log) + value];

	assert_int_equal(after, (logged & bits) | (before & ~bits));
}

static uint8_t read_6502(struct m6502 *cpu, uint16_t address)
{
	return ((uint8_t *)cpu->context)[address];
}

static void write_6502(struct m6502 *cpu, uint16_t address, uint8_t data)
{
	((uint8_t *)cpu->context)[address] = data;
}

static void run_6502(struct m6502 *cpu, uint32_t address)
{
	cpu->pc = (uint16_t)address;
	for (int i = 0; i < MOST_STEPS && cpu->pc != RETURN; i++)
		m6502_step(cpu);
	assert_int_equal(cpu->pc, RETURN);
}

static void play_on_6502(GRand *random, const struct game *game)
{
	g_autofree uint8_t *ram = g_malloc0(0x10000);
	struct m6502 cpu = { .has_decimal_mode = true,
			     .bus = { read_6502, write_6502 },
			     .context = ram };
	unsigned *registers[] = { &cpu.values.a, &cpu.values.x, &cpu.values.y };

	memcpy(ram + ORIGIN, game->code.bytes.items, game->code.bytes.count);
	ram[0x1fe] = (RETURN - 1) & 0xff;
	ram[0x1ff] = (RETURN - 1) >> 8;
	run_6502(&cpu, game->start);
	for (int call = 0; call < CALLS + EXTRA_CALLS; call++) {
		uint8_t before = (uint8_t)g_rand_int(random);

		cpu.s = 0xfd;
		cpu.values.a = cpu.values.x = cpu.values.y = before;
		m6502_set_status(&cpu, before);
		memset(ram + PLACES, before, SAMPLED);
		run_6502(&cpu, game->player);
		assert_int_equal(cpu.s, 0xff);
		for (size_t i = 0; i < G_N_ELEMENTS(registers); i++)
			check_value(game, call, i, before, *registers[i]);
		check_value(game, call, PAD_FLAGS, FLAG_ONE, m6502_status(&cpu));
		for (size_t i = 0; i < SAMPLED; i++)
			check_value(game, call, PAD_REGISTERS + i, before, ram[PLACES + i]);
	}
}

static void run_68000(struct m68k *cpu, uint32_t address)
{
	m68k_jump(cpu, address);
	for (int i = 0; i < MOST_STEPS && m68k_pc(cpu) != RETURN; i++)
		m68k_step(cpu);
	assert_int_equal(m68k_pc(cpu), RETURN);
}

static void play_on_68000(GRand *random, const struct game *game)
{
	g_autofree struct board *board = BOARD_RUNNING(0x4e71);
	const uint8_t *bytes = game->code.bytes.items;
	struct m68k *cpu = &board->cpu;

	for (uint32_t i = 0; i < game->code.bytes.count; i += 2)
		*board_word(board, ORIGIN + i) = (uint16_t)(bytes[i] << 8 | bytes[i + 1]);
	*board_word(board, STACK - 4) = 0;
	*board_word(board, STACK - 2) = RETURN;
	run_68000(cpu, game->start);
	for (int call = 0; call < CALLS + EXTRA_CALLS; call++) {
		uint32_t before = 0x01010101 * (g_rand_int(random) & 0xff);

		for (size_t i = 0; i < 8; i++)
			cpu->d[i] = cpu->a[i] = before;
		cpu->a[7] = STACK - 4;
		*board_word(board, PLACES) = *board_word(board, PLACES + 2) = (uint16_t)before;
		run_68000(cpu, game->player);
		assert_int_equal(cpu->a[7], STACK);
		for (size_t i = 0; i < PAD_FLAGS; i++)
			check_value(game, call, i, before,
				    i < PAD_A0 ? cpu->d[i] : cpu->a[i - PAD_A0]);
		check_value(game, call, PAD_FLAGS, 0, m68k_sr(cpu) & 0xff);
		for (size_t i = 0; i < SAMPLED; i++)
			check_value(game, call, PAD_REGISTERS + i, before & 0xff,
				    board_long(board, PLACES) >> (24 - 8 * i) & 0xff);
	}
}

static void play_games(GRand *random, const struct machine *machine,
		       void (*play)(GRand *random, const struct game *game))
{
	for (int i = 0; i < GAMES; i++) {
		g_autoptr(arena_t) arena = arena_new();
		struct game game;

		make_game(arena, random, machine, &game);
		play(random, &game);
	}
}

static void test_a_6502_plays_each_call_back(void **state)
{
	play_games(*state, &machine_bbc, play_on_6502);
}

static void test_a_68000_plays_each_call_back(void **state)
{
	play_games(*state, &machine_megadrive, play_on_68000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_a_6502_plays_each_call_back),
		cmocka_unit_test(test_a_68000_plays_each_call_back),
	};

	return cmocka_run_group_tests(tests, seeded_setup, seeded_teardown);
}
