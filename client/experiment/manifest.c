/* SPDX-License-Identifier: MIT */
#include "client/experiment/manifest.h"

#include <string.h>

#include "client/experiment/manifest_scope.h"
#include "client/experiment/setting.h"
#include "lib/base/spelling.h"

#define MAX_BUDGET (INT64_C(1) << 48)

/* Numbers are text too, since libconfuse does not take $24. */
#define TEXT(key) CFG_STR(key, NULL, CFGF_NONE)
#define LIST(key) CFG_STR_LIST(key, NULL, CFGF_NONE)

#define SHARED_KEYS LIST("set"), TEXT("max-cycles"), TEXT("max-elapsed")
#define VARIANT_KEYS                                                                               \
	TEXT("file"), LIST("define"), LIST("include"), TEXT("dialect"), TEXT("entry"),             \
		TEXT("falls-to"), TEXT("place"), TEXT("origin"), LIST("offset"), LIST("broken"),   \
		TEXT("data-place"), TEXT("binary"), TEXT("command"), LIST("symbols"), TEXT("end"), \
		TEXT("rom"), TEXT("max-bytes"), TEXT("max-ram"), TEXT("max-zero-page")
#define CASE_KEYS                                                                                \
	LIST("sweep"), LIST("reads"), LIST("expect"), LIST("same"), TEXT("exit"), TEXT("setup"), \
		TEXT("weight"), CFG_BOOL("varying", cfg_false, CFGF_NONE), TEXT("passes"),       \
		TEXT("timeout")

static bool read_file_key(const struct scope *scope, const char *key, char **path,
			  struct error *err)
{
	if (!scope_text(scope, key))
		return true;
	*path = setting_path(scope->folder, scope_text(scope, key));
	return g_file_test(*path, G_FILE_TEST_IS_REGULAR) ||
	       conf_fail(scope_giver(scope, key), key, err,
			 "there is no file %s; paths start at the manifest's folder", *path);
}

static bool find_default_file(const struct scope *scope, struct variant *variant, struct error *err)
{
	static const char *const endings[] = { ".asm", ".s" };

	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
		g_autofree char *name = g_strconcat(variant->name, endings[i], NULL);
		g_autofree char *path = setting_path(scope->folder, name);

		if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
			variant->file = g_steal_pointer(&path);
			return true;
		}
	}
	return conf_fail(scope->section, NULL, err,
			 "variant %s has no source; put %s.asm or %s.s beside the manifest, or "
			 "give it a file = \"...\"",
			 variant->name, variant->name, variant->name);
}

/* What a command makes need not exist yet. */
static bool read_code(const struct scope *scope, struct variant *variant, struct error *err)
{
	bool has_own_file = conf_has(scope->section, "file") && scope_text(scope, "file");

	if (has_own_file && conf_has(scope->section, "binary") && scope_text(scope, "binary"))
		return conf_fail(scope->section, "binary", err,
				 "give a file or a binary, not both");
	variant->is_binary = scope_text(scope, "binary") && !has_own_file;
	variant->command = g_strdup(scope_text(scope, "command"));

	const char *key = scope_text(scope, "rom") ? "rom" : variant->is_binary ? "binary" : "file";

	if (variant->command && scope_text(scope, key))
		variant->file = setting_path(scope->folder, scope_text(scope, key));
	else if (!read_file_key(scope, key, &variant->file, err))
		return false;
	return variant->file || find_default_file(scope, variant, err);
}

static bool read_budget(const struct scope *scope, const char *key, int64_t *budget,
			struct error *err)
{
	*budget = NO_BUDGET;
	return setting_integer(scope_text(scope, key), 0, MAX_BUDGET, budget, err) ||
	       scope_blame(scope, key, err);
}

/*
 * A result is held to the tighter of its variant's budget and its case's. So that a variant can
 * loosen the top level's, the cases do not inherit that as well, and the other way round.
 */
static bool read_time_budget(const struct scope *scope, const char *kind, const char *other_kind,
			     const char *key, int64_t *budget, struct error *err)
{
	*budget = NO_BUDGET;
	if (scope_is_given_in(scope->root, other_kind, key) &&
	    !scope_is_given_in(scope->root, kind, key))
		return true;
	return read_budget(scope, key, budget, err);
}

/* Gives the place of `name` among the variants or the cases, in either letter case. */
static bool find_section(const struct scope *scope, const char *key, const char *kind,
			 const char *name, char *const *names, size_t *index, struct error *err)
{
	unsigned alike = 0;

	for (size_t i = 0; names[i]; i++) {
		if (g_ascii_strcasecmp(names[i], name) != 0)
			continue;
		*index = i;
		if (strcmp(names[i], name) == 0)
			return true;
		alike++;
	}
	if (alike == 1)
		return true;

	g_autofree char *advice = spelling_advice(name, (const char *const *)names);

	error_set(err, ERROR_INPUT, "there is no %s '%s'; %s", kind, name, advice);
	return scope_blame(scope, key, err);
}

static bool read_variant(const struct scope *scope, char *const *case_names,
			 struct variant *variant, struct error *err)
{
	size_t index = 0;

	variant->where = g_strdup(conf_where(scope->section, NULL));
	variant->defines = scope_items(scope, "define");
	variant->include_dirs = scope_paths(scope, "include");
	variant->symbol_files = scope_paths(scope, "symbols");
	variant->end = g_strdup(scope_text(scope, "end"));
	variant->dialect = g_strdup(scope_text(scope, "dialect"));
	variant->entry = g_strdup(scope_text(scope, "entry"));
	variant->falls_to = g_strdup(scope_text(scope, "falls-to"));
	variant->origin = g_strdup(scope_text(scope, "origin"));
	variant->offset = scope_items(scope, "offset");
	/* The top level's `set` goes to the cases alone. */
	if (scope->section != scope->root)
		variant->set = scope_items(
			&(struct scope){ scope->section, scope->section, scope->folder }, "set");
	variant->broken = scope_list(scope, "broken");

	for (char **name = variant->broken; *name; name++) {
		if (!find_section(scope, "broken", "case", *name, case_names, &index, err))
			return false;
		g_free(*name);
		*name = g_strdup(case_names[index]);
	}
	if (!setting_place(scope_text(scope, "place"), &variant->place, err))
		return scope_blame(scope, "place", err);
	if (!setting_place(scope_text(scope, "data-place"), &variant->data_place, err))
		return scope_blame(scope, "data-place", err);
	return read_time_budget(scope, "variant", "case", "max-cycles", &variant->max_cycles,
				err) &&
	       read_time_budget(scope, "variant", "case", "max-elapsed", &variant->max_elapsed,
				err) &&
	       read_budget(scope, "max-bytes", &variant->max_bytes, err) &&
	       read_budget(scope, "max-ram", &variant->max_ram, err) &&
	       read_budget(scope, "max-zero-page", &variant->max_zero_page, err) &&
	       read_code(scope, variant, err);
}

static bool read_case(const struct scope *scope, struct test_case *test_case, struct error *err)
{
	test_case->where = g_strdup(conf_where(scope->section, NULL));
	test_case->set = scope_items(scope, "set");
	test_case->sweep = scope_items(scope, "sweep");
	test_case->expect = scope_items(scope, "expect");
	test_case->same = scope_items(scope, "same");
	test_case->reads = scope_items(scope, "reads");
	test_case->exit = g_strdup(scope_text(scope, "exit"));
	test_case->is_varying = cfg_getbool(scope_giver(scope, "varying"), "varying");
	test_case->weight = -1;
	test_case->timeout_s = DEFAULT_TIMEOUT_S;

	if (!setting_weight(scope_text(scope, "weight"), &test_case->weight, err))
		return scope_blame(scope, "weight", err);
	if (!setting_passes(scope_text(scope, "passes"), &test_case->passes, err))
		return scope_blame(scope, "passes", err);
	if (!setting_timeout(scope_text(scope, "timeout"), &test_case->timeout_s, err))
		return scope_blame(scope, "timeout", err);
	return read_time_budget(scope, "case", "variant", "max-cycles", &test_case->max_cycles,
				err) &&
	       read_time_budget(scope, "case", "variant", "max-elapsed", &test_case->max_elapsed,
				err) &&
	       read_file_key(scope, "setup", &test_case->setup, err);
}

/* The titles of the sections of one kind, or else `implied` alone, if that is not NULL. */
static char **section_names(cfg_t *root, const char *kind, const char *implied)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	for (unsigned i = 0; i < cfg_size(root, kind); i++)
		g_strv_builder_add(names, cfg_title(cfg_getnsec(root, kind, i)));
	if (cfg_size(root, kind) == 0 && implied)
		g_strv_builder_add(names, implied);
	return g_strv_builder_end(names);
}

static bool read_sections(const struct scope *top, struct experiment *experiment, struct error *err)
{
	const char *file = scope_text(top, scope_text(top, "rom") ? "rom" : "file");
	g_autofree char *implied = file ? setting_name_of_file(file) : NULL;
	g_auto(GStrv) variant_names = section_names(top->root, "variant", implied);
	g_auto(GStrv) case_names = section_names(top->root, "case", DEFAULT_CASE_NAME);

	if (!*variant_names)
		return conf_fail(top->root, NULL, err,
				 "there is no variant; add one, such as: variant first { file = "
				 "\"first.asm\" }");
	experiment->case_count = g_strv_length(case_names);
	experiment->cases = g_new0(struct test_case, experiment->case_count);
	for (unsigned i = 0; case_names[i]; i++) {
		struct scope scope = scope_enter(top, "case", i);

		experiment->cases[i].name = g_strdup(case_names[i]);
		if (!read_case(&scope, &experiment->cases[i], err))
			return false;
	}
	experiment->variant_count = g_strv_length(variant_names);
	experiment->variants = g_new0(struct variant, experiment->variant_count);
	for (unsigned i = 0; variant_names[i]; i++) {
		struct scope scope = scope_enter(top, "variant", i);

		experiment->variants[i].name = g_strdup(variant_names[i]);
		if (!read_variant(&scope, case_names, &experiment->variants[i], err))
			return false;
	}
	return !scope_text(top, "reference") ||
	       find_section(top, "reference", "variant", scope_text(top, "reference"),
			    variant_names, &experiment->reference, err);
}

static bool read_machines(const struct scope *top, struct experiment *experiment, struct error *err)
{
	g_auto(GStrv) names = scope_items(top, "machines");
	unsigned count = g_strv_length(names);

	if (count == 0)
		return conf_fail(top->root, "machines", err,
				 "no machine is named; add a line such as: machines = {%s}",
				 machines[0]->name);
	experiment->machines = g_new0(const struct machine *, count + 1);
	for (unsigned i = 0; i < count; i++) {
		const struct machine *machine = machine_find(names[i], err);

		if (!machine)
			return scope_blame(top, "machines", err);
		for (unsigned earlier = 0; earlier < i; earlier++) {
			if (experiment->machines[earlier] == machine)
				return conf_fail(top->root, "machines", err,
						 "machines: %s is listed twice", machine->name);
		}
		experiment->machines[i] = machine;
	}
	for (unsigned i = 0; i < cfg_size(top->root, "needs"); i++)
		if (!setting_need(cfg_getnstr(top->root, "needs", i), experiment, err))
			return scope_blame(top, "needs", err);
	return true;
}

static bool read_experiment(const struct scope *top, struct experiment *experiment,
			    struct error *err)
{
	g_autofree char *absolute = g_canonicalize_filename(top->folder, NULL);

	experiment->name = scope_text(top, "name") ? g_strdup(scope_text(top, "name"))
						   : g_filename_display_basename(absolute);
	experiment->description = g_strdup(scope_text(top, "description"));
	experiment->folder = g_strdup(top->folder);
	experiment->exits = scope_items(top, "exits");
	experiment->stubs = scope_items(top, "stubs");
	if (!setting_calls_per_frame(scope_text(top, "calls-per-frame"),
				     &experiment->calls_per_frame, err))
		return scope_blame(top, "calls-per-frame", err);
	return read_machines(top, experiment, err) &&
	       manifest_read_rom_settings(top, experiment, err) &&
	       read_sections(top, experiment, err);
}

struct experiment *manifest_read(const char *path, struct error *err)
{
	cfg_opt_t variant_keys[] = { VARIANT_KEYS, SHARED_KEYS, CFG_END() };
	cfg_opt_t case_keys[] = { CASE_KEYS, SHARED_KEYS, CFG_END() };
	cfg_opt_t top_keys[] = {
		TEXT("name"),
		TEXT("description"),
		LIST("machines"),
		LIST("exits"),
		LIST("stubs"),
		LIST("needs"),
		TEXT("frames"),
		TEXT("skip-frames"),
		TEXT("reference"),
		TEXT("calls-per-frame"),
		CFG_SEC("variant", variant_keys, CFGF_MULTI | CFGF_TITLE),
		CFG_SEC("case", case_keys, CFGF_MULTI | CFGF_TITLE),
		VARIANT_KEYS,
		CASE_KEYS,
		SHARED_KEYS,
		CFG_END(),
	};
	g_autoptr(cfg_t) root = conf_read(path, top_keys, err);

	if (!root)
		return NULL;

	g_autofree char *folder = g_path_get_dirname(path);
	struct experiment *experiment = g_new0(struct experiment, 1);

	experiment->manifest_name = g_path_get_basename(path);
	if (read_experiment(&(struct scope){ root, root, folder }, experiment, err))
		return experiment;
	experiment_free(experiment);
	return NULL;
}
