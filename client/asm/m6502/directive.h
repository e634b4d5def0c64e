/* SPDX-License-Identifier: MIT */
#pragma once

/* The 6502 directives that the front end acts on. ca65's others go to it as they are. */

#include "client/asm/token.h"

enum directive_action {
	ACTION_BYTES,
	ACTION_WORDS,
	ACTION_LONGS,
	ACTION_OTHER_DATA,
	ACTION_RENAME, /* Takes values, and has a plain equivalent in ca65. */
	ACTION_SKIP_TO,
	ACTION_ALIGN,
	ACTION_ORIGIN,
	ACTION_SET_COUNTER, /* Of the variables that .rs lays out. */
	ACTION_ASSERT,
	ACTION_INCLUDE,
	ACTION_BINARY,
	ACTION_IMPORT,
	ACTION_CPU,
	ACTION_IGNORE,
	ACTION_REFUSE,
};

enum directive_origin {
	ORIGIN_ANY,
	ORIGIN_CA65,
	ORIGIN_BEEBASM,
	ORIGIN_NESASM,
};

struct m6502_directive {
	const char *names;
	enum directive_action action;
	enum directive_origin origin; /* The assembler that it is a sign of. */
	const char *in_ca65;	      /* NULL: as written. */
};

const struct m6502_directive *m6502_directive_find(const struct token *name);
/* Whether it is one of ca65's that need no operand, and so looks like a label of BeebAsm's. */
bool m6502_directive_stands_alone(const struct token *name);
