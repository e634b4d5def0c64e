/* SPDX-License-Identifier: MIT */
/* Small programs on the models. Expected cycles are sums from the CPUs' timing tables. */
#include "daemon/bench/virtual/play.h"
#include "kinds/programs/measure/cpu_tap.h"
#include "kinds/programs/scene_result.h"
#include "lib/profile/node_costs.h"
#include "lib/profile/profiler.h"
#include "tests/seed.h"
#include "tests/unit/asm_fixture.h"

#define FRAMES 8

/* Names that start with a capital are the program's labels. */
#define MEGADRIVE_START                                                                       \
	"flag equ $ff0000\nseed equ $ff0002\ncount equ $ff0004\nstatus equ $c00004\n org 0\n" \
	" dc.l $fffe00,Reset\n dcb.l 28,$200\n dc.l Vint\n dcb.l 33,$200\n dc.b \"SEGA\"\n"   \
	" dcb.b $fc,32\nFault: bra.s Fault\nReset: move.l #$53454741,$a14000\n clr.w count\n" \
	" move.w #$8164,status\n move.w #$2000,sr\n"
#define FLAG_VINT "Vint: st flag\n rte\n"
#define FLAG_WAIT " sf flag\nw: tst.b flag\n beq.s w\n"
/* 140,000 cycles in the third turn. */
#define OVERRUN \
	" addq.w #1,count\n cmpi.w #3,count\n bne.s o2\n move.w #13999,d0\no1: dbra d0,o1\no2:\n"

static struct arena *arena;
static unsigned turns;
static struct profiler_status status;
static bool is_stepwise; /* So that neither the core nor the profiler can take a loop at once. */

static void drain_step(struct cpu_tap *tap)
{
	profiler_status(console_play(tap->console)->profiler);
}

static void ignore_cycle(struct cpu_tap *tap G_GNUC_UNUSED,
			 const struct true_cycle *cycle G_GNUC_UNUSED)
{
}

static void count_turn(void *context G_GNUC_UNUSED, G_GNUC_UNUSED int64_t frame)
{
	turns++;
}

static GBytes *make_rom(const struct machine *machine, GBytes *code)
{
	static const uint8_t header[16] = { 'N', 'E', 'S', 0x1a, 1 };
	bool is_nes = machine == &machine_nes;
	size_t start = is_nes ? sizeof(header) : 0, size = start + 0x4000;
	uint8_t *rom = g_malloc0(size);

	memcpy(rom, header, start);
	memcpy(rom + start, g_bytes_get_data(code, NULL), g_bytes_get_size(code));
	if (is_nes) /* It starts with a jump to the NMI's handler. */
		memcpy(rom + size - 6, (uint8_t[]){ rom[start + 1], rom[start + 2], 3, 0xc0 }, 4);
	return ARENA_ADOPT(arena, g_bytes_new_take(rom, size), g_bytes_unref);
}

static void check_frame(void *context, size_t frame, const struct node_cost *costs, size_t count)
{
	int64_t busy = 0;

	for (size_t i = 0; i < count; i++)
		busy += costs[i].busy;
	assert_int_equal(busy, ((struct program_profile *)context)->frames.items[frame].busy);
}

static struct program_profile run_on(const struct machine *machine, const char *text,
				     const char *idle)
{
	struct assembled code = fixture_accept((struct source){ .cpu = machine->cpu }, text);
	struct program_file file = { .bytes = make_rom(machine, code.program->contents->pdata[0]) };
	struct program_map map = { 0 };
	struct profiler_config config = { machine, machine->regions, .map = &map, .frames = FRAMES,
					  .on_turn = count_turn };
	g_autoptr(GList) names = g_hash_table_get_keys(code.program->symbols);
	struct console *console = console_new(machine, machine->regions, test_seed());
	struct program_profile profile;

	for (const GList *name = names; name; name = name->next) {
		struct map_place place = { assembled_symbol(&code, name->data), NAN, NAN };

		if (g_ascii_isupper(*(char *)name->data))
			LIST_ADD(arena, map.labels,
				 (struct map_label){ arena_text(arena, name->data),
						     .place = place });
		if (g_strcmp0(name->data, idle) == 0)
			LIST_ADD(arena, config.idle_routines, place);
	}

	struct profiler *profiler = profiler_new(&config);
	struct program_files files = { &file, 1 };
	struct cpu_tap tap = { .on_step = drain_step, .on_cycle = ignore_cycle };

	turns = 0;
	assert_true(console_load(console, &files, &code.err));
	console_profile(console, profiler);
	if (is_stepwise)
		cpu_tap_attach(&tap, console);
	while (!(status = profiler_status(profiler)).is_done)
		console_run_frame(console);
	profiler_finish(profiler, arena, &profile);
	assert_int_equal(profile.frames.count, FRAMES);
	FOR_EACH (frame, profile.frames)
		assert_true(fabs((double)(frame->busy + frame->idle) -
				 machine->regions[0].frame_clocks) < 2);
	assert_true(
		node_costs_read(profile.node_costs, profile.nodes.count, check_frame, &profile));
	profiler_free(profiler);
	console_free(console);
	assembled_clear(&code);
	return profile;
}

static struct program_profile run(const char *text)
{
	return run_on(&machine_megadrive, arena_printf(arena, MEGADRIVE_START "%s", text), NULL);
}

static const struct routine_cost *find(const struct program_profile *profile, const char *name)
{
	FOR_EACH (routine, profile->routines) {
		if (g_str_equal(routine->name, name))
			return routine;
	}
	return NULL;
}

static void check_routine(const struct program_profile *profile, const char *name, int64_t calls,
			  int64_t cycles, int64_t exclusive)
{
	const struct routine_cost *routine = find(profile, name);

	assert_non_null(routine);
	assert_int_equal(routine->calls, calls * FRAMES);
	assert_int_equal(routine->cycles.min, cycles);
	assert_int_equal(routine->cycles.max, cycles);
	assert_int_equal(routine->inclusive, cycles * calls * FRAMES);
	assert_int_equal(routine->exclusive, exclusive * calls * FRAMES);
}

static void check_lag(const struct program_profile *profile, const char *expected, const char *text)
{
	g_autoptr(GString) found = g_string_new(profile->frames.items[0].lag ? "" : "unknown");

	FOR_EACH (frame, profile->lag_frames)
		g_string_append_printf(found, "%d", (int)*frame);
	if (!g_str_equal(found->str, expected))
		fail_msg("lag \"%s\", not \"%s\", in:\n%s", found->str, expected, text);
}

static void routines_are_found_however_they_are_reached(void **state G_GNUC_UNUSED)
{
	struct program_profile profile =
		run("Loop:" FLAG_WAIT " bsr.w Falls\n bsr.w Leaf\n bsr.w Table\n bsr.w Pushes\n"
		    " bsr.w Drops\n bsr.w Rejoins\n bra.w Loop\n"
		    "Falls: nop\nLeaf: nop\n rts\n"
		    "Table: lea Case(pc),a0\n jmp (a0)\nCase: moveq #1,d0\nInner: dbra d0,Inner\n "
		    "bra.w Tail\n"
		    "Pushes: pea Pushed(pc)\n rts\nPushed: rts\nTail: rts\n"
		    "Drops: bsr.w Dropper\n nop\nDropper: addq.l #4,sp\n rts\n"
		    "Rejoins: lea Handler(pc),a0\n jmp (a0)\nback: nop\n rts\nHandler: bra.w "
		    "b2\nb2: bra.w back\n"
		    "Vint: st flag\n rte\n");

	check_routine(&profile, "Falls", 1, 4 + 20, 4);
	check_routine(&profile, "Leaf", 2, 20, 20);
	check_routine(&profile, "Table", 1, 8 + 8 + 54, 16);
	check_routine(&profile, "Case", 1, 4 + 10 + 14 + 10 + 16, 38);
	check_routine(&profile, "Tail", 1, 16, 16);
	check_routine(&profile, "Pushes", 1, 16 + 16 + 16, 32);
	check_routine(&profile, "Pushed", 1, 16, 16);
	check_routine(&profile, "Drops", 1, 18 + 8 + 16, 18);
	check_routine(&profile, "Vint", 1, 20 + 20, 40);
	assert_null(find(&profile, "Loop"));
	assert_null(find(&profile, "Inner"));
	assert_int_equal(find(&profile, "Rejoins")->cycles.max, 16 + 20 + 20);
}

static void a_call_ends_whatever_labels_it_passed(void **state G_GNUC_UNUSED)
{
	struct program_profile profile =
		run("Loop:" FLAG_WAIT " bsr.w Saves\n bra.w Loop\n"
		    "Saves: move.w d5,-(sp)\nPushed: move.w (sp)+,d5\nPulled: rts\n" FLAG_VINT);

	check_routine(&profile, "Saves", 1, 8 + 8 + 16, 32);
}

static void tasks_do_not_pay_for_each_other(void **state G_GNUC_UNUSED)
{
	struct program_profile profile =
		run(" lea $ff8000,a1\n move.l #Second,-(a1)\nLoop:" FLAG_WAIT
		    " bsr.w First\n bra.w Loop\n"
		    "First: bsr.w Yield\n rts\nYield: move.l sp,a2\n move.l a1,sp\n move.l a2,a1\n "
		    "rts\n"
		    "Second: bsr.w Work\n bsr.w Yield\n bra.w Second\nWork: mulu #0,d0\n "
		    "rts\n" FLAG_VINT);

	check_routine(&profile, "First", 1, 18 + 28 + 16, 34);
	check_routine(&profile, "Work", 1, 42 + 16, 58);
}

static void each_kind_of_wait_shows_the_lag_frame(void **state G_GNUC_UNUSED)
{
	static const char *const waits[] = {
		FLAG_WAIT,
		(" sf flag\nw: addq.w #1,seed\n add.w d1,d1\n bcc.s w2\n eori.w #$2d,d1\n"
		 "w2: tst.b flag\n beq.s w\n"),
		" sf flag\n moveq #-1,d1\nw: tst.b flag\n dbne d1,w\n",
		" stop #$2000\n",
		"w: bsr.w Status\n bne.s w\nw2: bsr.w Status\n beq.s w2\n",
		"w: cmpi.b #$e0,$c00008\n bne.s w\nw2: cmpi.b #$e1,$c00008\n bcs.s w2\n",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(waits); i++) {
		const char *text = arena_printf(
			arena,
			"Loop:\n%s" OVERRUN
			" bra.w Loop\nStatus: move.w status,d0\n btst #3,d0\n rts\n" FLAG_VINT,
			waits[i]);
		struct program_profile profile = run(text);

		check_lag(&profile, "3", text);
		assert_in_range(profile.frames.items[FRAMES - 1].busy, 40, 1500);
		assert_true(turns >= FRAMES - 2);
	}
}

static void lag_goes_by_the_wait_for_the_frame(void **state G_GNUC_UNUSED)
{
	static const struct example examples[] = {
		{ "Loop: bra.s Loop\nVint:" OVERRUN " rte\n", "3" },
		/* A fill of VRAM that outlasts the frame. */
		{ " move.w #$8174,status\n move.w #$8f01,status\nLoop:" FLAG_WAIT
		  " addq.w #1,count\n cmpi.w #3,count\n bne.s Loop\n move.l #$94309300,status\n"
		  " move.w #$9780,status\n move.l #$40000080,status\n move.w #0,$c00000\n"
		  "d: btst #1,status+1\n bne.s d\n bra.w Loop\n" FLAG_VINT,
		  "3" },
		/* Timed by a line of the picture, it works through every blank's start. */
		{ "Loop: cmpi.b #200,$c00008\n bne.s Loop\n move.w #4000,d0\nd: dbra d0,d\n bra.s "
		  "Loop\n" FLAG_VINT,
		  "" },
		{ "Loop: moveq #99,d0\nd: dbra d0,d\n bra.s Loop\n" FLAG_VINT, "unknown" },
		{ "Loop: lea $104,a0\ns: cmpi.b #32,(a0)+\n beq.s s\n bra.s Loop\n" FLAG_VINT,
		  "unknown" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
		struct program_profile profile = run(examples[i].text);

		check_lag(&profile, examples[i].expected, examples[i].text);
	}
}

/* The handler only sends a frame that is ready, so its calls are the game's own count. */
static void lag_is_what_the_game_counts_however_near_the_blank(void **state G_GNUC_UNUSED)
{
	unsigned lagging = 0, runs = 0;

	for (unsigned loops = 12540; loops < 12600; loops += 2, runs++) {
		struct program_profile profile = run(arena_printf(
			arena,
			"Loop: st flag\nw: tst.b flag\n bne.s w\n addq.w #1,count\n"
			" cmpi.w #3,count\n bne.s Loop\n move.w #%u,d0\no: dbra d0,o\n bra.s Loop\n"
			"Vint: tst.b flag\n beq.s v\n bsr.s Send\n sf flag\nv: rte\nSend: rts\n",
			loops));

		assert_int_equal(profile.lag_frames.count, FRAMES - find(&profile, "Send")->calls);
		lagging += (unsigned)profile.lag_frames.count;
	}
	assert_in_range(lagging, 5, runs - 12);
}

static void a_named_routine_is_idle(void **state G_GNUC_UNUSED)
{
	struct program_profile profile =
		run_on(&machine_megadrive,
		       MEGADRIVE_START "Loop: bsr.w Rest\n" OVERRUN
				       " bra.w Loop\nRest: sf flag\nr: lea $ff1000,a0\n"
				       " moveq #99,d0\nr2: clr.w (a0)+\n dbra d0,r2\n tst.b flag\n "
				       "beq.s r\n rts\n" FLAG_VINT,
		       "Rest");

	check_lag(&profile, "3", "--idle");
	assert_int_equal(find(&profile, "Rest")->inclusive, 0);
}

static void a_crash_is_placed(void **state G_GNUC_UNUSED)
{
	run(" illegal\n" FLAG_VINT);
	assert_string_equal(status.crash, "an illegal instruction");
	assert_int_equal(status.crash_address, 0x202 + 10 + 6 + 8 + 4);
}

static void variables_and_the_blank_on_a_6502(void **state G_GNUC_UNUSED)
{
	struct program_profile profile =
		run_on(&machine_nes,
		       "Near = $10\nPointer = $12\nList = $14\nFar = $300\nEnd = $301\n.org "
		       "$c000\n jmp Nmi\n"
		       "Reset: ldx #$ff\n txs\n lda #0\n sta Pointer+1\nw1: bit $2002\n bpl "
		       "w1\nw2: bit $2002\n bpl w2\n"
		       " lda #$80\n sta $2000\nLoop: jmp Loop\n"
		       "Nmi: jsr Update\n lda #0\n sta $2005\n rti\n"
		       "Update: inc Near\n lda Far\n sta Far\n ldx #0\n ldy #0\n lda (Pointer),y\n "
		       "lda List,x\n"
		       " sta List,x\n rts\n",
		       NULL);
	g_autoptr(GString) table = g_string_new(NULL);

	check_routine(&profile, "Update", 1, 5 + 4 + 4 + 2 + 2 + 5 + 4 + 4 + 6, 36);
	check_routine(&profile, "Nmi", 1, 6 + 36 + 2 + 4 + 6, 18);
	check_lag(&profile, "", "jmp *");
	FOR_EACH (variable, profile.variables)
		g_string_append_printf(table, "%s %g %g %g; ", variable->name, variable->accesses,
				       variable->cycles_change, variable->bytes_change);
	assert_string_equal(table->str, "List 2 1 2; Far 2 -2 -2; Near 1 1 1; Pointer 1 nan nan; ");
	/* Twenty lines, less the NMI's entry and 48 cycles, and up to two jumps before it. */
	assert_in_range((int)profile.frames.items[1].blank_margin, 2273 - 55 - 7, 2273 - 55);
}

static void only_what_can_move_has_a_gain(void **state G_GNUC_UNUSED)
{
	struct program_profile profile =
		run_on(&machine_nes,
		       ".org $c000\n jmp Nmi\nReset: ldx #$ff\n txs\nw1: bit $2002\n bpl w1\n"
		       "w2: bit $2002\n bpl w2\n lda #$a9\n sta $400\n lda #$60\n sta $402\n"
		       " lda #$80\n sta $2000\nLoop: jmp Loop\n"
		       "Nmi: inc $401\n jsr $400\n sta $500,x\n sta $600\n rti\n",
		       NULL);
	g_autoptr(GString) movable = g_string_new(NULL);

	FOR_EACH (variable, profile.variables)
		if (variable->cycles_change < 0)
			g_string_append(movable, variable->name);
	assert_string_equal(movable->str, "$0600");
}

static void reading_a_pad_is_work(void **state G_GNUC_UNUSED)
{
	struct program_profile profile =
		run_on(&machine_nes,
		       ".org $c000\n jmp Nmi\nReset: ldx #$ff\n txs\nw1: bit $2002\n bpl w1\n"
		       "w2: bit $2002\n bpl w2\n lda #$80\n sta $2000\nLoop: jmp Loop\n"
		       "Nmi: jsr Pad\n rti\nPad: lda #1\n sta $4016\n sta $10\n lsr a\n sta $4016\n"
		       "p: lda $4016\n lsr a\n rol $10\n bcc p\n rts\n",
		       NULL);

	check_routine(&profile, "Pad", 1, 15 + 8 * 14 - 1 + 6, 132);
}

/* Each routine has some NOPs and calls to later ones, and then returns or jumps to a later one. */
static void random_programs_add_up(void **state G_GNUC_UNUSED)
{
	enum {
		COUNT = 7
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());

	for (unsigned round = 0; round < 6 * test_soak(); round++) {
		g_autoptr(GString) text =
			g_string_new("Loop:" FLAG_WAIT " bsr.w R0\n bra.w Loop\n");
		int64_t own[COUNT] = { 0 }, all[COUNT] = { 0 }, calls[COUNT] = { 1 };
		int64_t edges[COUNT][COUNT] = { 0 };

		for (int i = 0; i < COUNT; i++) {
			g_string_append_printf(text, "R%d: nop\n", i);
			own[i] = 4;
			for (int left = g_rand_int_range(random, 1, 4); left-- > 0;) {
				int callee = g_rand_int_range(random, i + 1, COUNT + 1);

				if (callee == COUNT) {
					g_string_append(text, left ? " nop\n" : " rts\n");
					own[i] += left ? 4 : 16;
					continue;
				}
				g_string_append_printf(text, " %s.w R%d\n", left ? "bsr" : "bra",
						       callee);
				own[i] += left ? 18 : 10;
				edges[i][callee]++;
				calls[callee] += calls[i];
			}
		}
		g_string_append(text, FLAG_VINT);

		struct program_profile profile = run(text->str);

		for (int i = COUNT; i-- > 0;) {
			all[i] = own[i];
			for (int callee = i + 1; callee < COUNT; callee++)
				all[i] += edges[i][callee] * all[callee];
			if (calls[i])
				check_routine(&profile, arena_printf(arena, "R%d", i), calls[i],
					      all[i], own[i]);
		}
	}
}

#define LOOPY_ROUTINES 6

/* A name that starts with a capital is a label. */
static const char *routine_name(unsigned labelled, int number)
{
	return arena_printf(arena, "%c%d", labelled >> number & 1 ? 'R' : 'r', number);
}

static void add_loopy_piece(GString *text, GRand *random, unsigned labelled, int routine)
{
	static const char *const plain[] = { " nop\n",	     " lda $300\n", " pha\n pla\n",
					     " sta $2005\n", " inc $301\n", " lda $2f0,y\n iny\n" };
	int callee = g_rand_int_range(random, routine + 1, LOOPY_ROUTINES + 3);

	if (callee < LOOPY_ROUTINES)
		g_string_append_printf(text, " jsr %s\n", routine_name(labelled, callee));
	else if (g_rand_int_range(random, 0, 6) == 0)
		g_string_append_printf(text, "Inner%zu: nop\n", text->len);
	else
		g_string_append(text, plain[g_rand_int_range(random, 0, G_N_ELEMENTS(plain))]);
}

static void add_loopy_routine(GString *text, GRand *random, unsigned labelled, int number)
{
	bool loops = g_rand_int_range(random, 0, 3) == 0 || number == 0;
	const char *next =
		routine_name(labelled, g_rand_int_range(random, number + 1, LOOPY_ROUTINES + 1));

	g_string_append_printf(text, "%s:\n", routine_name(labelled, number));
	if (loops)
		g_string_append_printf(text, " lda #%d\n sta $2%d\nl%d:\n",
				       g_rand_int_range(random, 1, number ? 30 : 200), number,
				       number);
	for (int left = g_rand_int_range(random, 1, 4); left-- > 0;)
		add_loopy_piece(text, random, labelled, number);
	if (loops)
		g_string_append_printf(text,
				       g_rand_boolean(random)
					       ? " dec $2%1$d\n bne l%1$d\n"
					       : " dec $2%1$d\n beq e%1$d\n jmp l%1$d\ne%1$d:\n",
				       number);
	switch (g_rand_int_range(random, 0, 5)) {
	case 0:
		g_string_append_printf(text, " jmp %s\n", next);
		break;
	case 1:
		g_string_append_printf(text, " lda #>(%s-1)\n pha\n lda #<(%s-1)\n pha\n rts\n",
				       next, next);
		break;
	case 2: /* It flows into the next. */
		break;
	default:
		g_string_append(text, " rts\n");
	}
}

static void a_loop_taken_at_once_gives_the_same_profile(void **state G_GNUC_UNUSED)
{
	static const char *const waits[] = { "w: lda $10\n beq w\n", "w: jsr Peek\n beq w\n",
					     "w: inc $11\n lda $10\n beq w\n", " jsr Rest\n",
					     "w: jmp w\n" };
	g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());

	for (unsigned round = 0; round < 25 * test_soak(); round++) {
		g_autoptr(GString) text = g_string_new(NULL);
		unsigned labelled = g_rand_int(random);
		const char *idle = g_rand_boolean(random) ? "Rest" : NULL, *packed[2];
		unsigned turn_counts[2];

		g_string_printf(
			text,
			".org $c000\n jmp Nmi\nReset: ldx #$ff\n txs\nw1: bit $2002\n bpl w1\n"
			"w2: bit $2002\n bpl w2\n lda #$80\n sta $2000\n"
			"Loop: jsr %s\n lda #0\n sta $10\n%s jmp Loop\n"
			"Rest: lda $10\n beq Rest\nPeek: lda $10\n rts\n"
			"Nmi: pha\n lda #1\n sta $10\n lda #40\n sta $12\nn: jsr Peek\n dec $12\n"
			" bne n\n pla\n rti\n",
			routine_name(labelled, 0), waits[round % G_N_ELEMENTS(waits)]);
		for (int i = 0; i < LOOPY_ROUTINES; i++)
			add_loopy_routine(text, random, labelled, i);
		g_string_append_printf(text, "%s: rts\n", routine_name(labelled, LOOPY_ROUTINES));
		for (size_t i = 0; i < 2; i++) {
			is_stepwise = i == 0;

			struct program_profile profile = run_on(&machine_nes, text->str, idle);

			packed[i] = scene_profile_pack(arena, &profile);
			turn_counts[i] = turns;
		}
		if (!g_str_equal(packed[0], packed[1]) || turn_counts[0] != turn_counts[1])
			fail_msg("the profiles differ for:\n%s", text->str);
	}
}

static void compare_frame(void *context, size_t frame, const struct node_cost *costs, size_t count)
{
	GArray *expected = ((GPtrArray *)context)->pdata[frame];

	assert_int_equal(count, expected->len);
	assert_true(count == 0 || memcmp(costs, expected->data, count * sizeof(*costs)) == 0);
	g_array_set_size(expected, 0);
}

static void node_costs_come_back(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
	g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	struct node_costs_writer *writer = node_costs_writer_new();

	for (int frame = 0; frame < 2000; frame++) {
		GArray *costs = g_array_new(false, false, sizeof(struct node_cost));

		for (uint32_t node = 0; (node += (uint32_t)g_rand_int_range(random, 1, 9)) < 300;)
			g_array_append_vals(
				costs, &(struct node_cost){ node, g_rand_int(random) >> node % 32 },
				1);
		node_costs_add_frame(writer, (void *)costs->data, costs->len);
		g_ptr_array_add(frames, costs);
	}

	struct byte_range packed = node_costs_finish(writer, arena);

	assert_true(node_costs_read(packed, 300, compare_frame, frames));
	assert_int_equal(((GArray *)frames->pdata[frames->len - 1])->len, 0);
	assert_false(node_costs_read(packed, 10, compare_frame, frames));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(routines_are_found_however_they_are_reached),
		cmocka_unit_test(a_call_ends_whatever_labels_it_passed),
		cmocka_unit_test(tasks_do_not_pay_for_each_other),
		cmocka_unit_test(each_kind_of_wait_shows_the_lag_frame),
		cmocka_unit_test(lag_goes_by_the_wait_for_the_frame),
		cmocka_unit_test(lag_is_what_the_game_counts_however_near_the_blank),
		cmocka_unit_test(a_named_routine_is_idle),
		cmocka_unit_test(a_crash_is_placed),
		cmocka_unit_test(variables_and_the_blank_on_a_6502),
		cmocka_unit_test(only_what_can_move_has_a_gain),
		cmocka_unit_test(reading_a_pad_is_work),
		cmocka_unit_test(random_programs_add_up),
		cmocka_unit_test(a_loop_taken_at_once_gives_the_same_profile),
		cmocka_unit_test(node_costs_come_back),
	};
	g_autoptr(arena_t) owned = arena = arena_new();

	print_message("BUSRIG_SEED=%u\n", test_seed());
	return cmocka_run_group_tests(tests, fixture_enter, fixture_leave);
}
