/* SPDX-License-Identifier: MIT */

#include "tests/unit/m68k_board.h"

#include <string.h>

enum {
	NOP = 0x4E71,
	FIRST_AUTOVECTOR = 24
};

uint16_t *board_word(struct board *board, uint32_t address)
{
	return &board->ram[address / 2 % G_N_ELEMENTS(board->ram)];
}

uint32_t board_long(struct board *board, uint32_t address)
{
	return (uint32_t)*board_word(board, address) << 16 | *board_word(board, address + 2);
}

static void log_word(struct board *board, const char *word)
{
	if (*board->log)
		g_strlcat(board->log, " ", sizeof(board->log));
	g_strlcat(board->log, word, sizeof(board->log));
}

static void log_idle(struct board *board)
{
	char number[24];

	assert_true(board->cpu.clock >= board->logged_clock);
	if (board->cpu.clock == board->logged_clock)
		return;
	g_snprintf(number, sizeof(number), "%u",
		   (unsigned)(board->cpu.clock - board->logged_clock));
	log_word(board, number);
}

/* Also holds the core to what m68k.h promises of every cycle. */
static void run_cycle(struct board *board, uint32_t address, unsigned access, const char *kind)
{
	assert_int_equal(address & ~0xFFFFFEU, 0);
	assert_true(access & M68K_WORD);
	log_idle(board);
	log_word(board, kind);
	board->cpu.clock += board->wait_clocks;
	board->logged_clock = board->cpu.clock + 4;
	board->bus_cycles++;
}

static uint16_t board_read(struct m68k *cpu, uint32_t address, unsigned access)
{
	struct board *board = cpu->context;
	unsigned function = access >> M68K_FUNCTION_SHIFT;

	if (function == 7) {
		run_cycle(board, address, access, "i");
		board->acknowledged_address = address;
		return FIRST_AUTOVECTOR + (address >> 1 & 7);
	}
	run_cycle(board, address, access, function & 2 ? "p" : access & M68K_LOCKED ? "R" : "r");
	return *board_word(board, address);
}

static void board_write(struct m68k *cpu, uint32_t address, unsigned access, uint16_t data)
{
	struct board *board = cpu->context;
	uint16_t *word = board_word(board, address);
	int lanes = (access & M68K_UPPER ? 0xFF00 : 0) | (access & M68K_LOWER ? 0x00FF : 0);

	if (lanes != 0xFFFF)
		assert_int_equal(data >> 8, data & 0xFF);
	run_cycle(board, address, access, access & M68K_LOCKED ? "W" : "w");
	*word = (uint16_t)((*word & ~lanes) | (data & lanes));
}

struct board *board_new(const uint16_t *code, size_t size)
{
	struct board *board = g_new0(struct board, 1);

	*board_word(board, 2) = BOARD_STACK;
	*board_word(board, 6) = BOARD_CODE;
	for (unsigned vector = 2; vector < 256; vector++)
		*board_word(board, 4 * vector + 2) = (uint16_t)(BOARD_HANDLERS + 16 * vector);
	for (unsigned address = BOARD_CODE; address < BOARD_DATA; address += 2)
		*board_word(board, address) = NOP;
	memcpy(board_word(board, BOARD_CODE), code, size);

	board->cpu.bus = (struct m68k_bus){ board_read, board_write };
	board->cpu.context = board;
	m68k_reset(&board->cpu);
	board->cpu.other_stack = BOARD_USER_STACK;
	for (unsigned i = 0; i < 7; i++)
		board->cpu.a[i] = BOARD_DATA;
	return board;
}

const char *board_step(struct board *board)
{
	*board->log = '\0';
	board->logged_clock = board->cpu.clock;
	m68k_step(&board->cpu);
	log_idle(board);
	return board->log;
}
