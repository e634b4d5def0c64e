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
	{ "ifdef ifconst", ACTION_RENAME, ORIGIN_ANY, ".ifdef" },
	{ "ifndef ifnconst", ACTION_RENAME, ORIGIN_ANY, ".ifndef" },
	{ "rept .rept", ACTION_RENAME, ORIGIN_ANY, ".repeat" },
	{ "endr .endr", ACTION_RENAME, ORIGIN_ANY, ".endrepeat" },
	{ "elif elseif", ACTION_RENAME, ORIGIN_ANY, ".elseif" },
	{ "else", ACTION_RENAME, ORIGIN_ANY, ".else" },
	{ "endif", ACTION_RENAME, ORIGIN_ANY, ".endif" },
	{ "error", ACTION_RENAME, ORIGIN_ANY, ".error" },
	{ ".align align", ACTION_ALIGN, ORIGIN_ANY, NULL },
	{ ".org org *", ACTION_ORIGIN, ORIGIN_ANY, NULL },
	{ ".rsset", ACTION_SET_COUNTER, ORIGIN_NESASM, NULL },
	{ "assert", ACTION_ASSERT, ORIGIN_BEEBASM, NULL },
	{ ".include include", ACTION_INCLUDE, ORIGIN_ANY, NULL },
	{ ".incbin incbin", ACTION_BINARY, ORIGIN_ANY, NULL },
	{ ".import .importzp .forceimport .global .globalzp", ACTION_IMPORT, ORIGIN_CA65, NULL },
	{ ".setcpu .p02 .pc02 .psc02 .p816 .p4510", ACTION_CPU, ORIGIN_CA65, NULL },
	{ "cpu processor", ACTION_CPU, ORIGIN_ANY, NULL },
	{ "guard save print putfile putbasic puttext", ACTION_IGNORE, ORIGIN_ANY, NULL },
	{ ".autoimport .debuginfo", ACTION_IGNORE, ORIGIN_CA65, NULL },
	{ ".bank .inesprg .ineschr .inesmap .inesmir", ACTION_IGNORE, ORIGIN_NESASM, NULL },
	{ "for next macro endmacro mapchar copyblock clear .reloc .linecont .rs", ACTION_REFUSE,
	  ORIGIN_ANY, NULL },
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
				 ".endif .endr .end .endproc .scope .endscope .endmacro .endmac "
				 ".exitmacro .exitmac .endrepeat .endrep .enum .endenum .struct "
				 ".endstruct .union .endunion .p02 .pc02 .psc02 .p816 .p4510 .a8 "
				 ".a16 .i8 .i16 .smart .autoimport .case .debuginfo .list .ifp02 "
				 ".ifpc02 .ifpsc02 .ifp816 .ifp4510");
}
