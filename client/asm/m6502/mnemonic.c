/* SPDX-License-Identifier: MIT */
#include "client/asm/m6502/mnemonic.h"

#include <string.h>

struct alias {
	const char *names;
	const char *in_table, *in_ca65;
};

/* The undocumented instructions go by several names. */
static const struct alias aliases[] = {
	{ "sbx axs", "sbx", "axs" }, { "lxa", "lxa", "lax" },	  { "isb", "isc", "isc" },
	{ "asr", "alr", "alr" },     { "xaa", "ane", "ane" },	  { "ahx", "sha", "sha" },
	{ "shs", "tas", "tas" },     { "kil hlt", "jam", "jam" }, { "dcm", "dcp", "dcp" },
};

bool m6502_mnemonic_find(const struct token *name, struct m6502_mnemonic *mnemonic)
{
	const char *wanted = name->text;

	*mnemonic = (struct m6502_mnemonic){ .spelling = name->text };
	if (name->kind != TOKEN_NAME || strlen(name->text) != 3)
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
		if (token_is_in(name, aliases[i].names)) {
			wanted = aliases[i].in_table;
			mnemonic->spelling = aliases[i].in_ca65;
		}
	}

	char upper[4] = { g_ascii_toupper(wanted[0]), g_ascii_toupper(wanted[1]),
			  g_ascii_toupper(wanted[2]) };

	for (unsigned opcode = 0; opcode < G_N_ELEMENTS(m6502_opcodes); opcode++) {
		if (memcmp(m6502_opcodes[opcode].mnemonic, upper, sizeof(upper)) != 0)
			continue;
		mnemonic->modes |= 1U << m6502_opcodes[opcode].mode;
		mnemonic->opcode = (uint8_t)opcode;
		mnemonic->is_documented |= m6502_opcodes[opcode].is_documented;
	}
	if (token_is(name, "lax"))
		mnemonic->modes |= 1U << M6502_IMMEDIATE;
	return mnemonic->modes;
}

bool m6502_is_documented(const struct token *name)
{
	struct m6502_mnemonic mnemonic;

	return m6502_mnemonic_find(name, &mnemonic) && mnemonic.is_documented;
}

bool m6502_is_65c02(const struct token *name)
{
	return token_is_in(name, "bra phx phy plx ply stz trb tsb ina dea wai stp") ||
	       (strlen(name->text) == 4 && g_ascii_isdigit(name->text[3]) &&
		word_is_in((char[4]){ name->text[0], name->text[1], name->text[2] },
			   "bbr bbs rmb smb"));
}

unsigned m6502_instruction_size(uint8_t opcode)
{
	enum m6502_mode mode = m6502_opcodes[opcode].mode;

	if (mode == M6502_IMPLIED || mode == M6502_ACCUMULATOR)
		return 1;
	return mode >= M6502_ABSOLUTE && mode <= M6502_INDIRECT ? 3 : 2;
}

bool m6502_has_zero_page_twin(uint8_t opcode)
{
	/* The two differ only in bit 3. */
	const struct m6502_opcode *own = &m6502_opcodes[opcode],
				  *twin = &m6502_opcodes[opcode & ~8];

	return own->mode >= M6502_ABSOLUTE && own->mode <= M6502_ABSOLUTE_Y &&
	       twin->mode == own->mode - (M6502_ABSOLUTE - M6502_ZERO_PAGE) &&
	       twin->operation == own->operation;
}
