/* SPDX-License-Identifier: MIT */
#pragma once

/* What the front end must know of each instruction to lay it out. GNU as knows the rest. */

#include "client/asm/token.h"

enum mnemonic_form {
	FORM_PLAIN,
	FORM_ARITHMETIC, /* Also has an immediate form of its own: add and addi. */
	FORM_QUICK,
	FORM_SHIFT,
	FORM_MOVEQ,
	FORM_TRAP,
	FORM_BIT,
	FORM_MOVEM,
	FORM_MOVEP,
	FORM_BRANCH,
	FORM_LOOP,
	FORM_JUMP,
};

struct mnemonic {
	const char *names;
	enum mnemonic_form form;
	unsigned operand_count;
	const char *sizes; /* That may be written. The first is the default. */
};

const struct mnemonic *mnemonic_find(const struct token *name);
/* Whether only a 68010 or later has it. */
bool mnemonic_is_too_new(const struct token *name);
/* The name that GNU as knows. The caller frees it. */
char *mnemonic_spell(const struct token *name);
