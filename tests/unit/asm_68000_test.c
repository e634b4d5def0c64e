/* SPDX-License-Identifier: MIT */
/* 68000 snippets. The expected bytes are from Motorola's manual, and AS's where it is named. */

#include <string.h>

#include "tests/unit/asm_fixture.h"

static const struct source m68k = { .cpu = CPU_68000 };

static struct source in_dialect(const char *name)
{
	return (struct source){ .cpu = CPU_68000, .dialect = name };
}

/* clang-format off */

static void nothing_is_rewritten(void **state)
{
	(void)state;
	CHECK_EXAMPLES(m68k,
		{ " move.l #1,d0", "203C 00000001" },
		{ " add.w #1,d0\n sub.w #8,d0\n add.l #4,a0", "D07C 0001 907C 0008 D1FC 00000004" },
		{ " move.w 0(a0),d0\n move.w none(a0),d0\nnone = 0", "3028 0000 3028 0000" },
		{ "x: jmp x\n jsr x\n lea x,a0", "4EF9 00001000 4EB9 00001000 41F9 00001000" },
		{ "x: move.w x,d0\n move.w $1000,d0", "3039 00001000 3039 00001000" },
		{ "x: bra x\n bne x", "6000 FFFE 6600 FFFA" },
		{ " move.w d0,$1000 + 2\n dc.w 1, 2, 3|4", "33C0 00001002 0001 0002 0007" },
		{ " move.w (a1,d2),d0", "3031 2000" },
		{ " movem.l d0,-(sp)\n move.l #0,a0", "48E7 8000 207C 00000000" },
		{ " jmp T-2(pc,d0.w)\nT:", "4EFB 0000" },
		{ " move.w T(pc,d0.w),d0\n ds.b 200\nT:", "!test.s:1: 202 ($CA) does not fit" },
		{ " move.w (a0,d0.w*2),d0", "!68020" },
		{ " move.w $10000(a0),d0", "!does not fit in a displacement" },
		{ "x: bra.l x", "!no bra.l" },
		{ " extb.l d0", "!68010 or later" },
		{ " move ccr,d0", "!no 'move ccr,d0'" },
		{ " nop\n tst.w a0", "!test.s:2: the 68000 has no 'tst.w a0'" },
		{ " move.b a0,d0", "!no 'move.b a0,d0'" },
		{ " subq.b #1,a0", "!not .b" },
		{ " bra.s next\nnext: rts", "!test.s:1: a short branch cannot go to the next" });
}

static void values_must_fit(void **state)
{
	(void)state;
	CHECK_EXAMPLES(m68k,
		{ " moveq #$FF,d0\n moveq #$FFFFFF80,d1", "70FF 7280" },
		{ " moveq #256,d0", "!256 ($100) does not fit in a byte" },
		{ " addq.w #9,d0", "!1 to 8" },
		{ " lsl.w #0,d0", "!1 to 8" },
		{ " move.w #$10000,d0", "!does not fit in a word" },
		{ "seed = $FFFFF636\n tst.b (seed).w\n tst.b ($FFF636).w\n tst.b $F636.w",
		  "4A38 F636 4A38 F636 4A38 F636" },
		{ " tst.b ($FF0000).w", "!use .l" },
		{ " org $9000\nx: tst.b (x).w", "!use .l" },
		{ "x: dc.l (3<<24)|x, x>>8", "03001000 00000010" },
		{ " jmp 4(pc)", "!use a label" },
		{ " dc.b 1\n rts", "!test.s:2: the instruction is at an odd address" },
		{ " dc.b 1\n dc.w 2", "!odd address" },
		{ " dc.w a-*,a-*\na:", "!a line of its own" });
}

static void text_is_taken_as_it_is_pasted(void **state)
{
	(void)state;
	CHECK_EXAMPLES(m68k,
		{ "\xEF\xBB\xBFnop\r\nRTS\r\n\x1A", "4E71 4E75" },
		{ " nop ; one\r rts ; two", "4E71 4E75" },
		{ "\xC2\xA0move.w\xC2\xA0" "d0,\xA0" "d1 ; caf\xE9", "3200" },
		{ "* it's prose\n  * so is this\n rts * don't\n clr.w (a0)+ * 2", "4E75 4258" },
		{ " dc.w 2 * 3 * the size, in bytes\n dc.w 4 * 2", "0006 0008" },
		{ "loop\n dbra d0,LOOP\nstop rts\n bhs.s stop\n blo.s Stop",
		  "51C8 FFFE 4E75 64FC 65FA" },
		{ "bra end\nend\n rts", "6000 0002 4E75" },
		{ "a: nop\nA: bra.s a\n bra.s A", "4E71 60FC 60FC" },
		{ "!\tbne.s Main\n-\tbra.w Move", "663E 6000 003E >Main >Move" },
		{ " asl d1\n move d0,ccr\n andi #1,ccr\n move usp,a0", "E341 44C0 023C 0001 4E68" },
		{ " nop\n end\nThanks for reading!", "4E71" },
		{ "", "" },
		{ " nop\n rst", "!test.s:2: 'rst' is not an instruction" },
		{ "nop\nrst", "!test.s:2: 'rst' is not an instruction" },
		{ "Reset\n nop", "!add a colon, or indent it" },
		{ "tst end\nend: andi.b #~$80,d0", "4A79 00001006 0200 007F" },
		{ " brra end\nend: rts", "!'brra' is not an instruction" },
		{ " mvoe.w d0,d1", "!'mvoe' is not an instruction" },
		{ " move.w (a0)+,(a1)+ copy it, it's next\nn equ 5 five\n dc.w n words\n rts done", "32D8 0005 4E75" },
		{ " move.w d0,d1 rts", "!put ; before a comment" },
		{ " movem.l (sp)+,d0 d1", "!put ; before a comment" },
		{ " move.w d0 then,d1", "!put ; before a comment" },
		{ "error rts\nmessage dc.b 1\npage ds.b 1\nlabel nop", "4E75 0100 4E71" },
		{ " PRINT message 3", "!'message' is not an instruction" },
		{ " move.w d0", "!takes 2 operands" },
		{ "- nop\n bra.s \u2013", "!cannot read" });
}

static void labels_may_be_local_or_nameless(void **state)
{
	(void)state;
	CHECK_EXAMPLES(m68k,
		{ "@l: bra.s @l\nA:\n@l nop\n bra.s @l\nB:\n.l bra.s .l", "60FE 4E71 60FC 60FE" },
		{ "A: nop\n.x: nop\nB: bra.s A.x\n1$: bra.s 1$", "4E71 4E71 60FC 60FE" },
		{ "- nop\n- bra.s --\n bra.s ++\n+ nop\n/ bra.s -\n lea +(pc),a0\n+",
		  "4E71 60FC 6002 4E71 60FE 41FA 0002" },
		{ "-- nop\n- nop\n- bra.s --", "4E71 4E71 60FA" },
		{ " bra.s ++\n+ bra.s +\n bra.s ++", "603E 603C 603C >+ >++" },
		{ " lea +(pc),a0", "!no label for '+' after" },
		{ "A: bra.s .x\n nop\nB:\n.x: rts", "!test.s:1: the local label '.x'" },
		{ "a: nop\na: nop", "!test.s:2: 'a' is already defined at test.s:1" },
		{ "a = b\nb = a\n dc.w a", "!in terms of itself" });
}

static void directives_make_data_and_space(void **state)
{
	(void)state;
	CHECK_EXAMPLES(m68k,
		{ " dc.b \"A;\",'it''s',-1\n even\n dc.l 'SEGA'", "413B 69742773 FF 00 53454741" },
		{ " dcb.w 2,$AB\n ds.b 1\n align 4\n dc.b [2]7", "00AB 00AB 00000000 0707" },
		{ " dc.b 1,2,3", "010203" },
		{ " nop\n cnop 0,8\n rts", "4E71 4E71 4E71 4E71 4E75" }, /* As vasm pads it. */
		{ " rsreset\nx rs.w 2\ny rs.l 1\nz: rs.b 1\n dc.b x,y,z,__RS", "00 04 08 09" },
		{ "n set 1\n rept 3\n dc.b n\nn = n*2\n endr", "010204" },
		{ " rept 2\n.w: dbf d0,.w\n endr", "51C8 FFFE 51C8 FFFE" },
		{ " if 0\n if 1\n ?\n endif\n elseif 2>1\n nop\n else\n rts\n endc", "4E71" },
		{ "a: nop\nb:\n ifeq b-a-2\n rts\n endif\n ifnd c\n nop\n endif", "4E71 4E75 4E71" },
		{ " org $200\nx: jmp x", "4EF9 00000200" },
		{ " if 1\n nop", "!test.s:1: this block is never closed" },
		{ " ds.b n\nn = 2", "!test.s:1: the value of 'n' is needed before" },
		{ " dc.w n\nn set 1\nn set 2", "!several values" },
		{ " dc.b \"a\\n\"", "!backslashes" },
		{ "shift\n bra.s shift\n shift", "!test.s:3: 'shift' is not supported" },
		{ " phase 0", "!a phase is never ended" });
}

static void macros_take_arguments_in_each_style(void **state)
{
	(void)state;
	CHECK_EXAMPLES(m68k,
		{ "m macro\n move.\\0 \\1,\\2\n endm\n m.b (a0,d0.w),d1", "1230 0000" },
		{ "m: macro to,n=3\n addq.w #n,\\to\n endm\n M d1\n m d2,1", "5641 5242" },
		{ " macro m\n.l\\@ dbf d0,.l\\@\nw: bra.s w\n endm\n m\n m",
		  "51C8 FFFE 60FE 51C8 FFFE 60FE" },
		{ "m macro\n if narg=0\n mexit\n endc\n dc.b \\1\n endm\n m\n m <1,2>", "0102" },
		{ "m macro\n moveq #\\1,d0\n endm\n\n m d1", "!test.s:5: in macro m: the register" },
		{ "m macro a,b\n dc.b a,b\n endm\n m 1,2", "0102" },
		{ "m macro t\n dc.b \"t\"\n endm\n m ab", "!--dialect as" });
}

static void dialects_settle_what_assemblers_differ_on(void **state)
{
	(void)state;
	CHECK_EXAMPLES(m68k,
		{ " dc.b 6!3", "!differ on the value of '6!3'; add brackets, or name yours" },
		{ "x = 2^3\n dc.b x", "!'2^3'" },
		{ " dc.b 1|2&0", "!--dialect" },
		{ " dc.w 1=1", "!--dialect" },
		{ " dc.b 4!3, 1+2<<4, 1|2+3, -$10&$FF, 7#4", "07 21 06 F0 03" });
	CHECK_EXAMPLES(in_dialect("asm68k"), { " dc.b 6!3, 2^3, 1|2&0, 1=1", "07 01 00 FF" });
	CHECK_EXAMPLES(in_dialect("vasm"), { " dc.b 1|2&0\n align 2", "01 000000" });
	CHECK_EXAMPLES(in_dialect("AS"),
		{ " dc.b 6!3, 2^3, 1|2&0, 1=1, -1&3", "05 08 01 01 FF" },
		{ " add.w #1,d0\n and.l #1,d3\n addi.w #1,d0", "D07C 0001 C6BC 00000001 0640 0001" },
		{ "x: bra x\n beq y\n tst.w $FFFF8000\ny: tst.w $8000",
		  "60FE 6704 4A78 8000 4A79 00008000" });
	CHECK_EXAMPLES(in_dialect("ca65"), { "", "!the 68000 has no dialect 'ca65'" });
}

#define DISPATCH " move.w Index(pc,d0.w),d1\n jmp Index(pc,d1.w)\nIndex:"

static void undefined_names_are_exits_or_errors(void **state)
{
	struct source declared = { .cpu = CPU_68000, .exits = (char *[]){ (char *)"Out", NULL } };

	(void)state;
	CHECK_EXAMPLES(m68k,
		{ " beq.s A\n jmp (B).l\n dbf d0,a", "673E 4EF9 00001042 51C8 0036 >A >B" },
		{ DISPATCH " dc.w Main-Index\n dc.w Solid-Index",
		  "323B 0006 4EFB 1002 0038 003A >Main >Solid" },
		{ " jmp (a0)\n dc.l Main", "4ED0 00001040 >Main" },
		{ "Index: dc.w Main-Index", "!undefined name: Main" },
		{ DISPATCH " dc.w SPEED", "!undefined name: SPEED" },
		{ " bra Main+2", "!undefined name: Main" },
		{ " bra Main\n lea Main,a0", "!Main (test.s:2)" },
		{ " bsr Draw", "!declare it with --stub NAME" },
		{ " tst.b state(a0)\n if DEBUG\n endif\n ds.b n\n jsr Draw\n tst.b state(a1)",
		  "!state (test.s:1), DEBUG (line 2), n (line 4), Draw (line 5);" },
		{ "unused = missing+1\n rts", "4E75" });
	CHECK_EXAMPLES(declared, { " jsr OUT\n pea Out", "4EB9 00001040 4879 00001040 >Out" });
}

static void runaway_input_is_refused(void **state)
{
	(void)state;
	CHECK_EXAMPLES(m68k,
		{ " rept 2000000000\n nop\n endr", "!limit of 1000000 lines" },
		{ " ds.l $7FFFFFFF", "!limit of 8 MiB" },
		{ " dcb.b -1,0", "!negative" },
		{ " include \"test.s\"", "!does one use itself?" },
		{ "m macro\n m\n endm\n m", "!does one use itself?" },
		{ "m macro\n m \\1\\1\\1\\1\n endm\n m x", "!longer than 64 KiB" },
		{ " incbin \"/dev/zero\"", "!larger than the limit of 64 MiB" });
}

/* clang-format on */

static void names_come_from_defines_and_symbols(void **state)
{
	g_autoptr(GHashTable) symbols = symbols_new();
	g_auto(GStrv) defines = g_strsplit("A=1 A=$20+far FAST", " ", 0);
	struct source source = { .cpu = CPU_68000, .defines = defines, .symbols = symbols };

	(void)state;
	symbols_set(symbols, "far", 4);
	symbols_set(symbols, "own", 9);
	CHECK_EXAMPLES(source, { " dc.b A,FAST,own\nown = 2", "24 01 02" },
		       { "A equ 3", "!'A' is also given by define 'A=$20+far'" });
}

static void a_programs_symbols_give_values_but_no_code(void **state)
{
	g_autoptr(GHashTable) game = symbols_new();
	struct source source = { .outside_symbols = game,
				 .exits = (char *[]){ (char *)"Stub", NULL } };

	(void)state;
	symbols_set(game, "Draw", 0x4000);
	symbols_set(game, "Stub", 0x5000);
	symbols_set(game, "state", 0x24);
	source.cpu = CPU_68000;
	CHECK_EXAMPLES(source,
		       { " tst.b state(a0)\n pea Draw\n jmp Draw",
			 "4A28 0024 4879 00004000 4EF9 00001040 >Draw" },
		       { " jmp (a0)\n dc.l Draw", "4ED0 00001040 >Draw" },
		       { " bsr.s Stub", "613E >Stub" }, { "state = 1\n dc.b state", "01" },
		       { " jsr Draw", "!--stub" }, { " jmp Draw+2", "!undefined name: Draw" });
	source.cpu = CPU_6502;
	CHECK_EXAMPLES(source,
		       { " lda state\n bne Draw\n jsr Stub", "A524 D03C 204210 >Draw >Stub" },
		       { " jsr Draw", "!--stub" });
}

static void ready_made_bytes_link_as_they_are(void **state)
{
	g_autoptr(GBytes) bytes = g_bytes_new_static("\x4E\x75", 2);
	g_autoptr(GHashTable) symbols = symbols_new();
	struct section section = { (char[]){ "binary" }, SECTION_CODE, 2, 2, true, 0x400 };
	struct assembled result;

	(void)state;
	symbols_set(symbols, "start", 0x400);
	result.object = object_wrap(&section, &bytes, 1, symbols);
	result.program = object_link(result.object, &section.origin, NULL, &result.err);
	assert_true(result.object->sections->origin == 0x400 && !result.object->notes[0]);
	assert_true(g_bytes_equal(result.program->contents->pdata[0], bytes));
	assert_int_equal(assembled_symbol(&result, "start"), 0x400);
	assembled_clear(&result);
}

static void includes_are_found_and_keep_their_lines(void **state)
{
	struct source source = { .cpu = CPU_68000,
				 .path = "game/main.s",
				 .include_dirs = (char *[]){ (char *)"common", NULL } };

	(void)state;
	fixture_write("game/sub/a.i", "\n nop\n incbin \"text.bin\",1,2");
	fixture_write("common/text.bin", "ABCD");

	struct assembled result = fixture_accept(source, " include sub\\a.i\nEnd: rts");
	const struct source_line *lines = (void *)result.program->lines->data;

	assert_memory_equal(g_bytes_get_data(result.program->contents->pdata[0], NULL),
			    "\x4E\x71"
			    "BC\x4E\x75",
			    6);
	assert_int_equal(result.program->lines->len, 3);
	assert_string_equal(lines[0].file, "game/sub/a.i");
	assert_true(lines[0].line == 2 && lines[0].is_instruction && !lines[1].is_instruction);
	assert_true(lines[2].address == 0x1004 && lines[2].size == 2 && lines[2].line == 2);
	assert_int_equal(assembled_symbol(&result, "End"), 0x1004);
	assert_true(g_str_has_prefix(result.object->assembler, "GNU as 2."));
	assembled_clear(&result);
	CHECK_EXAMPLES(source, { "\n include \"gone.i\"", "!game/main.s:2: cannot find 'gone.i'" });
}

static void the_first_section_holds_the_first_instruction(void **state)
{
	struct assembled result = fixture_accept(
		m68k, " org $FF0000\nv: ds.w 3\n org $1000\n nop\n bne.s Out\n bra.s Out");
	const struct section *sections = result.object->sections;
	const struct object_exit *exit = result.object->exits;

	(void)state;
	assert_int_equal(result.object->section_count, 2);
	assert_true(sections[0].origin == 0x1000 && sections[0].size == 6);
	assert_true(sections[1].kind == SECTION_BSS && sections[1].size == 6);
	assert_true(exit->has_short_branch && exit->first_branch_offset == 2);
	assembled_clear(&result);
}

static void an_operand_that_does_not_fit_fails_the_link(void **state)
{
	struct assembled result = fixture_accept(m68k, "x: nop\n tst.w (x).w");

	(void)state;
	assert_null(object_link(result.object, (uint32_t[]){ 0x8000 }, NULL, &result.err));
	assert_non_null(strstr(result.err.message, "test.s:2: 32768 ($8000) does not fit"));
	assembled_clear(&result);
}

static void only_missing_names_set_the_flag(void **state)
{
	(void)state;
	assert_true(fixture_assemble(m68k, " tst.b x").has_undefined_names);
	assert_false(fixture_assemble(m68k, " tst.q d0").has_undefined_names);
}

static void a_missing_assembler_names_its_package(void **state)
{
	g_autofree char *path = g_strdup(g_getenv("PATH"));

	(void)state;
	g_setenv("PATH", "/nonexistent", true);

	struct assembled first = fixture_assemble(m68k, " nop");
	struct assembled second = fixture_assemble((struct source){ .cpu = CPU_6502 }, " nop");

	g_setenv("PATH", path, true);
	assert_true(first.err.class == ERROR_SYSTEM && second.err.class == ERROR_SYSTEM);
	assert_non_null(strstr(first.err.message, "binutils-m68k-linux-gnu"));
	assert_non_null(strstr(second.err.message, "package cc65"));
}

static void *count_correct_runs(void *path)
{
	size_t correct = 0;

	for (int i = 0; i < 20; i++) {
		g_autofree char *text = g_strdup_printf(" moveq #%d,d%c", i, *(char *)path);
		struct assembled result =
			fixture_assemble((struct source){ .cpu = CPU_68000, .path = path }, text);
		uint8_t expected[] = { (uint8_t)(0x70 + 2 * (*(char *)path - '0')), (uint8_t)i };

		correct += result.program &&
			   !memcmp(g_bytes_get_data(result.program->contents->pdata[0], NULL),
				   expected, sizeof(expected));
		assembled_clear(&result);
	}
	return GSIZE_TO_POINTER(correct);
}

static void two_threads_may_assemble_at_once(void **state)
{
	GThread *other = g_thread_new(NULL, count_correct_runs, (char[]){ "1.s" });

	(void)state;
	assert_int_equal(GPOINTER_TO_SIZE(count_correct_runs((char[]){ "2.s" })), 20);
	assert_int_equal(GPOINTER_TO_SIZE(g_thread_join(other)), 20);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(nothing_is_rewritten),
		cmocka_unit_test(values_must_fit),
		cmocka_unit_test(text_is_taken_as_it_is_pasted),
		cmocka_unit_test(labels_may_be_local_or_nameless),
		cmocka_unit_test(directives_make_data_and_space),
		cmocka_unit_test(macros_take_arguments_in_each_style),
		cmocka_unit_test(dialects_settle_what_assemblers_differ_on),
		cmocka_unit_test(undefined_names_are_exits_or_errors),
		cmocka_unit_test(runaway_input_is_refused),
		cmocka_unit_test(names_come_from_defines_and_symbols),
		cmocka_unit_test(a_programs_symbols_give_values_but_no_code),
		cmocka_unit_test(ready_made_bytes_link_as_they_are),
		cmocka_unit_test(includes_are_found_and_keep_their_lines),
		cmocka_unit_test(the_first_section_holds_the_first_instruction),
		cmocka_unit_test(an_operand_that_does_not_fit_fails_the_link),
		cmocka_unit_test(only_missing_names_set_the_flag),
		cmocka_unit_test(a_missing_assembler_names_its_package),
		cmocka_unit_test(two_threads_may_assemble_at_once),
	};

	return cmocka_run_group_tests(tests, fixture_enter, fixture_leave);
}
