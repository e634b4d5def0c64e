/* SPDX-License-Identifier: MIT */
/*
 * A job whose capture is damaged must give the numbers of the clean capture, or a rig fault.
 * The linker sends the bench's reads and loads, and the marks, through the wrappers here.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>

#include "client/experiment/snippets.h"
#include "client/kind.h"
#include "daemon/bench/bench.h"
#include "daemon/queue/measure/measure.h"
#include "kinds/programs/measure/run_vote.h"
#include "kinds/routines/reader.h"
#include "lib/record/json.h"
#include "tests/seed.h"

#define CORRUPTIONS 50 /* For each machine. */
#define WAIT_LOSSES 12 /* For each subject that has long waits. */
#define PACKET_BYTES 512
#define AS_BIT 2	/* On both 68000 machines. */
#define WAIT_SAMPLES 60 /* The least that /AS stands still in a long wait. */
#define WAIT_MARGIN 8	/* Samples at each end of one, which a loss leaves. */
/*
 * The limits that docs/accuracy.md admits. 801 samples are two whole periods of the Mega Drive's
 * refresh, and whole runs of the Amiga's program can differ by as much as a loss of 34.
 */
#define MOST_LOST_ON_MEGADRIVE 780
#define LEAST_LOST_IN_AMIGA_REGION 110
#define LEAST_LOST 34

struct subject {
	const char *name;
	const struct machine *machine;
	const char *code;
	const char *const *options;
	bool has_long_waits; /* Then every damage is a loss inside one. */
	bool is_program;     /* With marked regions. */
};

struct stretch {
	uint64_t start, length;
};

enum damage {
	NONE,
	DROPPED,
	REPEATED,
	FLIPPED,
	GLITCHES,
	STUCK,
	SWAPPED,
	LATE,
	WRONG_RATE,
	STALE_ROM,
	DAMAGE_KINDS
};

static struct {
	enum damage damage;
	GRand *rand;
	size_t sample_size;
	uint64_t start, length;	 /* In samples. */
	uint16_t one, other;	 /* Channels, as bits. */
	uint16_t late, previous; /* The channels that lag by a sample, and that sample. */
	double rate;

	uint64_t position;
	double due;
	GByteArray *buffer;
	GArray *pass_edges; /* The samples of the begin and end marks, in turn. */
	GArray *waits;	    /* Each a struct stretch. */
	struct stretch still;
	uint8_t level;
	unsigned loads, damaged_load;
	bool is_past_frames;
	bool is_outvoted; /* A program's result is from another run than the damaged one. */
} harm;

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker chooses these names. */
bool __real_bench_read(struct bench *bench, const uint8_t **samples, size_t *size,
		       struct error *err);
bool __wrap_bench_read(struct bench *bench, const uint8_t **samples, size_t *size,
		       struct error *err);
bool __real_bench_load(struct bench *bench, const uint8_t *rom, size_t size, struct error *err);
bool __wrap_bench_load(struct bench *bench, const uint8_t *rom, size_t size, struct error *err);

void __real_reader_take_mark(void *reader, const struct mark *mark);
void __wrap_reader_take_mark(void *reader, const struct mark *mark);

void __wrap_reader_take_mark(void *reader, const struct mark *mark)
{
	if (mark->kind == MARK_BEGIN && harm.pass_edges->len % 2 == 0)
		g_array_append_val(harm.pass_edges, mark->sample);
	if (mark->kind == MARK_END && harm.pass_edges->len % 2 == 1)
		g_array_append_val(harm.pass_edges, mark->sample);
	__real_reader_take_mark(reader, mark);
}

bool __real_program_reader_advance(void *reader, uint64_t sample);
bool __wrap_program_reader_advance(void *reader, uint64_t sample);

bool __wrap_program_reader_advance(void *reader, uint64_t sample)
{
	harm.is_past_frames = !__real_program_reader_advance(reader, sample);
	return !harm.is_past_frames;
}

struct program_reader *__real_run_vote_close(struct run_vote *vote, bool *has_agreed);
struct program_reader *__wrap_run_vote_close(struct run_vote *vote, bool *has_agreed);

struct program_reader *__wrap_run_vote_close(struct run_vote *vote, bool *has_agreed)
{
	struct program_reader *chosen = __real_run_vote_close(vote, has_agreed);

	harm.is_outvoted = harm.damaged_load > 0 && chosen != vote->runs[harm.damaged_load - 1];
	return chosen;
}

static uint16_t spoil(uint16_t sample)
{
	bool differ = !(sample & harm.one) != !(sample & harm.other);
	uint16_t previous = harm.previous;

	harm.previous = sample;
	if (harm.damage == LATE)
		return sample ^ ((sample ^ previous) & harm.late);
	if (harm.damage == FLIPPED)
		return sample ^ harm.one;
	if (harm.damage == GLITCHES)
		return g_rand_int_range(harm.rand, 0, 200)
			       ? sample
			       : sample ^ (uint16_t)g_rand_int(harm.rand);
	if (harm.damage == STUCK)
		return harm.other > harm.one ? sample | harm.one : sample & (uint16_t)~harm.one;
	return harm.damage == SWAPPED && differ ? sample ^ harm.one ^ harm.other : sample;
}

static void pass_on(const uint8_t *bytes)
{
	uint16_t sample = 0;

	memcpy(&sample, bytes, harm.sample_size);
	sample = spoil(sample);
	harm.due += harm.damage == DROPPED ? 0 : harm.damage == WRONG_RATE ? harm.rate : 1;
	for (; harm.due >= 1; harm.due--)
		g_byte_array_append(harm.buffer, (uint8_t *)&sample, (unsigned)harm.sample_size);
}

/* The stretch that is under way when a ROM is loaded is a reset, and no wait. */
static void find_waits(const uint8_t *samples, size_t size)
{
	for (size_t i = 0; i < size; i++, harm.still.length++) {
		if ((samples[i] & AS_BIT) == harm.level)
			continue;
		if (harm.still.length >= WAIT_SAMPLES && harm.still.start > 0)
			g_array_append_val(harm.waits, harm.still);
		harm.level ^= AS_BIT;
		harm.still = (struct stretch){ harm.position + i, 0 };
	}
}

bool __wrap_bench_read(struct bench *bench, const uint8_t **samples, size_t *size,
		       struct error *err)
{
	if (!__real_bench_read(bench, samples, size, err))
		return false;
	if (harm.damage == NONE && harm.waits && !harm.is_past_frames)
		find_waits(*samples, *size);

	uint64_t count = *size / harm.sample_size, position = harm.position;
	size_t first =
		(CLAMP(harm.start, position, position + count) - position) * harm.sample_size;
	size_t last = (CLAMP(harm.start + harm.length, position, position + count) - position) *
		      harm.sample_size;

	harm.position += count;
	if (harm.damage == NONE || first == last)
		return true;
	harm.damaged_load = harm.loads;
	g_byte_array_set_size(harm.buffer, 0);
	g_byte_array_append(harm.buffer, *samples,
			    (unsigned)(harm.damage == REPEATED ? last : first));
	for (size_t at = first; at < last; at += harm.sample_size)
		pass_on(*samples + at);
	g_byte_array_append(harm.buffer, *samples + last, (unsigned)(*size - last));
	*samples = harm.buffer->data;
	*size = harm.buffer->len;
	return true;
}

bool __wrap_bench_load(struct bench *bench, const uint8_t *rom, size_t size, struct error *err)
{
	g_autofree uint8_t *copy = g_memdup2(rom, size);
	uint8_t *magic = memmem(copy, size, "busrig", 6);

	harm.loads++;
	harm.still.start = 0;
	harm.is_past_frames = false;
	if (harm.damage == STALE_ROM)
		magic[6 + g_rand_int_range(harm.rand, 0, PLAN_IDENTITY_BYTES)] ^= 1;
	return __real_bench_load(bench, copy, size, err);
}
/* NOLINTEND(clang-diagnostic-reserved-identifier) */

static uint16_t data_channels(const struct wiring *wiring)
{
	uint16_t channels = 0;

	for (unsigned i = 0; i < wiring->channel_count; i++)
		if (g_pattern_match_simple("d?", wiring->channels[i]))
			channels |= (uint16_t)(1U << i);
	return channels;
}

/* Passes are a small part of a capture, and the only one where damage can move a number. */
static uint64_t choose_sample_in_pass(void)
{
	const uint64_t *edges =
		&g_array_index(harm.pass_edges, uint64_t,
			       2 * g_rand_int_range(harm.rand, 0, (int)harm.pass_edges->len / 2));

	return (uint64_t)g_rand_double_range(harm.rand, (double)edges[0], (double)edges[1]);
}

static void choose_harm(const struct wiring *wiring, uint64_t samples)
{
	GRand *rand = harm.rand;
	int channels = (int)wiring->channel_count, one = g_rand_int_range(rand, 0, channels);
	bool is_lasting = g_rand_boolean(rand);

	harm.damage = (enum damage)g_rand_int_range(rand, DROPPED, DAMAGE_KINDS);
	harm.start = g_rand_boolean(rand) ? choose_sample_in_pass()
					  : (uint64_t)g_rand_double_range(rand, 0, (double)samples);
	harm.length = 1 + (g_rand_int(rand) >> g_rand_int_range(rand, 18, 32));
	harm.one = (uint16_t)(1 << one);
	harm.other = (uint16_t)(1 << (one + g_rand_int_range(rand, 1, channels)) % channels);
	harm.late = data_channels(wiring) ? data_channels(wiring) : harm.one;
	harm.previous = 0;
	harm.rate = g_rand_boolean(rand) ? g_rand_double_range(rand, 0.5, 2)
					 : g_rand_double_range(rand, 0.99, 1.01);
	if (harm.damage <= REPEATED && is_lasting)
		harm.length =
			(uint64_t)g_rand_int_range(rand, 1, 16) * PACKET_BYTES / harm.sample_size;
	if (harm.damage == FLIPPED)
		harm.length = (uint64_t)g_rand_int_range(rand, 1, 4);
	if (harm.damage >= STUCK && is_lasting)
		harm.start = 0;
	if (harm.damage >= STUCK)
		harm.length = UINT64_MAX / 2;
}

static void keep_waits_in_passes(void)
{
	const uint64_t *edges = (const uint64_t *)harm.pass_edges->data;
	unsigned edge = harm.pass_edges->len;

	for (unsigned i = harm.waits->len; i-- > 0;) {
		while (edge > 0 &&
		       edges[edge - 1] > g_array_index(harm.waits, struct stretch, i).start)
			edge--;
		if (edge % 2 == 0)
			g_array_remove_index(harm.waits, i);
	}
}

/* Whole periods of the clock's line, so that it does not jump. Short losses are the hardest. */
static void choose_loss_in_wait(const struct bench_config *bench, bool is_program)
{
	bool is_amiga = bench->machine == &machine_amiga;
	double periods = bench->region->clock_hz / (is_amiga ? 10 : 1) /
			 bench->machine->wiring.sample_rate_hz;
	int least = is_amiga && is_program ? LEAST_LOST_IN_AMIGA_REGION : LEAST_LOST;
	struct stretch wait;
	uint64_t room;

	do {
		wait = g_array_index(harm.waits, struct stretch,
				     g_rand_int_range(harm.rand, 0, (int)harm.waits->len));
		room = wait.length - 2 * WAIT_MARGIN;
	} while (room <= (uint64_t)least);
	harm.damage = DROPPED;
	harm.length = 1 + (uint64_t)g_rand_int_range(
				  harm.rand, least,
				  (int)MIN(room, is_amiga ? room : MOST_LOST_ON_MEGADRIVE));
	if (g_rand_boolean(harm.rand))
		harm.length = (uint64_t)least;
	while (fabs(remainder((double)harm.length * periods, 1)) > 0.015)
		harm.length--;
	harm.start = wait.start + WAIT_MARGIN +
		     (uint64_t)g_rand_double_range(harm.rand, 0, (double)(room - harm.length));
}

/* Leaves a ROM in place of its source. */
static void assemble_program(const struct subject *subject, const char *path)
{
	g_autofree char *marks =
		g_build_filename(g_getenv("BUSRIG_SOURCE"), "firmware/marks", NULL);
	const char *script = "m68k-linux-gnu-as -m68000 --register-prefix-optional -I \"$2\" -o "
			     "\"$1.o\" \"$1\" && m68k-linux-gnu-ld -Ttext=$3 --oformat binary -o "
			     "\"$1\" \"$1.o\" && rm \"$1.o\"";
	const char *words[] = { "sh",
				"-c",
				script,
				"sh",
				path,
				marks,
				subject->machine == &machine_amiga ? "fc0000" : "0",
				NULL };
	int status;

	assert_true(g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
				 NULL, &status, NULL));
	assert_int_equal(status, 0);
}

static struct plan *build(const struct subject *subject, const char *folder)
{
	g_autofree char *path =
		g_build_filename(folder, subject->is_program ? "code.rom" : "code.s", NULL);
	g_autofree char *text = g_strdelimit(g_strdup(subject->code), ";", '\n');
	char *files[] = { path, subject->has_long_waits ? NULL : path, NULL };
	struct error err = { 0 };

	assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
	if (subject->is_program)
		assemble_program(subject, path);

	struct experiment *experiment = snippets_experiment(files, subject->options, &err);
	struct plan *plan = experiment ? build_plan(experiment, subject->machine, &err) : NULL;

	assert_string_equal(err.message, "");
	experiment_free(experiment);
	g_unlink(path);
	return plan;
}

static void ignore_progress(G_GNUC_UNUSED void *context, G_GNUC_UNUSED uint64_t done,
			    G_GNUC_UNUSED uint64_t total)
{
}

static char *measure(const struct plan *plan, const struct bench_config *bench, const char *folder,
		     unsigned attempt, struct error *err)
{
	struct measure_request request = { plan, bench, folder, attempt,
					   .on_progress = ignore_progress };
	g_autoptr(arena_t) arena = arena_new();

	harm.position = harm.loads = harm.damaged_load = 0;
	request.arena = arena;

	struct job_output *output = measure_job(&request, err);

	if (!output)
		return NULL;
	/* A listing may end early at the damage, and then says so. */
	FOR_EACH (result, output->results)
		result->listing = NULL;
	return g_strdup(record_to_json(arena, job_output_type(), output));
}

static char *measure_undamaged(const struct plan *plan, const struct bench_config *bench,
			       const char *folder, unsigned attempt, struct error *err)
{
	harm.damage = NONE;
	g_array_set_size(harm.pass_edges, 0);
	if (harm.waits)
		g_array_set_size(harm.waits, 0);
	return measure(plan, bench, folder, attempt, err);
}

/* cmocka would cut the results short. */
static void require_same(uint32_t seed, const char *clean, const char *damaged)
{
	if (g_str_equal(clean, damaged))
		return;
	g_printerr("%s\n%s\n", clean, damaged);
	fail_msg("seed %u, damage %d of %lu samples on channel bit %x", seed, harm.damage,
		 harm.length, harm.one);
}

/* Returns whether the damage was noticed, by a fault or by another run. */
static bool try_seed(const struct plan *plan, struct bench_config bench, const char *folder,
		     uint32_t seed)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
	struct error err = { 0 };

	bench.seed = seed;
	harm.rand = rand;

	unsigned attempt = 1;
	g_autofree char *clean = measure_undamaged(plan, &bench, folder, attempt, &err);

	/* The bench's own noise can hide the edge that ends a STOP. The daemon then tries again. */
	if (g_str_has_prefix(err.message, "a spike on /AS hides")) {
		err = (struct error){ 0 };
		clean = measure_undamaged(plan, &bench, folder, ++attempt, &err);
	}

	unsigned clean_loads = harm.loads;

	assert_string_equal(err.message, "");
	assert_non_null(strstr(clean, "\"verdict\":\"ok\""));
	if (harm.waits && harm.pass_edges->len > 0)
		keep_waits_in_passes();
	if (harm.waits)
		choose_loss_in_wait(&bench, harm.pass_edges->len == 0);
	else
		choose_harm(&bench.machine->wiring, harm.position);

	g_autofree char *damaged = measure(plan, &bench, folder, attempt, &err);

	/* Whole runs of a program differ a little, as each finds the beam elsewhere. */
	if (!damaged)
		assert_int_equal(err.class, ERROR_RIG);
	else if (!harm.is_outvoted)
		require_same(seed, clean, damaged);
	return !damaged || harm.loads > clean_loads || harm.is_outvoted;
}

static void damage_gives_the_right_numbers_or_a_fault(void **state)
{
	const struct subject *subject = *state;
	struct error err;
	struct rig_config *config = rig_config_load(NULL, &err);
	g_autofree char *folder = g_dir_make_tmp("busrig-XXXXXX", NULL);
	struct bench_config *bench = config->benches;
	unsigned noticed = 0;
	unsigned count = (subject->has_long_waits ? WAIT_LOSSES : CORRUPTIONS) * test_soak();

	while (bench->machine != subject->machine || !bench->is_virtual)
		bench++;
	bench->wait_scale = 0;
	bench->acts_as_real = true;
	harm.waits =
		subject->has_long_waits ? g_array_new(FALSE, FALSE, sizeof(struct stretch)) : NULL;
	harm.sample_size = wiring_sample_size(&bench->machine->wiring);
	harm.buffer = g_byte_array_new();
	harm.pass_edges = g_array_new(FALSE, FALSE, sizeof(uint64_t));

	struct plan *plan = build(subject, folder);

	for (uint32_t i = 0; i < count; i++)
		noticed += try_seed(plan, *bench, folder, test_seed() + i);
	print_message("%u of %u were noticed\n", noticed, count);
	assert_in_range(noticed, count / 4, count - !subject->has_long_waits);
	g_clear_pointer(&harm.waits, g_array_unref);
	plan_free(plan);
	g_byte_array_unref(harm.buffer);
	g_array_unref(harm.pass_edges);
	g_rmdir(folder);
	rig_config_free(config);
}

#define OPTIONS(machine, ...) SNIPPET_OPTIONS("machine", machine, "timeout", "0.05", __VA_ARGS__)
#define SWEEP(machine, inputs, output) \
	OPTIONS(machine, "passes", "4", "sweep", inputs, "same", output)
#define FRAMES(machine) OPTIONS(machine, "rom", "true", "frames", "3")

/* Each has waits or stalls, idle clocks or DMA, and a path that depends on its input. */
#define LOOP_68000                                                                                \
	" moveq #20,d1;again: add.w (a0)+,d2; mulu d0,d2; move.w d2,(a1); dbra d1,again; addq.w " \
	"#1,d0;"
#define LOOP_NES " tax;again: inc $10; dex; bpl again; sta $4014;"
#define LOOP_BBC " tax;again: inc $10; bit $FE62; dex; bpl again;"

#define VDP_DMA                                                                                    \
	" lea 0xc00004,a0; move.w #0x8154,(a0); move.l #0x94009380,(a0); move.l #0x96009500,(a0);" \
	" move.w #0x9700,(a0); move.l #0x40000080,(a0); nop;"
#define VDP_FIFO                                                                                \
	" move.w #0x8144,0xc00004; move.l #0x40000000,0xc00004; .rept 12; move.l d0,0xc00000; " \
	".endr;"
/* With priority over the CPU, which reads chip RAM. */
#define BLIT                                                                                   \
	" move.w #0x8640,0xdff096; move.l #0x09f00000,0xdff040; move.l #0x20000,0xdff050;"     \
	" move.l #0x30000,0xdff054; move.w #0x1010,0xdff058; tst.w 0x400; tst.w 0x400; tst.w " \
	"0x400;"
#define TIMER_STOP                                                                                 \
	" lea woken(pc),a0; move.l a0,0x68; move.b #0x81,0xbfed01; move.w #0xc008,0xdff09a;"       \
	" move.b #8,0xbfee01; move.b #200,0xbfe401; move.b #0,0xbfe501; stop #0x2000; bra.s over;" \
	"woken: tst.b 0xbfed01; move.w #8,0xdff09c; rte;over: nop;"

#define REGION(code) \
	"main: BUSRIG_FRAME; BUSRIG_BEGIN \"work\";" code " BUSRIG_END \"work\"; bra main;"
#define SETTLING " move.w #3000,d0;1: dbra d0,1b;"
#define MEGADRIVE_PROGRAM(start, code)                                                            \
	" .equ BUSRIG_MEGADRIVE,1; .include \"gnu.inc\"; .long 0,_start; .org 0x78; .long woken;" \
	" .org 0x100; .ascii \"SEGA\"; .org 0x200; .globl _start;woken: rte;"                     \
	"_start: move.l #0x53454741,0xa14000;" SETTLING start                                     \
	REGION(code)
#define AMIGA_PROGRAM(code)                                                                   \
	" .equ BUSRIG_AMIGA,1; .include \"gnu.inc\"; .long 0x11114ef9,_start; .globl _start;" \
	"_start: move.b #3,0xbfe201; move.b #2,0xbfe001;" SETTLING                            \
	REGION(code) " .org 0x40000;"

/* An argument picks subjects by name. */
int main(int argc, char **argv)
{
	const struct subject subjects[] = {
		{ "megadrive", &machine_megadrive, LOOP_68000,
		  .options = SWEEP("megadrive", "d0=0..3", "d0") },
		{ "amiga", &machine_amiga, LOOP_68000, .options = SWEEP("amiga", "d0=0..3", "d0") },
		{ "nes", &machine_nes, LOOP_NES, .options = SWEEP("nes", "a=20..23", "x") },
		{ "bbc", &machine_bbc, LOOP_BBC, .options = SWEEP("bbc", "a=20..23", "x") },
		{ "megadrive's script", &machine_megadrive, LOOP_68000,
		  .options = OPTIONS("megadrive", "passes", "8", "set", "d0=3", "same", "d0") },
		{ "amiga's script", &machine_amiga, LOOP_68000,
		  .options = OPTIONS("amiga", "passes", "8", "set", "d0=3", "same", "d0") },
		{ "compiled", &machine_nes, " tax;again: inc $10; dex; bpl again;",
		  .options = SWEEP("nes", "a=20..23", "x") },

		{ "dma", &machine_megadrive, VDP_DMA,
		  OPTIONS("megadrive", "line", "140", "passes", "2"), .has_long_waits = true },
		{ "fifo", &machine_megadrive, VDP_FIFO,
		  OPTIONS("megadrive", "line", "140", "passes", "2"), .has_long_waits = true },
		{ "blitter", &machine_amiga, BLIT, OPTIONS("amiga", "passes", "4"),
		  .has_long_waits = true },
		{ "stop", &machine_amiga, TIMER_STOP,
		  OPTIONS("amiga", "line", "310", "passes", "2"), .has_long_waits = true },
		{ "dma in a region", &machine_megadrive, MEGADRIVE_PROGRAM("", VDP_DMA),
		  FRAMES("megadrive"), true, true },
		{ "stop in a region", &machine_megadrive,
		  MEGADRIVE_PROGRAM(" move.w #0x8164,0xc00004;", " stop #0x2000;"),
		  FRAMES("megadrive"), true, true },
		{ "blitter in a region", &machine_amiga, AMIGA_PROGRAM(BLIT), FRAMES("amiga"), true,
		  true },
	};
	struct CMUnitTest tests[G_N_ELEMENTS(subjects)];

	for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
		tests[i] = (struct CMUnitTest){ subjects[i].name,
						damage_gives_the_right_numbers_or_a_fault,
						.initial_state = (void *)&subjects[i] };
	cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
	return cmocka_run_group_tests(tests, NULL, NULL);
}
