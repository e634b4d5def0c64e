/* SPDX-License-Identifier: MIT */
#include "client/command/command.h"
#include "client/experiment/snippets.h"

enum {
	OPTION_NAME = 0x100,
	OPTION_NEEDS,
	OPTION_CALLS_PER_FRAME,
	OPTION_ENTRY,
	OPTION_END,
	OPTION_FALLS_TO,
	OPTION_SYMBOLS,
	OPTION_STUB,
	OPTION_BINARY,
	OPTION_DATA_PLACE,
	OPTION_READS,
	OPTION_DIALECT,
	OPTION_PLACE,
	OPTION_ORIGIN,
	OPTION_OFFSET,
	OPTION_SET,
	OPTION_SWEEP,
	OPTION_SETUP,
	OPTION_SAME,
	OPTION_EXPECT,
	OPTION_EXIT,
	OPTION_VARYING,
	OPTION_PASSES,
	OPTION_TIMEOUT,
	OPTION_ROM,
	OPTION_FRAMES,
	OPTION_SKIP_FRAMES,
};

static const struct argp_option options[] = {
	{ "machine", 'm', "MACHINE", .doc = "The machine, as `busrig benches` names it" },
	{ "needs", OPTION_NEEDS, "os", .doc = "Run with the Amiga's OS alive" },
	{ "name", OPTION_NAME, "NAME",
	  .doc = "The name in the history (default: the first file's)" },

	{ .doc = "Building:", .group = 1 },
	{ "define", 'D', "NAME[=VALUE]", .doc = "Define a symbol" },
	{ "include", 'I', "DIR", .doc = "Look here for included files" },
	{ "entry", OPTION_ENTRY, "LABEL", .doc = "Start here, and not at the first byte" },
	{ "end", OPTION_END, "LABEL", .doc = "Stop here" },
	{ "falls-to", OPTION_FALLS_TO, "LABEL",
	  .doc = "The exit that the end of the text stands for" },
	{ "symbols", OPTION_SYMBOLS, "FILE",
	  .doc = "Take names from a program's symbols or listing" },
	{ "stub", OPTION_STUB, "NAME,...",
	  .doc = "Outside routines that may be called, and only return" },
	{ "binary", OPTION_BINARY, .doc = "The files are ELF, or raw bytes for --origin" },
	{ "dialect", OPTION_DIALECT, "NAME",
	  .doc = "The assembler that the files were written for" },
	{ "place", OPTION_PLACE, "rom|ram|chip|slow", .doc = "Where the code runs" },
	{ "data-place", OPTION_DATA_PLACE, "rom|ram|chip|slow", .doc = "Where its data lies" },
	{ "origin", OPTION_ORIGIN, "ADDRESS", .doc = "The code's own address" },
	{ "offset", OPTION_OFFSET, "[SEGMENT=]N",
	  .doc = "Start the code, or a segment, N into a page" },

	{ .doc = "Inputs:", .group = 2 },
	{ "set", OPTION_SET, "PLACE=VALUE", .doc = "Set a register or memory before each pass" },
	{ "sweep", OPTION_SWEEP, "PLACE=LO..HI[:STEP]", .doc = "Try every one of these values" },
	{ "reads", OPTION_READS, "PLACE=VALUE,...",
	  .doc = "What a device answers, read by read, on a virtual bench" },
	{ "setup", OPTION_SETUP, "FILE", .doc = "Run this code, untimed, before each pass" },

	{ .doc = "Checks:", .group = 3 },
	{ "same", OPTION_SAME, "PLACE,...", .doc = "What must end as it does for the first file" },
	{ "expect", OPTION_EXPECT, "PLACE=VALUE", .doc = "What a register or memory must end as" },
	{ "exit", OPTION_EXIT, "LABEL", .doc = "The exit that the code must reach" },

	{ .doc = "Measuring:", .group = 4 },
	{ "calls-per-frame", OPTION_CALLS_PER_FRAME, "N", .doc = "Also give the cost in a frame" },
	{ "varying", OPTION_VARYING, .doc = "Accept passes that differ in cycles" },
	{ "passes", OPTION_PASSES, "N", .doc = "How often to run each input" },
	{ "timeout", OPTION_TIMEOUT, "SECONDS",
	  .doc = "Console time that makes a hang (default 1)" },

	{ .doc = "Whole programs, with marked regions:", .group = 5 },
	{ "rom", OPTION_ROM, .doc = "The files are ROMs, or Amiga executables" },
	{ "frames", OPTION_FRAMES, "N", .doc = "How many frames to count (default 60)" },
	{ "skip-frames", OPTION_SKIP_FRAMES, "N", .doc = "How many to let pass first" },
	{ 0 },
};

/* What has been given so far. */
struct choices {
	struct snippet_options given;
	const char *rom_option,
		*snippet_option; /* The name of one that suits only the one or the other. */
};

static const char **single_option(struct snippet_options *given, int key)
{
	const struct {
		int key;
		const char **value;
	} singles[] = {
		{ 'm', &given->machine },
		{ OPTION_NAME, &given->name },
		{ OPTION_NEEDS, &given->needs },
		{ OPTION_CALLS_PER_FRAME, &given->calls_per_frame },
		{ OPTION_ENTRY, &given->entry },
		{ OPTION_END, &given->end },
		{ OPTION_FALLS_TO, &given->falls_to },
		{ OPTION_DATA_PLACE, &given->data_place },
		{ OPTION_DIALECT, &given->dialect },
		{ OPTION_PLACE, &given->place },
		{ OPTION_ORIGIN, &given->origin },
		{ OPTION_SETUP, &given->setup },
		{ OPTION_EXIT, &given->exit },
		{ OPTION_PASSES, &given->passes },
		{ OPTION_TIMEOUT, &given->timeout },
		{ OPTION_FRAMES, &given->frames },
		{ OPTION_SKIP_FRAMES, &given->skipped_frames },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(singles); i++) {
		if (singles[i].key == key)
			return singles[i].value;
	}
	return NULL;
}

static char ***list_option(struct snippet_options *given, int key)
{
	const struct {
		int key;
		char ***items;
	} lists[] = {
		{ 'D', &given->defines },
		{ 'I', &given->include_dirs },
		{ OPTION_OFFSET, &given->offset },
		{ OPTION_SET, &given->set },
		{ OPTION_SWEEP, &given->sweep },
		{ OPTION_EXPECT, &given->expect },
		{ OPTION_SAME, &given->same },
		{ OPTION_READS, &given->reads },
		{ OPTION_SYMBOLS, &given->symbol_files },
		{ OPTION_STUB, &given->stubs },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
		if (lists[i].key == key)
			return lists[i].items;
	}
	return NULL;
}

/* The lists borrow their items from the command line. */
static void append(char ***items, char *item)
{
	size_t count = *items ? g_strv_length(*items) : 0;

	*items = g_renew(char *, *items, count + 2);
	(*items)[count] = item;
	(*items)[count + 1] = NULL;
}

static void check_fit(struct choices *choices, int key, struct argp_state *state)
{
	const char **name = key >= OPTION_ROM ? &choices->rom_option : &choices->snippet_option;

	for (size_t i = 0; options[i].doc; i++)
		if (options[i].name && options[i].key == key && key != 'm' && key != OPTION_NAME &&
		    key != OPTION_TIMEOUT)
			*name = options[i].name;
	if (key == ARGP_KEY_SUCCESS && choices->given.is_rom && choices->snippet_option)
		argp_error(state, "--%s does not go with --rom, which is run as it is",
			   choices->snippet_option);
	if (key == ARGP_KEY_SUCCESS && !choices->given.is_rom && choices->rom_option)
		argp_error(state, "--%s needs --rom", choices->rom_option);
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
	struct choices *choices = state->input;
	struct snippet_options *given = &choices->given;
	const char **single = single_option(given, key);
	char ***list = list_option(given, key);

	check_fit(choices, key, state);
	if (single && *single && strcmp(*single, argument) != 0)
		argp_error(state,
			   "an option that takes one value is given twice, with different ones");
	if (single)
		*single = argument;
	else if (list)
		append(list, argument);
	else if (key == OPTION_VARYING)
		given->is_varying = true;
	else if (key == OPTION_BINARY)
		given->is_binary = true;
	else if (key == OPTION_ROM)
		given->is_rom = true;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct syntax syntax = {
	.argp = { options, parse_option, "FILE...",
		  .doc = "Time bare source files against each other. Each file is a variant, and "
			 "the first is the reference.\v"
			 "A snippet ends where its text ends, at its own return, or at a jump to "
			 "an "
			 "undefined label. -D, -I, --offset, --set, --sweep, --same and --expect "
			 "may be "
			 "repeated. Put single quotes round anything with a $.\n\n"
			 "Examples:\n"
			 "  busrig time -m megadrive old.asm new.asm --set 'd0=$1234' --same d0\n"
			 "  busrig time -m bbc a.s b.s --sweep a=0..255 --same a,flags\n"
			 "  busrig time -m nes update.s --setup init.s --calls-per-frame 8\n"
			 "  busrig time -m nes --rom old.nes new.nes --frames 600" },
	.queues_jobs = true,
	.exports = EXPORT_ANY,
};

static struct experiment *read_experiment(struct invocation *invocation, struct error *err)
{
	struct choices choices = { 0 };
	struct snippet_options *given = &choices.given;
	struct experiment *experiment = NULL;

	if (command_parse(invocation, &syntax, &choices, err))
		experiment = snippets_experiment(invocation->operands, given, err);
	for (size_t i = 0; options[i].doc; i++) {
		if (list_option(given, options[i].key))
			g_free(*list_option(given, options[i].key));
	}
	return experiment;
}

static bool run(struct invocation *invocation, struct error *err)
{
	struct experiment *experiment = read_experiment(invocation, err);

	if (!experiment)
		return false;

	g_autoptr(GPtrArray) experiments =
		g_ptr_array_new_with_free_func((GDestroyNotify)experiment_free);

	g_ptr_array_add(experiments, experiment);

	g_autoptr(json_t) jobs = command_queue(invocation, experiments, err);

	return jobs && command_follow(invocation, jobs, true, err);
}

const struct command command_time = { "time", "Time and compare bare source files", run };
