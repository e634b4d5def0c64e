/* SPDX-License-Identifier: MIT */
#include "client/builder/program_format.h"
#include "client/command/command.h"
#include "client/experiment/setting.h"
#include "client/experiment/snippets.h"
#include "kinds/programs/scenes_plan.h"
#include "kinds/programs/view/scene_files.h"

struct profile_options {
	const char *machine, *against, *symbol, *pad;
	int64_t bank;
	struct text_list symbols, pictures;
	struct text_list settings; /* Names and values, as `time` has them. */
	struct text_list presses, idle, same;
	int64_t frames, skipped_frames;
	struct scene_files files;
};

static bool parse(struct invocation *invocation, struct profile_options *given, struct error *err)
{
	const struct command_option options[] = {
		{ "machine", 'm', "MACHINE", "Needed only if the file does not tell",
		  .text = &given->machine },
		{ "symbols", 0, "FILE", "A listing, map, ELF or debug file; one for each program",
		  .texts = &given->symbols },
		{ "frames", 0, "N", "How many frames count (default 600, or the movie's)",
		  .integer = &given->frames, .range = { 1, SCENES_MAX_FRAMES } },
		{ "skip", 0, "N",
		  "Leave out the first N frames; with --symbol, those before frame N",
		  .integer = &given->skipped_frames, .range = { 0, SCENES_MAX_FRAMES } },
		{ "press", 0, "BUTTONS@FRAME[-LAST]", "Hold buttons or keys, or poke: lives=9@60",
		  .texts = &given->presses },
		{ "input", 0, "MOVIE", "Play an fm2, bk2 or gmv movie, or a text of presses",
		  .pairs = &given->settings },
		{ "pad", 0, "SYMBOL", "On hardware, input takes the place of this routine",
		  .text = &given->pad },
		{ "idle", 0, "SYMBOL", "This routine only waits", .texts = &given->idle },
		{ "same", 0, "PLACE,...", "RAM that must be alike in each program after each turn",
		  .texts = &given->same },
		{ "against", 0, "REF",
		  "Exit with status 1 on a regression from this job, file or commit's results",
		  .text = &given->against },
		{ "name", 0, "NAME", "The name in the history (default: the first program's)",
		  .pairs = &given->settings },
		{ .help = "Also write:" },
		{ "html", 0, "FILE", "A page to explore", .text = &given->files.html },
		{ "chrome", 0, "FILE", "A trace for Perfetto", .text = &given->files.chrome },
		{ "callgrind", 0, "FILE", "A profile for KCachegrind",
		  .text = &given->files.callgrind },
		{ "picture", 0, "FRAME=FILE.png", "The first program's screen",
		  .texts = &given->pictures },
		{ .help = "One routine, call by call:" },
		{ "symbol", 0, "NAME", "A label, or an address such as '$C123'",
		  .text = &given->symbol },
		{ "bank", 0, "N",
		  "Its bank of a NES's PRG: 8 KiB with mappers 4, 9 and 69, or else 16",
		  .integer = &given->bank, .range = { 0, UINT16_MAX } },
		{ 0 },
	};

	return command_parse(invocation, options, err);
}

static bool wants_files(const struct profile_options *given)
{
	return given->files.html || given->files.chrome || given->files.callgrind ||
	       given->pictures.count;
}

static bool check_options(const struct invocation *invocation, const struct profile_options *given,
			  struct error *err)
{
	size_t programs = g_strv_length(invocation->operands);

	if (!given->against && gate_was_given(&invocation->gate))
		return error_set(err, ERROR_INPUT, "--threshold and --measure need --against REF");
	if (programs > 1 && given->symbols.count > 1 && given->symbols.count != programs)
		return error_set(err, ERROR_INPUT,
				 "give --symbols once for each of the %zu programs, in their order",
				 programs);
	if (given->pictures.count > SCENES_MAX_PICTURES)
		return error_set(err, ERROR_INPUT, "a run gives at most %d pictures",
				 SCENES_MAX_PICTURES);
	if (!given->symbol)
		return given->bank < 0 || error_set(err, ERROR_INPUT, "--bank needs --symbol NAME");
	return (programs == 1 && !wants_files(given) && !given->idle.count && !given->same.count &&
		!given->pad) ||
	       error_set(
		       err, ERROR_INPUT,
		       "--symbol times one routine of one program, so it takes no --idle, --pad or "
		       "--same and writes no file; leave it out to see every routine");
}

static bool read_pictures(struct arena *arena, struct profile_options *given, struct error *err)
{
	FOR_EACH (text, given->pictures) {
		const char *sign = strchr(*text, '=');
		int64_t frame;

		if (!sign || !sign[1])
			return error_set(err, ERROR_INPUT, "--picture: '%s' is not FRAME=FILE.png",
					 *text);
		if (!setting_integer(arena_chars(arena, *text, (size_t)(sign - *text)), 1,
				     INT64_C(2) * SCENES_MAX_FRAMES, &frame, err))
			return error_prefix(err, "--picture");
		LIST_ADD(arena, given->files.pictured_frames, frame);
		LIST_ADD(arena, given->files.picture_paths, sign + 1);
	}
	return true;
}

static const char *find_machine(char *const *paths, struct error *err)
{
	g_autoptr(arena_t) arena = arena_new();
	const struct machine *machine = NULL;
	struct program_files program;

	return program_read(arena, paths[0], &machine, &program, err) ? machine->name : NULL;
}

static char **copy_texts(const char *const *texts, size_t count)
{
	char **copy = g_new0(char *, count + 1);

	for (size_t i = 0; i < count; i++)
		copy[i] = g_strdup(texts[i]);
	return copy;
}

static void set_items(char ***member, struct text_list given)
{
	g_auto(GStrv) texts = copy_texts(given.items, given.count);

	g_strfreev(*member);
	*member = setting_split_items(texts);
}

/* It is an experiment of one scene. */
static struct experiment *read_experiment(struct invocation *invocation,
					  struct profile_options *given, struct error *err)
{
	const char *machine =
		given->machine ? given->machine : find_machine(invocation->operands, err);
	const char *const more[] = { "machine", machine, "rom", "true", NULL };

	if (!machine)
		return NULL;
	FOR_EACH (press, given->presses) {
		LIST_ADD(invocation->arena, given->settings, "press");
		LIST_ADD(invocation->arena, given->settings, *press);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(more); i++)
		LIST_ADD(invocation->arena, given->settings, more[i]);

	struct experiment *experiment =
		snippets_experiment(invocation->operands, given->settings.items, err);

	if (!experiment)
		return NULL;
	experiment->has_scenes = true;
	experiment->timed_symbol = given->symbol;
	experiment->timed_bank = given->bank;
	experiment->pictured_frames = given->files.pictured_frames;
	experiment->pictures_lag = given->files.html != NULL;
	experiment->cases->frames = given->frames;
	experiment->cases->skipped_frames = given->skipped_frames;
	experiment->cases->pad = g_strdup(given->pad);
	set_items(&experiment->cases->idle, given->idle);
	set_items(&experiment->cases->same, given->same);
	for (size_t i = 0; i < experiment->variant_count; i++) {
		bool has_own = given->symbols.count == experiment->variant_count;

		g_strfreev(experiment->variants[i].symbol_files);
		experiment->variants[i].symbol_files =
			has_own ? copy_texts(&given->symbols.items[i], 1)
				: copy_texts(given->symbols.items, given->symbols.count);
	}
	return experiment;
}

static bool run(struct invocation *invocation, struct error *err)
{
	struct profile_options given = { .bank = -1 };
	struct experiment *experiment =
		parse(invocation, &given, err) && check_options(invocation, &given, err) &&
				read_pictures(invocation->arena, &given, err)
			? read_experiment(invocation, &given, err)
			: NULL;

	if (!experiment)
		return false;

	g_autoptr(GPtrArray) experiments =
		g_ptr_array_new_with_free_func((GDestroyNotify)experiment_free);

	g_ptr_array_add(experiments, experiment);

	const struct job_list *jobs =
		command_run_against(invocation, experiments, given.against, err);

	if (!jobs || !wants_files(&given))
		return jobs != NULL;

	const struct reply *shown = command_ask(
		invocation, REQUEST(show, .job = jobs->items->id, .profiles = true), err);

	return shown && scene_files_write(&given.files, shown, err);
}

const struct command command_profile = {
	.name = "profile",
	.summary = "Show where the frames of an unmodified program go",
	.operands = "PROGRAM...",
	.help = "Show where the frames of an unmodified program go, routine by routine. Several "
		"programs are compared, under the same input.\v"
		"Frames count from 1, after start-up. --press, --idle, --same and --picture may be "
		"repeated.\n\n"
		"Examples:\n"
		"  busrig profile game.md --symbols game.lst --input level1.bk2 --html "
		"frames.html\n"
		"  busrig profile old.md new.md --symbols old.lst --symbols new.lst \\\n"
		"      --press start@30 --press right@60-660 --skip 60 --frames 600\n"
		"  busrig profile game.nes --symbols game.dbg --symbol update_music",
	.takes = TAKES_BENCH | TAKES_GATE | TAKES_OPTIONS_ONCE,
	.exports = EXPORT_ANY,
	.run = run,
};
