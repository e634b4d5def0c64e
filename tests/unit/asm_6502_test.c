/* SPDX-License-Identifier: MIT */
/* 6502 snippets. The expected bytes are from the MOS opcode table, or from ca65 and ld65 alone. */

#include <string.h>

#include "tests/unit/asm_fixture.h"

static const struct source mos = { .cpu = CPU_6502 };

static struct source in_dialect(const char *name)
{
	return (struct source){ .cpu = CPU_6502, .dialect = name };
}

/* clang-format off */

static void text_is_taken_as_it_is_pasted(void **state)
{
	(void)state;
	CHECK_EXAMPLES(mos,
		{ "\xEF\xBB\xBFLDA $1234,X\r\nASL A\r\nasl ; caf\xE9\r\n", "BD3412 0A 0A" },
		{ "loop\xC2\xA0" "dex\n bne LOOP\nskip\n beq skip\nnext: bmi next", "CA D0FD F0FE 30FE" },
		{ " lda #-1\n lda [$70],y\n.db 1,-2,\"A\"\n dw -1,0x102", "A9FF B170 01FE41 FFFF 0201" },
		{ "x1 equ 2\n lda (x1+1)*2\n lda (x1+1),y\n jmp ($200)", "A506 B103 6C0002" },
		{ "x: bpl x\n bmi x\n bvc x\n bvs x\n bcc x\n bcs x\n bne *+4\n beq *",
		  "10FE 30FC 50FA 70F8 90F6 B0F4 D002 F0FE" },
		{ "arr: lax arr,y\n isb $10\n sbx #1\n nop $10\n jam", "BF0010 E710 CB01 0410 02" },
		{ "", "" },
		{ " nop\n rst", "!test.s:2: 'rst' is not an instruction" },
		{ " nop\n ldz #1", "!test.s:2: 'ldz #1': this is not an instruction" },
		{ "IFDEF on\n nop\nELSE\n rts\nENDIF\nREPT 2\n inx\nENDR", "60 E8E8" },
		{ ".export go, elsewhere\ngo: rts", "60" },
		{ " lda #256", "!test.s:1" },
		{ "t: lda #t", "!test.s:1: 't' does not fit in a byte" },
		{ " sta ($70),x", "!the 6502 has no 'sta ($70),x'" },
		{ "t: .res 200\n bne t", "!test.s:2: the branch is out of range" },
		{ " !warn \"x\"", "!--dialect acme" });
}

static void the_65c02_is_refused_by_name(void **state)
{
	(void)state;
	CHECK_EXAMPLES(mos,
		{ " stz $70", "!'stz $70' needs a 65C02" },
		{ "phx", "!'phx' needs a 65C02" },
		{ "x: bra x", "!'bra x' needs a 65C02" },
		{ " lda ($70)", "!'lda ($70)' needs a 65C02" },
		{ " inc a", "!needs a 65C02" },
		{ " bit #1", "!needs a 65C02" },
		{ ".setcpu \"65C02\"", "!NMOS 6502" },
		{ ".if 0\n phx\n.endif\n.macro phy\n tya\n pha\n.endmacro\n phy", "98 48" });
}

static void beebasm_habits_are_taken(void **state)
{
	(void)state;
	CHECK_EXAMPLES(mos,
		{ ".loop LDA &FE62 \\ it's: slow\nINX:INY:ASL A:ROL A:BNE loop", "AD62FE E8 C8 0A 2A D0F7" },
		{ ".a1\n{\n.l BNE l:BEQ out\n}\n{ .l BNE l }\n.out", "D0FE F002 D0FE" },
		{ ".data EQUB 1,LO(data),HI(data):EQUW &1234:EQUS \"Hi\",0\n.end SKIP 1",
		  "01 00 10 3412 486900 00" },
		{ "ORG &2001\nBCC P%+4\nALIGN 4\n.x LDA x,X", "9002 00 BD0420" },
		{ "n%=2^3\nIF n% > 7 AND TRUE\nLDA #n% DIV 3\nELSE\nBRK\nENDIF", "A902" },
		{ ".start\nnop\n.end\nrts", "EA 60" },
		{ "LDA &0070:LDA #7/2", "A570 A903" },
		{ "LDA #LO(7/2*2)", "!keeps the fraction" },
		{ "nop\n{\nnop", "!test.s:2: this { is never closed" });
}

static void labels_may_be_local_or_nameless(void **state)
{
	(void)state;
	CHECK_EXAMPLES(mos,
		{ "@l: bne @l\nb:\n@l: nop\n bne @l", "D0FE EA D0FD" },
		{ ": bne :-\n bne :++\n: nop\n: lda :-,x", "D0FE D001 EA BD0510" },
		{ "- nop\n-- bne -\n bne +\n bne --\n+", "EA D0FD D002 D0FA" },
		{ " bne :+\n beq :++\n: bcc :--\n bcs :-", "D002 F03C 903C B0FC >:+ >:-" },
		{ " bne +\n jmp ++", "D03E 4C4210 >:+ >:++" },
		{ "one:\n.l: bne .l\ntwo:\n.l nop\n bne .l", "D0FE EA D0FD" });
}

static void zero_page_is_used_wherever_it_is_defined(void **state)
{
	(void)state;
	CHECK_EXAMPLES(mos,
		{ " lda p\n sta p+1,x\n lda p,y\n ldx p,y\n lda a:p\np = $70",
		  "A570 9571 B97000 B670 AD7000" },
		{ ".proc f\n inc v\n lda (v),y\n lda w\n.endproc\n.zeropage\nv: .res 2\n.bss\nw: .res 1",
		  "E610 B110 AD0710" },
		{ "ORG &2000\nLDA v:JMP e\n.e\nORG &70\n.v SKIP 1", "A570 4C0520" },
		{ ".macro m t\n lda t\n.endmacro\n m p\n m $10\np = 1", "A501 A510" },
		{ ".macro m t\n lda t\n.endmacro\n m p\n m $200\np = 1", "!move that definition up" },
		{ ".importzp v\n lda v\n.zeropage\nv: .byte 0", "A510" },
		{ " nop\n.zeropage\nv: .byte 1", "!test.s:3: ZEROPAGE has no starting values" });
}

static void dialects_settle_what_assemblers_differ_on(void **state)
{
	(void)state;
	CHECK_EXAMPLES(mos,
		{ " lda #1+2<<4", "!test.s:1: assemblers differ on the value of '1+2<<4'" },
		{ " lda #1|2+3", "!--dialect" },
		{ " if 2>1\n nop\n endif", "EA" },
		{ " if 1^1\n nop\n endif", "!--dialect" },
		{ " if 1\n lda #2>1\n endif", "!--dialect" },
		{ " lda #2^3", "!--dialect" },
		{ "t = $1280\n lda #>t+1", "!'>t+1'" },
		{ " lda $0070", "!write $70, or a:$0070" },
		{ "t: lda #<t+1\n lda #(1+2)<<4\n lda $0070,y", "A901 A930 B97000" });
	CHECK_EXAMPLES(in_dialect("ca65"),
		{ " .byte 1+2<<4, 1|2+3, 2^3, >$1280+1\n lda $0070", "21 06 01 13 A570" });
	CHECK_EXAMPLES(in_dialect("beebasm"), { "EQUB 1+2<<4, 1 OR 2+3, 2^3, 1=1", "21 05 08 FF" });
}

static void undefined_names_are_exits_or_errors(void **state)
{
	g_autoptr(GHashTable) symbols = symbols_new();
	g_auto(GStrv) defines = g_strsplit("N=1 N=far+1", " ", 0);
	struct source given = { .cpu = CPU_2A03, .defines = defines, .symbols = symbols,
				.exits = (char *[]){ (char *)"Out", NULL } };

	(void)state;
	CHECK_EXAMPLES(mos,
		{ " beq Done\n jmp Other\n bne @skip", "F03E 4C4210 D03D >Done >Other >@skip" },
		{ ".import Done\n.proc f\n bcc Done\n.endproc", "903E >Done" },
		{ " jmp ($70)\n.word A1,A2-1\n.byte <A1,>A1", "6C7000 4010 4110 40 10 >A1 >A2" },
		{ " nop\n.word Table", "!undefined name: Table" },
		{ " jsr Draw\n lda (p),y\n lda #n\n jmp Done",
		  "!Draw (test.s:1), p (line 2), n (line 3);" },
		{ " lda p\n.res n", "!p (test.s:1), n (line 2);" },
		{ ".proc f\n jmp in\n.endproc\n.proc g\nin: rts\n.endproc", "!undefined name: in" },
		{ " jmp Done\n lda Done", "!undefined name: Done" });
	symbols_set(symbols, "far", 0x70);
	symbols_set(symbols, "Kind::two", 2);
	CHECK_EXAMPLES(given,
		{ " lda far\n lda #N\n jsr OUT\n lda #Kind::two", "A570 A971 204010 A902 >Out" },
		{ ".proc f\nfar = 1\n.endproc\n lda far", "A570" });
}

static void runaway_input_is_refused(void **state)
{
	(void)state;
	CHECK_EXAMPLES(mos,
		{ ".repeat 2000000000\n nop\n.endrepeat", "!test.s:1: the count is above the limit" },
		{ " nop\n.res 65535\n nop", "!test.s:3: this goes past the 64 KiB" },
		{ "*=$FFFF\n nop\n nop", "!test.s:3: this goes past" },
		{ ".include \"test.s\"", "!includes itself" },
		{ ".ifndef g\ng = 1\n nop\n.include \"test.s\"\n.endif", "EA" },
		{ ".macro m\n m\n.endmacro\n m", "!test.s:" });
}

static const char program[] =
	".enum Kind\n one = 1\n two\n.endenum\n"
	".struct Point\n px .byte\n py .word\n.endstruct\n"
	".macro bump at, by\n.local done\n lda at\n adc #by\n bcc done\n inc at+1\ndone:\n.endmacro\n"
	".zeropage\npointer: .res 2\n"
	".segment \"BSS\"\npoints: .res 4 * .sizeof(Point)\n"
	".rodata\n.align 16\nsquares:\n.repeat 5, i\n.byte i*i\n.endrepeat\n"
	".lobytes main, squares\n.hibytes main\n.dbyt points\n.asciiz \"a;b\"\n"
	".data\ncount: .word squares+1\n"
	".code\n.proc main\n ldx #Kind::two\n"
	"@again: bump pointer, 3\n bump count, <(squares/3)\n"
	".repeat 2\n lda points+Point::py,x\n.endrepeat\n"
	"inner: bne @on\n@on: rts\n.endproc\n"
	".assert >main = >main::inner, error, \"main crosses a page\"\n";

/* clang-format on */

static GBytes *link_with_ld65(void)
{
	char *bytes = NULL;
	size_t size = 0;
	int status = 1;

	fixture_write("test.cfg",
		      "MEMORY { ZP: start=$10, size=$F0, file=\"\"; M: start=$1000, size=$1000; }\n"
		      "SEGMENTS { ZEROPAGE: load=ZP, type=zp; CODE: load=M; RODATA: load=M, "
		      "align=16; BSS: load=M; DATA: load=M; }");
	g_spawn_command_line_sync("cl65 -t none -C test.cfg -o test.bin test.s", NULL, NULL,
				  &status, NULL);
	assert_true(status == 0 && g_file_get_contents("test.bin", &bytes, &size, NULL));
	return g_bytes_new_take(bytes, size);
}

static void a_program_links_as_ld65_links_it(void **state)
{
	static const enum section_kind kinds[] = { SECTION_CODE, SECTION_CODE, SECTION_BSS,
						   SECTION_DATA, SECTION_ZERO_PAGE };
	static const char *const starts[] = { "main", "squares", "points", "count" };
	struct assembled result = fixture_accept(mos, program);
	g_autoptr(GBytes) reference = link_with_ld65();
	const struct section *sections = result.object->sections;

	(void)state;
	assert_int_equal(result.object->section_count, G_N_ELEMENTS(kinds));
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		assert_int_equal(sections[i].kind, kinds[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
		size_t offset = (size_t)assembled_symbol(&result, starts[i]) - FIXTURE_CODE;
		g_autoptr(GBytes) expected = g_bytes_new_from_bytes(
			reference, offset, kinds[i] == SECTION_BSS ? 0 : sections[i].size);

		assert_true(g_bytes_equal(result.program->contents->pdata[i], expected));
	}
	assert_true(sections[1].alignment == 16 && sections[2].size == 12 && sections[4].size == 2);
	assert_int_equal(assembled_symbol(&result, "Kind::two"), 2);
	assert_int_equal(assembled_symbol(&result, "inner"),
			 assembled_symbol(&result, "main::inner"));
	assert_string_equal(result.object->dialect, "ca65");
	assert_null(object_link(result.object, (uint32_t[]){ 0x10F8, 0x2000, 0x3000, 0x4000, 0 },
				NULL, &result.err));
	assert_non_null(strstr(result.err.message, "the assertion fails: main crosses a page"));
	assembled_clear(&result);
}

static void lines_name_the_users_own_text(void **state)
{
	static const unsigned expected[][3] = { { 6, 2, true }, { 6, 1, false }, { 8, 3, true },
						{ 8, 3, true }, { 10, 1, true }, { 10, 2, true } };
	struct assembled result =
		fixture_accept(mos, ".macro m\n lda #1\n.byte 2\n.endmacro\nx1:\n m\n"
				    ".repeat 2\n jmp x1\n.endrepeat\ninx:bne Out");

	(void)state;
	assert_int_equal(result.program->lines->len, G_N_ELEMENTS(expected));
	for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
		struct source_line line =
			g_array_index(result.program->lines, struct source_line, i);

		assert_memory_equal(((unsigned[]){ line.line, line.size, line.is_instruction }),
				    expected[i], sizeof(expected[i]));
	}
	assert_true(result.object->exits->has_short_branch);
	assert_int_equal(result.object->exits->first_branch_offset, 10);
	assembled_clear(&result);
}

static void each_origin_starts_a_section(void **state)
{
	struct assembled result = fixture_accept(
		mos,
		"* = $70\np: *=*+2\n.org $300\nv: .ds 4\n.org $2000\n lda t\n.org $2100\nt: db 1");
	const struct section *sections = result.object->sections;

	(void)state;
	assert_int_equal(result.object->section_count, 4);
	assert_true(sections[0].has_origin && sections[0].origin == 0x2000 &&
		    sections[0].size == 3);
	assert_true(sections[1].kind == SECTION_ZERO_PAGE && sections[1].size == 2);
	assert_true(sections[2].kind == SECTION_BSS && sections[2].origin == 0x300);
	assert_true(sections[3].kind == SECTION_CODE && assembled_symbol(&result, "t") == 0x2100);
	assembled_clear(&result);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_is_taken_as_it_is_pasted),
		cmocka_unit_test(the_65c02_is_refused_by_name),
		cmocka_unit_test(beebasm_habits_are_taken),
		cmocka_unit_test(labels_may_be_local_or_nameless),
		cmocka_unit_test(zero_page_is_used_wherever_it_is_defined),
		cmocka_unit_test(dialects_settle_what_assemblers_differ_on),
		cmocka_unit_test(undefined_names_are_exits_or_errors),
		cmocka_unit_test(runaway_input_is_refused),
		cmocka_unit_test(a_program_links_as_ld65_links_it),
		cmocka_unit_test(lines_name_the_users_own_text),
		cmocka_unit_test(each_origin_starts_a_section),
	};

	return cmocka_run_group_tests(tests, fixture_enter, fixture_leave);
}
