/* SPDX-License-Identifier: MIT */
#include <inttypes.h>

#include "client/command/command.h"
#include "client/history/change_text.h"
#include "client/output/sheet.h"
#include "client/output/table.h"
#include "client/output/view/json.h"

static const char *const *const csv_titles = COLUMNS(
	"job", "started", "commit", "previous_job", "previous_commit", "found_job", "experiment",
	"bench", "source", "variant", "case", "measure", "before", "after", "input",
	"inputs_changed", "exact", "worse", "cause", "change", "why", "statistic", "trial");
static const char *const *const markdown_titles =
	COLUMNS("job", "date", "commit", "experiment", "bench", "source", "variant", "case",
		"change", "why");

static void add_words(struct arena *arena, struct change *change, enum export_format format)
{
	change->step_words = arena_take(arena, change_step_text(change, false));
	change->why = arena_take(arena, change_cause_text(change));
	change->date = arena_text(arena, text_time(change->started).text);
	if (format == EXPORT_MARKDOWN)
		change->commit = arena_text(
			arena, text_commit(change->commit, change->has_local_changes).text);
}

static void print_heading(const struct change *change)
{
	g_autoptr(GString) commits = g_string_new(NULL);
	const char *previous = text_or_empty(change->previous_commit);

	if (change->commit)
		g_string_printf(commits, ", commit %s",
				text_commit(change->commit, change->has_local_changes).text);
	if (commits->len && *previous && g_strcmp0(change->commit, previous) != 0)
		g_string_append_printf(commits, " after %.7s", previous);
	text_paragraph("== %s: %s (job %" PRId64 " on %s)", change->experiment, change->source,
		       change->job, change->bench);
	text_paragraph("%s%s%s", change->date, commits->str, change->trial ? ", a trial" : "");
}

/* A row for each figure, since a scene's change can have ten. */
static void add_rows(struct table *table, const struct change *change)
{
	static const enum table_tone tones[] = { [STANDING_BETTER] = TONE_BEST,
						 [STANDING_DIFFERENT] = TONE_EXCUSED,
						 [STANDING_WORSE] = TONE_FAILED };
	g_autoptr(arena_t) arena = arena_new();
	struct measure_step_list steps = change_steps(arena, change);
	g_auto(GStrv) reasons = g_strsplit(change->why, "; ", -1);
	size_t reason_count = g_strv_length(reasons);

	for (size_t row = 0; row < MAX(steps.count, reason_count); row++) {
		g_autofree char *step =
			row < steps.count
				? change_steps_text(
					  (struct measure_step_list){ steps.items + row, 1 }, false)
				: NULL;

		TABLE_TEXTS(table, row ? "" : change->variant, row ? "" : change->case_name, step);
		table_tone(table, row ? TONE_PLAIN : tones[change_standing(change)]);
		table_text(table, row < reason_count ? reasons[row] : "");
	}
}

/* Prints the changes of one job, and gives the place of the next job's. */
static size_t print_job_changes(const struct change_list *changes, size_t first)
{
	int64_t job = changes->items[first].job;
	struct table *table = table_new(0, COLUMNS("variant", "case", "change", "why"));
	size_t i = first;

	print_heading(&changes->items[first]);
	for (; i < changes->count && changes->items[i].job == job; i++)
		add_rows(table, &changes->items[i]);
	table_finish(table);
	return i;
}

static void print_changes(struct arena *arena, const struct change_list *changes,
			  enum export_format format)
{
	FOR_EACH (change, *changes)
		add_words(arena, change, format);
	if (format) {
		sheet_print(format, change_type(),
			    format == EXPORT_CSV ? csv_titles : markdown_titles, changes);
		return;
	}
	if (changes->count == 0)
		puts("No changes.");
	for (size_t i = 0; i < changes->count; i = print_job_changes(changes, i))
		fputs(i ? "\n" : "", stdout);
}

static bool run(struct invocation *invocation, struct error *err)
{
	int64_t limit = 0, after = 0;
	const struct command_option options[] = {
		{ "after", 0, "JOB", "Only those that later jobs found", .integer = &after,
		  .range = { 0, INT32_MAX } },
		{ "limit", 'n', "N", "Only the latest N", .integer = &limit,
		  .range = { 1, INT32_MAX } },
		{ 0 },
	};

	if (!command_parse(invocation, options, err))
		return false;
	invocation->filter.experiment = invocation->operands[0];

	struct history_request wanted;

	if (!filter_to_request(&invocation->filter, invocation->arena, &wanted, err))
		return false;

	const struct reply *reply =
		command_ask(invocation,
			    REQUEST(changes, wanted.experiment, wanted.variant, wanted.case_name,
				    wanted.bench, wanted.source, wanted.since, wanted.until,
				    .after_job = after, .limit = limit),
			    err);

	if (!reply)
		return false;
	if (invocation->is_json)
		print_json_records("changes", change_type(), &reply->changes);
	else
		print_changes(invocation->arena, &reply->changes, invocation->export);
	return true;
}

const struct command command_changes = {
	.name = "changes",
	.summary = "List what changed, when, and why",
	.operands = "[EXPERIMENT]",
	.help = "List the steps in verdicts, cycles, sizes and elapsed times, oldest first, and "
		"say whether the code or the rig made each.\v"
		"Examples:\n"
		"  busrig changes --since yesterday\n"
		"  busrig changes dispatch --source hardware --markdown\n\n"
		"A step in a noisy figure can take three results to show. It is listed at the job "
		"where it began, but dates and --after go by the job that found it.",
	.takes = TAKES_SERIES | TAKES_DATES,
	.exports = EXPORT_SHEETS,
	.run = run,
};
