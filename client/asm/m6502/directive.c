/* SPDX-License-Identifier: MIT */
#include "client/asm/m6502/directive.h"

static const struct m6502_directive directives[] = {
	{ ".byte .byt .db db byte .text", ACTION_BYTES, ORIGIN_ANY, ".byte" },
	{ "equb equs", ACTION_BYTES, ORIGIN_BEEBASM, ".byte" },
	{ ".word .dw dw word", ACTION_WORDS, ORIGIN_ANY, ".word" },
	{ ".addr", ACTION_WORDS, ORIGIN_CA65, ".word" },
	{ "equw", ACTION_WORDS, ORIGIN_BEEBASM, ".word" },
	{ "equd", ACTION_LONGS, ORIGIN_BEEBASM, ".dword" },
	{ ".lobytes .hibytes .bankbytes .dbyt .dword .faraddr .asciiz .literal", ACTION_OTHER_DATA,
	  ORIGIN_CA65, NULL },
	{ ".res", ACTION_RENAME, ORIGIN_CA65, NULL },
	{ ".ds .dsb ds dsb", ACTION_RENAME, ORIGIN_ANY, ".res" },
	{ "skip", ACTION_RENAME, ORIGIN_BEEBASM, ".res" },
	{ "skipto", ACTION_SKIP_TO, ORIGIN_BEEBASM, NULL },
	{ ".if .elseif .repeat", ACTION_RENAME, ORIGIN_CA65, NULL },
	{ "if", ACTION_RENAME, ORIGIN_ANY, ".if" },
	{ "elif elseif", ACTION_RENAME, ORIGIN_ANY, ".elseif" },
	{ "else", ACTION_RENAME, ORIGIN_ANY, ".else" },
	{ "endif", ACTION_RENAME, ORIGIN_ANY, ".endif" },
	{ "error", ACTION_RENAME, ORIGIN_ANY, ".error" },
	{ ".align align", ACTION_ALIGN, ORIGIN_ANY, NULL },
	{ ".org org *", ACTION_ORIGIN, ORIGIN_ANY, NULL },
	{ "assert", ACTION_ASSERT, ORIGIN_BEEBASM, NULL },
	{ ".include include", ACTION_INCLUDE, ORIGIN_ANY, NULL },
	{ ".incbin incbin", ACTION_BINARY, ORIGIN_ANY, NULL },
	{ ".import .importzp .forceimport .global .globalzp", ACTION_IMPORT, ORIGIN_CA65, NULL },
	{ ".setcpu .p02 .pc02 .psc02 .p816 .p4510", ACTION_CPU, ORIGIN_CA65, NULL },
	{ "cpu processor", ACTION_CPU, ORIGIN_ANY, NULL },
	{ "guard save print putfile putbasic puttext", ACTION_IGNORE, ORIGIN_ANY, NULL },
	{ ".autoimport .debuginfo", ACTION_IGNORE, ORIGIN_CA65, NULL },
	{ "for next macro endmacro mapchar copyblock clear .reloc .linecont .rsset .rs .bank",
	  ACTION_REFUSE, ORIGIN_ANY, NULL },
};

const struct m6502_directive *m6502_directive_find(const struct token *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
		if (token_is_in(name, directives[i].names))
			return &directives[i];
	}
	return NULL;
}

bool m6502_directive_stands_alone(const struct token *name)
{
	return token_is_in(name, ".code .rodata .data .bss .zeropage .pushseg .popseg .reloc .else "
				 ".endif .end .endproc .scope .endscope .endmacro .endmac "
				 ".exitmacro .exitmac .endrepeat .endrep .enum .endenum .struct "
				 ".endstruct .union .endunion .p02 .pc02 .psc02 .p816 .p4510 .a8 "
				 ".a16 .i8 .i16 .smart .autoimport .case .debuginfo .list .ifp02 "
				 ".ifpc02 .ifpsc02 .ifp816 .ifp4510");
}
