/* SPDX-License-Identifier: MIT */
#pragma once

/* What the front end must know of the 6502's instructions. */

#include "client/asm/token.h"
#include "lib/cpu/m6502/opcodes.h"

struct m6502_mnemonic {
	const char *spelling; /* That ca65 knows. */
	unsigned modes;	      /* A bit for each enum m6502_mode. */
	uint8_t opcode;	      /* Of one of its modes. */
	bool is_documented;
};

bool m6502_mnemonic_find(const struct token *name, struct m6502_mnemonic *mnemonic);
bool m6502_is_documented(const struct token *name);
bool m6502_is_65c02(const struct token *name);

unsigned m6502_instruction_size(uint8_t opcode);
/* Whether the opcode takes an absolute address, and has a twin for zero page. */
bool m6502_has_zero_page_twin(uint8_t opcode);
