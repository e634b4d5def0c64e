/* SPDX-License-Identifier: MIT */
/*
 * A random sweep must give the same results from the script as from its compiled loop, and through
 * samples as straight from the model. The linker sends compiling and loading through the wrappers.
 */
#include "tests/unit/seeded.h"

#include <glib/gstdio.h>

#include "client/experiment/snippets.h"
#include "client/kind.h"
#include "daemon/bench/bench.h"
#include "daemon/queue/measure/measure.h"
#include "kinds/routines/builder/sweep/sweep_loop.h"
#include "lib/record/json.h"

#define LIST(...) ((const char *[]){ __VA_ARGS__, NULL })

enum trap {
	NO_TRAP,
	CRASH,
	HANG
};

/* Random code and options for one CPU. Each list gives one choice. */
struct language {
	/* For one input, the code runs these bytes. A load can replace the first of them. */
	const char *trap_code, *trap_bytes;
	struct {
		const char *bytes;
		size_t size;
	} traps[HANG + 1];
	const char **instructions, **branches, **first_ends, **other_ends;
	const char **sets, **outer_sweeps, **trapped_sweeps, **inner_sweeps, **outputs;
};

static const struct language m6502 = {
	" cmp #3; bne safe; lda #$A5; lda #$A5;safe:;",
	"\xa9\xa5\xa9\xa5",
	{ [CRASH] = { "\x00", 1 }, [HANG] = { "\x02", 1 } }, /* BRK and JAM */
	.instructions =
		LIST(" adc $70;", " sbc $71;", " sta $72;", " inc $70;", " ror $71;", " eor $0400;",
		     " dec $0401;", " stx $0400;", " tax;", " tya;", " iny;", " pha; plp;",
		     " php; pla;", " lax $72;", " adc $01F0;", " sed;", " rol a;"),
	.branches = LIST("bcc", "bmi", "bvs"),
	.first_ends = LIST("", " rts;", " bcs Away; rts;"),
	.other_ends = LIST("", " pha;", " jmp Away;"),
	.sets = LIST("", "y=200", "v=1", "$71=$99", "s=$F1"),
	.outer_sweeps = LIST("", "x=random:2", "d=0..1"),
	.trapped_sweeps = LIST("a=0..3", "a=3..9:3"),
	.inner_sweeps = LIST("c=0..1", "$0400.w=255..769:257", "$0400.w=random:3", "$70=254..255"),
	.outputs = LIST("a,x,y", "flags,s", "$70..$72", "y,$01EE..$01FE"),
};

static const struct language m68k = {
	" cmp.b #3,d0; bne.s safe; rept 3; move.w #$A5A5,d7; endr;safe:;",
	"\x3e\x3c\xa5\xa5\x3e\x3c",
	/* bchg #0,$F00(a4); beq.s *+4; illegal; nop. So it crashes on every other pass. */
	{ [CRASH] = { "\x08\x6c\x00\x00\x0f\x00\x67\x02\x4a\xfc\x4e\x71", 12 },
	  [HANG] = { "\x60\xfe", 2 } },
	.instructions = LIST(" addx.l d1,d0;", " sub.w (a0),d1;", " move.l d0,4(a0);",
			     " addq.b #1,3(a0);", " roxr.w (a0);", " mulu d0,d2;", " mulu d3,d1;",
			     " eor.l d2,d0;", " move.w d0,(a1)+;", " add.l (a1),d2;", " swap d1;",
			     " move.l a6,d3;", " move.w sr,d2;", " move.l usp,a5; add.l a5,d1;",
			     " add.l -8(sp),d0;", " exg d1,a2;", " add.b 1(a0),d3;",
			     " movem.l d0-d7/a0-a6,-(sp); movem.l (sp)+,d0-d7/a0-a6; lsl.l d7,d0;"),
	.branches = LIST("bcc.s", "bmi.s", "bvs.s"),
	.first_ends = LIST("", " add.l (sp),d2; rts;", " bcs.w Away; rts;"),
	.other_ends = LIST("", " pea (a0);", " jmp Away;"),
	.sets = LIST("", "d3=200", "v=1", "3(a0).b=$99", "d2=$12345678,a6=7", "sp=$7000"),
	.outer_sweeps = LIST("", "d1=random:2", "n=0..1", "d2.w=65534..65535"),
	.trapped_sweeps = LIST("d0=0..3", "d0.b=3..9:3"),
	.inner_sweeps = LIST("x=0..1", "(a0).w=255..769:257", "(a0).w=random:3", "1(a0).b=254..255",
			     "a2=-1..1"),
	.outputs =
		LIST("d0,d1,d2", "flags,sp", "(a0).l,4(a0).l", "d3.w,a1,a2,a5,a6", "d0.b,-8(sp).l"),
};

static struct {
	bool compiles;
	const struct language *language;
	enum trap trap;
	unsigned loops, reads;
} way;

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker chooses these names. */
GByteArray *__real_sweep_loop_compile(const struct sweep_loop *loop, const struct target *target,
				      const struct sweep_loop_places *places);
GByteArray *__wrap_sweep_loop_compile(const struct sweep_loop *loop, const struct target *target,
				      const struct sweep_loop_places *places);
bool __real_bench_load(struct bench *bench, const uint8_t *rom, size_t size, struct error *err);
bool __wrap_bench_load(struct bench *bench, const uint8_t *rom, size_t size, struct error *err);
bool __real_bench_read(struct bench *bench, const uint8_t **samples, size_t *size,
		       struct error *err);
bool __wrap_bench_read(struct bench *bench, const uint8_t **samples, size_t *size,
		       struct error *err);

GByteArray *__wrap_sweep_loop_compile(const struct sweep_loop *loop, const struct target *target,
				      const struct sweep_loop_places *places)
{
	GByteArray *code = way.compiles ? __real_sweep_loop_compile(loop, target, places) : NULL;

	way.loops += code && places->code;
	return code;
}

bool __wrap_bench_load(struct bench *bench, const uint8_t *rom, size_t size, struct error *err)
{
	g_autofree uint8_t *copy = g_memdup2(rom, size);
	const struct language *language = way.language;

	if (way.trap != NO_TRAP)
		memcpy(memmem(copy, size, language->trap_bytes, strlen(language->trap_bytes)),
		       language->traps[way.trap].bytes, language->traps[way.trap].size);
	return __real_bench_load(bench, copy, size, err);
}

bool __wrap_bench_read(struct bench *bench, const uint8_t **samples, size_t *size,
		       struct error *err)
{
	way.reads++;
	return __real_bench_read(bench, samples, size, err);
}
/* NOLINTEND(clang-diagnostic-reserved-identifier) */

static const char *pick(GRand *rand, const char **choices)
{
	return choices[g_rand_int_range(rand, 0, (int)g_strv_length((char **)choices))];
}

/* Cycles follow the data, so they show a wrong input or a byte that was not restored. */
static char *write_code(GRand *rand, const char *folder, const char *name, const char *start,
			const char *end)
{
	g_autoptr(GString) text = g_string_new(start);
	char *path = g_build_filename(folder, name, NULL);

	for (int i = g_rand_int_range(rand, 4, 14); i > 0; i--) {
		g_string_append(text, pick(rand, way.language->instructions));
		if (g_rand_boolean(rand))
			g_string_append_printf(text, " %s over%d; nop;over%d:;",
					       pick(rand, way.language->branches), i, i);
	}
	g_string_append(text, end);
	assert_true(g_file_set_contents_full(path, g_strdelimit(text->str, ";", '\n'), -1,
					     G_FILE_SET_CONTENTS_NONE, 0600, NULL));
	return path;
}

static void add_option(GPtrArray *options, const char *key, const char *value)
{
	if (!*value)
		return;
	g_ptr_array_add(options, (char *)key);
	g_ptr_array_add(options, (char *)value);
}

static void ignore_progress(G_GNUC_UNUSED void *context, G_GNUC_UNUSED uint64_t done,
			    G_GNUC_UNUSED uint64_t total)
{
}

/* A 68000's stalls go by the phase of the refresh, which is luck. */
static void forget_stalls(struct result *result)
{
	double stalls = result->elapsed.mean - result->cycles.mean;

	/* At worst ROM waits 2 clocks in 128, and RAM 3 in 117. */
	assert_int_equal(isnan(stalls), isnan(result->cycles.mean));
	assert_false(stalls < 0 || stalls > 5 + result->cycles.mean * (2.0 / 128 + 3.0 / 117));
	result->elapsed = result->cycles;
	result->histogram = result->sweep->timings = NULL;
	result->sweep->best_input = result->sweep->worst_input = NULL; /* They go by elapsed. */
	if (result->listing)
		result->listing->stalls = NULL;
}

/* The tally's own outputs are not kept, but a wrong one is quoted in its input's note. */
static char *measure(char **files, const GPtrArray *options, const struct bench_config *bench,
		     const char *folder)
{
	struct error err = { 0 };
	struct experiment *experiment =
		snippets_experiment(files, (const char *const *)options->pdata, &err);

	way.loops = way.reads = 0;

	struct plan *plan = experiment ? build_plan(experiment, bench->machine, &err) : NULL;
	g_autoptr(arena_t) arena = arena_new();

	assert_string_equal(err.message, "");

	struct measure_request request = {
		plan, bench, folder, 1, .on_progress = ignore_progress, .arena = arena
	};
	struct job_output *output = measure_job(&request, &err);

	assert_string_equal(err.message, "");
	FOR_EACH (result, output->results)
		if (way.language == &m68k)
			forget_stalls(result);

	char *json = g_strdup(record_to_json(arena, job_output_type(), output));

	plan_free(plan);
	experiment_free(experiment);
	return json;
}

static void try_sweep(GRand *rand, struct bench_config bench, bool is_large, enum trap trap)
{
	const struct language *language = bench.machine->cpu == CPU_68000 ? &m68k : &m6502;

	way.language = language;

	g_autofree char *folder = g_dir_make_tmp("busrig-XXXXXX", NULL);
	g_autofree char *setup = write_code(rand, folder, "setup.s", "", "");
	g_autoptr(GPtrArray) options = g_ptr_array_new_null_terminated(0, NULL, true);
	char *files[] = {
		write_code(rand, folder, "one.s", language->trap_code,
			   pick(rand, language->first_ends)),
		write_code(rand, folder, "other.s", "", pick(rand, language->other_ends)),
		NULL,
	};
	const char *set = pick(rand, language->sets);

	/* Only the Amiga has RAM at that address. */
	if (g_str_has_prefix(set, "sp=") && bench.machine == &machine_megadrive)
		set = "sp=$FFFF7000";
	add_option(options, "machine", bench.machine->name);
	add_option(options, "timeout", "0.01");
	add_option(options, "passes", is_large ? "2" : pick(rand, LIST("2", "4")));
	add_option(options, "setup", pick(rand, LIST("", "", setup)));
	add_option(options, "set", set);
	add_option(options, "sweep", pick(rand, language->outer_sweeps));
	add_option(options, "sweep", is_large ? "a=0..255" : pick(rand, language->trapped_sweeps));
	add_option(options, "sweep", pick(rand, language->inner_sweeps));
	add_option(options, "same", pick(rand, language->outputs));

	way.trap = trap;
	way.compiles = false;
	bench.acts_as_real = true;

	g_autofree char *scripted = measure(files, options, &bench, folder);

	way.compiles = true;
	bench.acts_as_real = !is_large;

	g_autofree char *compiled = measure(files, options, &bench, folder);

	assert_int_equal(way.loops, 2);
	assert_int_equal(way.reads == 0, is_large);
	assert_true(trap == NO_TRAP || strstr(compiled, trap == CRASH ? "crash" : "hang"));
	/* cmocka would cut them short. */
	if (!g_str_equal(scripted, compiled))
		g_printerr("%s\n%s\n", scripted, compiled);
	assert_string_equal(scripted, compiled);
	for (char **file = files; *file; file++) {
		g_unlink(*file);
		g_free(*file);
	}
	g_unlink(setup);
	g_rmdir(folder);
}

static void try_sweeps(GRand *rand, const struct machine *one, const struct machine *other,
		       unsigned count, bool is_large)
{
	static const enum trap traps[] = { NO_TRAP, CRASH, NO_TRAP, HANG };
	struct error err;
	struct rig_config *config = rig_config_load(NULL, &err);

	for (unsigned i = 0; i < count * seeded_soak(); i++) {
		struct bench_config *bench = config->benches;

		while (bench->machine != (i % 2 ? other : one) || !bench->is_virtual)
			bench++;
		try_sweep(rand, *bench, is_large, traps[i / 2 % G_N_ELEMENTS(traps)]);
	}
	rig_config_free(config);
}

static void a_compiled_loop_gives_what_its_script_gives(void **state)
{
	try_sweeps(*state, &machine_bbc, &machine_nes, 24, false);
}

static void so_does_that_of_a_68000(void **state)
{
	try_sweeps(*state, &machine_megadrive, &machine_amiga, 24, false);
}

static void direct_marks_give_what_samples_give(void **state)
{
	try_sweeps(*state, &machine_bbc, &machine_nes, 4, true);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_compiled_loop_gives_what_its_script_gives),
		cmocka_unit_test(so_does_that_of_a_68000),
		cmocka_unit_test(direct_marks_give_what_samples_give),
	};

	return cmocka_run_group_tests(tests, seeded_setup, seeded_teardown);
}
