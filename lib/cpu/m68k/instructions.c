/* SPDX-License-Identifier: MIT */

#include "lib/cpu/m68k/instructions.h"

#include "lib/cpu/m68k/handlers.h"

#include <string.h>

#define MODE(name) (1 << M68K_##name)

/* Motorola's categories of addressing modes. */
enum {
	ANY = 2 * MODE(IMMEDIATE) - 1,
	DATA = ANY & ~MODE(ADDRESS_REGISTER),
	MEMORY = DATA & ~MODE(DATA_REGISTER),
	CONTROL = MEMORY & ~(MODE(POSTINCREMENT) | MODE(PREDECREMENT) | MODE(IMMEDIATE)),
	ALTERABLE = ANY & ~(MODE(PC_DISPLACED) | MODE(PC_INDEXED) | MODE(IMMEDIATE)),
	DATA_ALTERABLE = DATA & ALTERABLE,
	MEMORY_ALTERABLE = MEMORY & ALTERABLE,
	CONTROL_ALTERABLE = CONTROL & ALTERABLE,
};

/* The first row that fits an opcode is its own. */
const struct m68k_instruction m68k_instructions[] = {
	{ "nnnn nnnn nn nnnnnn", "dc", "w", "n", 0, m68k_illegal },

	{ "0000 0000 00 111100", "ori", "b", "iC", 0, m68k_logic_to_ccr },
	{ "0000 0000 01 111100", "ori", "w", "iS", 0, m68k_logic_to_sr },
	{ "0000 0010 00 111100", "andi", "b", "iC", 0, m68k_logic_to_ccr },
	{ "0000 0010 01 111100", "andi", "w", "iS", 0, m68k_logic_to_sr },
	{ "0000 1010 00 111100", "eori", "b", "iC", 0, m68k_logic_to_ccr },
	{ "0000 1010 01 111100", "eori", "w", "iS", 0, m68k_logic_to_sr },
	{ "0000 0000 ss eeeeee", "ori", "bwl", "ie", DATA_ALTERABLE, m68k_ori },
	{ "0000 0010 ss eeeeee", "andi", "bwl", "ie", DATA_ALTERABLE, m68k_andi },
	{ "0000 0100 ss eeeeee", "subi", "bwl", "ie", DATA_ALTERABLE, m68k_subi },
	{ "0000 0110 ss eeeeee", "addi", "bwl", "ie", DATA_ALTERABLE, m68k_addi },
	{ "0000 1010 ss eeeeee", "eori", "bwl", "ie", DATA_ALTERABLE, m68k_eori },
	{ "0000 1100 ss eeeeee", "cmpi", "bwl", "ie", DATA_ALTERABLE, m68k_cmpi },
	{ "0000 1000 00 eeeeee", "btst", "", "ie", DATA & ~MODE(IMMEDIATE), m68k_btst },
	{ "0000 1000 01 eeeeee", "bchg", "", "ie", DATA_ALTERABLE, m68k_bchg },
	{ "0000 1000 10 eeeeee", "bclr", "", "ie", DATA_ALTERABLE, m68k_bclr },
	{ "0000 1000 11 eeeeee", "bset", "", "ie", DATA_ALTERABLE, m68k_bset },
	{ "0000 xxx1 00 eeeeee", "btst", "", "xe", DATA, m68k_btst },
	{ "0000 xxx1 01 eeeeee", "bchg", "", "xe", DATA_ALTERABLE, m68k_bchg },
	{ "0000 xxx1 10 eeeeee", "bclr", "", "xe", DATA_ALTERABLE, m68k_bclr },
	{ "0000 xxx1 11 eeeeee", "bset", "", "xe", DATA_ALTERABLE, m68k_bset },
	{ "0000 xxx1 0s 001yyy", "movep", "wl", "px", 0, m68k_movep_load },
	{ "0000 xxx1 1s 001yyy", "movep", "wl", "xp", 0, m68k_movep_store },

	{ "0001 mmmm mm eeeeee", "move", "b", "em", DATA, m68k_move_byte },
	{ "0010 mmmm mm eeeeee", "move", "l", "em", ANY, m68k_move_long },
	{ "0011 mmmm mm eeeeee", "move", "w", "em", ANY, m68k_move_word },
	{ "001s xxx0 01 eeeeee", "movea", "lw", "eX", ANY, m68k_movea },

	{ "0100 0000 ss eeeeee", "negx", "bwl", "e", DATA_ALTERABLE, m68k_negx },
	{ "0100 0010 ss eeeeee", "clr", "bwl", "e", DATA_ALTERABLE, m68k_clr },
	{ "0100 0100 ss eeeeee", "neg", "bwl", "e", DATA_ALTERABLE, m68k_neg },
	{ "0100 0110 ss eeeeee", "not", "bwl", "e", DATA_ALTERABLE, m68k_not },
	{ "0100 0000 11 eeeeee", "move", "w", "Se", DATA_ALTERABLE, m68k_move_from_sr },
	{ "0100 0100 11 eeeeee", "move", "w", "eC", DATA, m68k_move_to_ccr },
	{ "0100 0110 11 eeeeee", "move", "w", "eS", DATA, m68k_move_to_sr },
	{ "0100 1000 00 eeeeee", "nbcd", "", "e", DATA_ALTERABLE, m68k_nbcd },
	{ "0100 1000 01 000yyy", "swap", "", "y", 0, m68k_swap },
	{ "0100 1000 01 eeeeee", "pea", "", "e", CONTROL, m68k_pea },
	{ "0100 1000 1s 000yyy", "ext", "wl", "y", 0, m68k_ext },
	{ "0100 1000 1s eeeeee", "movem", "wl", "le", CONTROL_ALTERABLE | MODE(PREDECREMENT),
	  m68k_movem_store },
	{ "0100 1100 1s eeeeee", "movem", "wl", "el", CONTROL | MODE(POSTINCREMENT),
	  m68k_movem_load },
	{ "0100 1010 ss eeeeee", "tst", "bwl", "e", DATA_ALTERABLE, m68k_tst },
	{ "0100 1010 11 eeeeee", "tas", "", "e", DATA_ALTERABLE, m68k_tas },
	{ "0100 1010 11 111100", "illegal", "", "", 0, m68k_illegal },
	{ "0100 1110 01 00nnnn", "trap", "", "t", 0, m68k_trap_number },
	{ "0100 1110 01 010yyy", "link", "", "Yd", 0, m68k_link },
	{ "0100 1110 01 011yyy", "unlk", "", "Y", 0, m68k_unlk },
	{ "0100 1110 01 100yyy", "move", "l", "YU", 0, m68k_move_usp },
	{ "0100 1110 01 101yyy", "move", "l", "UY", 0, m68k_move_usp },
	{ "0100 1110 01 110000", "reset", "", "", 0, m68k_reset_devices },
	{ "0100 1110 01 110001", "nop", "", "", 0, m68k_nop },
	{ "0100 1110 01 110010", "stop", "", "I", 0, m68k_stop },
	{ "0100 1110 01 110011", "rte", "", "", 0, m68k_rte },
	{ "0100 1110 01 110101", "rts", "", "", 0, m68k_rts },
	{ "0100 1110 01 110110", "trapv", "", "", 0, m68k_trapv },
	{ "0100 1110 01 110111", "rtr", "", "", 0, m68k_rtr },
	{ "0100 1110 10 eeeeee", "jsr", "", "e", CONTROL, m68k_jsr },
	{ "0100 1110 11 eeeeee", "jmp", "", "e", CONTROL, m68k_jmp },
	{ "0100 xxx1 10 eeeeee", "chk", "w", "ex", DATA, m68k_chk },
	{ "0100 xxx1 11 eeeeee", "lea", "", "eX", CONTROL, m68k_lea },

	{ "0101 nnn0 ss eeeeee", "addq", "bwl", "qe", ALTERABLE, m68k_addq },
	{ "0101 nnn1 ss eeeeee", "subq", "bwl", "qe", ALTERABLE, m68k_subq },
	{ "0101 cccc 11 001yyy", "dbcc", "", "yw", 0, m68k_dbcc },
	{ "0101 cccc 11 eeeeee", "scc", "", "e", DATA_ALTERABLE, m68k_scc },
	{ "0110 0000 nn nnnnnn", "bra", "", "b", 0, m68k_bcc },
	{ "0110 0001 nn nnnnnn", "bsr", "", "b", 0, m68k_bsr },
	{ "0110 cccc nn nnnnnn", "bcc", "", "b", 0, m68k_bcc },
	{ "0111 xxx0 nn nnnnnn", "moveq", "", "Qx", 0, m68k_moveq },

	{ "1000 xxx0 ss eeeeee", "or", "bwl", "ex", DATA, m68k_or },
	{ "1000 xxx1 ss eeeeee", "or", "bwl", "xe", MEMORY_ALTERABLE, m68k_or_to_ea },
	{ "1000 xxx0 11 eeeeee", "divu", "w", "ex", DATA, m68k_divu },
	{ "1000 xxx1 11 eeeeee", "divs", "w", "ex", DATA, m68k_divs },
	{ "1000 xxx1 00 00ryyy", "sbcd", "", "rR", 0, m68k_sbcd },

	{ "1001 xxx0 ss eeeeee", "sub", "bwl", "ex", ANY, m68k_sub },
	{ "1001 xxx1 ss eeeeee", "sub", "bwl", "xe", MEMORY_ALTERABLE, m68k_sub_to_ea },
	{ "1001 xxx1 ss 00ryyy", "subx", "bwl", "rR", 0, m68k_subx },
	{ "1001 xxxs 11 eeeeee", "suba", "wl", "eX", ANY, m68k_suba },

	{ "1011 xxx0 ss eeeeee", "cmp", "bwl", "ex", ANY, m68k_cmp },
	{ "1011 xxx1 ss eeeeee", "eor", "bwl", "xe", DATA_ALTERABLE, m68k_eor },
	{ "1011 xxx1 ss 001yyy", "cmpm", "bwl", "oO", 0, m68k_cmpm },
	{ "1011 xxxs 11 eeeeee", "cmpa", "wl", "eX", ANY, m68k_cmpa },

	{ "1100 xxx0 ss eeeeee", "and", "bwl", "ex", DATA, m68k_and },
	{ "1100 xxx1 ss eeeeee", "and", "bwl", "xe", MEMORY_ALTERABLE, m68k_and_to_ea },
	{ "1100 xxx0 11 eeeeee", "mulu", "w", "ex", DATA, m68k_mulu },
	{ "1100 xxx1 11 eeeeee", "muls", "w", "ex", DATA, m68k_muls },
	{ "1100 xxx1 00 00ryyy", "abcd", "", "rR", 0, m68k_abcd },
	{ "1100 xxx1 01 000yyy", "exg", "", "xy", 0, m68k_exg },
	{ "1100 xxx1 01 001yyy", "exg", "", "XY", 0, m68k_exg },
	{ "1100 xxx1 10 001yyy", "exg", "", "xY", 0, m68k_exg },

	{ "1101 xxx0 ss eeeeee", "add", "bwl", "ex", ANY, m68k_add },
	{ "1101 xxx1 ss eeeeee", "add", "bwl", "xe", MEMORY_ALTERABLE, m68k_add_to_ea },
	{ "1101 xxx1 ss 00ryyy", "addx", "bwl", "rR", 0, m68k_addx },
	{ "1101 xxxs 11 eeeeee", "adda", "wl", "eX", ANY, m68k_adda },

	{ "1110 xxx0 ss r00yyy", "asr", "bwl", "ky", 0, m68k_asr },
	{ "1110 xxx1 ss r00yyy", "asl", "bwl", "ky", 0, m68k_asl },
	{ "1110 xxx0 ss r01yyy", "lsr", "bwl", "ky", 0, m68k_lsr },
	{ "1110 xxx1 ss r01yyy", "lsl", "bwl", "ky", 0, m68k_lsl },
	{ "1110 xxx0 ss r10yyy", "roxr", "bwl", "ky", 0, m68k_roxr },
	{ "1110 xxx1 ss r10yyy", "roxl", "bwl", "ky", 0, m68k_roxl },
	{ "1110 xxx0 ss r11yyy", "ror", "bwl", "ky", 0, m68k_ror },
	{ "1110 xxx1 ss r11yyy", "rol", "bwl", "ky", 0, m68k_rol },
	{ "1110 0000 11 eeeeee", "asr", "w", "e", MEMORY_ALTERABLE, m68k_shift_memory },
	{ "1110 0001 11 eeeeee", "asl", "w", "e", MEMORY_ALTERABLE, m68k_shift_memory },
	{ "1110 0010 11 eeeeee", "lsr", "w", "e", MEMORY_ALTERABLE, m68k_shift_memory },
	{ "1110 0011 11 eeeeee", "lsl", "w", "e", MEMORY_ALTERABLE, m68k_shift_memory },
	{ "1110 0100 11 eeeeee", "roxr", "w", "e", MEMORY_ALTERABLE, m68k_shift_memory },
	{ "1110 0101 11 eeeeee", "roxl", "w", "e", MEMORY_ALTERABLE, m68k_shift_memory },
	{ "1110 0110 11 eeeeee", "ror", "w", "e", MEMORY_ALTERABLE, m68k_shift_memory },
	{ "1110 0111 11 eeeeee", "rol", "w", "e", MEMORY_ALTERABLE, m68k_shift_memory },
};

enum {
	ROW_COUNT = sizeof(m68k_instructions) / sizeof(*m68k_instructions)
};
_Static_assert(ROW_COUNT <= UINT8_MAX, "struct m68k keeps a row number in a byte");

static bool allows(unsigned modes, unsigned ea)
{
	return modes >> m68k_mode(ea) & 1;
}

static unsigned size_field(const struct m68k_instruction *row, unsigned opcode)
{
	unsigned position = 16, field = 0;

	for (const char *symbol = row->pattern; *symbol; symbol++) {
		position -= *symbol != ' ';
		if (*symbol == 's')
			field = field << 1 | (opcode >> position & 1);
	}
	return field;
}

char m68k_suffix(const struct m68k_instruction *row, unsigned opcode)
{
	return row->sizes[size_field(row, opcode)];
}

static bool fits(const struct m68k_instruction *row, unsigned opcode)
{
	unsigned position = 16;

	for (const char *symbol = row->pattern; *symbol; symbol++) {
		if (*symbol == ' ')
			continue;

		unsigned bit = opcode >> --position & 1;

		if (*symbol == (bit ? '0' : '1'))
			return false;
	}
	if (*row->sizes && size_field(row, opcode) >= strlen(row->sizes))
		return false;
	if (strchr(row->pattern, 'm') && !allows(DATA_ALTERABLE, m68k_move_destination(opcode)))
		return false;

	/* An address register has no bytes. */
	unsigned modes = m68k_suffix(row, opcode) == 'b' ? row->modes & DATA : row->modes;

	return !row->modes || allows(modes, opcode);
}

const struct m68k_instruction *m68k_decode(uint16_t opcode)
{
	for (unsigned row = 1; row < ROW_COUNT; row++)
		if (fits(&m68k_instructions[row], opcode))
			return &m68k_instructions[row];
	return &m68k_instructions[0];
}
