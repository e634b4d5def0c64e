/* SPDX-License-Identifier: MIT */
/* The middle of the report: the changes that are not the night's, and how the benches are. */

#include <inttypes.h>

#include "client/history/change_text.h"
#include "client/output/report/parts.h"
#include "client/output/view/job.h"

#define UNFOLDED_CHANGES 6

/* Worse points up and better down, so that colour is not the only sign. */
struct change_look change_look(const struct change *change)
{
	static const struct change_look looks[] = {
		[STANDING_BETTER] = { "better", "▼", "m0 6l5-9h-10" },
		[STANDING_DIFFERENT] = { "warn", "◆", "m0-6l5 6-5 6-5-6" },
		[STANDING_WORSE] = { "worse", "▲", "m0-6l5 9h-10" },
	};

	return looks[change_standing(change)];
}

static void add_change(GString *page, const struct change *change)
{
	g_autofree char *step = change_step_text(change, true), *cause = change_cause_text(change);
	struct change_look look = change_look(change);

	html_add(page,
		 "<tr><td class=\"date\">%s<td><a href=\"#s%" PRId64 "\"><b>%s</b>, %s on %s</a>",
		 text_time(change->started).text, change->series,
		 html_name(change->experiment).text, html_name(change->variant).text,
		 html_name(change->case_name).text);
	if (change->trial)
		html_add(page, " <span class=\"tag\">trial</span>");
	html_add(page,
		 "<td>%s<td class=\"%s\">%s %s<td>%s<td class=\"n\" data-title=\"job\">%" PRId64
		 "<td><code>%s</code>\n",
		 html_name(change->bench).text, look.class, look.sign, step, cause, change->job,
		 text_commit(change->commit, change->has_local_changes).text);
}

/* Counts from the newest, which is the last. */
static void add_change_table(GString *page, const struct change_list *changes, size_t first,
			     size_t end)
{
	html_add(page, "<div class=\"scroll\"><table "
		       "class=\"changes\"><tr><th>When<th>Series<th>Bench<th>Change<th>Cause<th "
		       "class=\"n\">Job<th>Commit\n");
	for (size_t i = first; i < end; i++)
		add_change(page, &changes->items[changes->count - 1 - i]);
	html_add(page, "</table></div>\n");
}

static bool is_news(const struct change *change, struct night_report_list nights)
{
	FOR_EACH (night, nights)
		FOR_EACH (news, night->news)
			if (news->change == change->id)
				return true;
	return false;
}

void add_changes(GString *page, const struct change_list *all, struct night_report_list nights)
{
	g_autoptr(arena_t) arena = arena_new();
	struct change_list others = { 0 }, *changes = &others;

	FOR_EACH (change, *all)
		if (!is_news(change, nights))
			LIST_ADD(arena, others, *change);

	size_t count = changes->count;

	html_add(page, "<h2 id=\"changes\">%s <small>%s</small></h2>\n",
		 nights.count ? "Older changes" : "What changed",
		 nights.count ? "and others that were not the night's news" : "");
	if (count == 0)
		html_add(page, "<p class=\"faint\">None.</p>\n");
	else
		add_change_table(page, changes, 0, MIN(count, UNFOLDED_CHANGES));
	if (count <= UNFOLDED_CHANGES)
		return;
	html_add(page, "<details><summary>The %zu before those</summary>",
		 count - UNFOLDED_CHANGES);
	add_change_table(page, changes, UNFOLDED_CHANGES, count);
	html_add(page,
		 "<p class=\"faint\"><code>busrig changes</code> lists them all.</p></details>\n");
}

/* An imported bench has only its health. */
static void add_bench(GString *page, const char *unit, const struct hold *held,
		      const struct bench_health *health)
{
	g_autofree char *hold = hold_text(held);
	bool is_down = held && held->down;
	bool is_failing = is_down || g_strcmp0(health->fault_started, health->last_done) > 0;

	html_add(page,
		 "<tr><td><b>%s</b> <small>%s</small><td>%s <span class=\"tag\">%s</span><td><span "
		 "class=\"tag %s\">%s</span>",
		 html_name(health->bench).text, html_name(unit).text, health->machine,
		 health->source,
		 is_failing ? "bad"
		 : hold	    ? "warn"
			    : "good",
		 is_down      ? "down"
		 : is_failing ? "failing"
		 : hold	      ? "held"
			      : "working");
	html_add(page,
		 "<td class=\"n\" data-title=\"attempts\">%" PRId64
		 "<td class=\"n\" data-title=\"rig faults\">%" PRId64
		 "<td class=\"date\" data-title=\"last good run\">%s<td>",
		 health->attempts, health->faults, text_time(health->last_done).text);
	if (hold)
		html_add(page, "<small>%s</small><br>", hold);
	if (health->fault_job)
		html_add(page, "<small>Last fault %s, job %" PRId64 ": %s</small>",
			 text_time(health->fault_started).text, health->fault_job,
			 text_or_empty(health->fault_message));
}

static bool is_same_bench(const struct bench_state *bench, const struct bench_health *health)
{
	return g_str_equal(health->bench, bench->name) &&
	       g_str_equal(health->machine, bench->machine) &&
	       g_str_equal(health->source, bench->source);
}

void add_benches(GString *page, const struct bench_state_list *benches,
		 const struct bench_health_list *health)
{
	g_autofree bool *is_shown = g_new0(bool, health->count);

	html_add(page,
		 "<h2 id=\"benches\">Benches <small>over %d days</small></h2>\n<div "
		 "class=\"scroll\"><table class=\"benches\">"
		 "<tr><th>Bench<th>Machine<th>State<th class=\"n\">Attempts<th class=\"n\">Rig "
		 "faults<th>Last good run<th>\n",
		 HEALTH_DAYS);
	FOR_EACH (bench, *benches) {
		struct bench_health own = { .bench = bench->name,
					    .machine = bench->machine,
					    .source = bench->source };

		for (size_t i = 0; i < health->count; i++) {
			if (is_same_bench(bench, &health->items[i])) {
				own = health->items[i];
				is_shown[i] = true;
			}
		}
		if (own.attempts || bench->hold)
			add_bench(page, bench->unit, bench->hold, &own);
	}
	for (size_t i = 0; i < health->count; i++)
		if (!is_shown[i])
			add_bench(page, NULL, NULL, &health->items[i]);
	html_add(page, "</table></div>\n");
}
