/* SPDX-License-Identifier: MIT */
#include "client/history/change_text.h"

#include <inttypes.h>

#include "client/output/result.h"

enum standing change_standing(const struct change *change)
{
	return change->worse		? STANDING_WORSE
	       : change->different_play ? STANDING_DIFFERENT
					: STANDING_BETTER;
}

struct measure_step_list change_steps(struct arena *arena, const struct change *change)
{
	struct measure_step_list steps = { 0 };
	struct measure_step first = { change->measure,
				      { .before = change->before,
					.after = change->after,
					.input = change->input,
					.inputs_changed = change->inputs_changed } };

	if (change->statistic > STATISTIC_MEAN)
		first.measure = arena_printf(arena, "%s_%s", change->measure,
					     statistic_name(change->statistic));
	LIST_ADD(arena, steps, first);
	FOR_EACH (also, change->also)
		LIST_ADD(arena, steps, *also);
	return steps;
}

double change_figure(const char *json)
{
	return json && (*json == '-' || g_ascii_isdigit(*json)) ? g_ascii_strtod(json, NULL) : NAN;
}

double change_percent(double before, double after)
{
	return 100 * (after - before) / before;
}

struct short_text percent_text(double percent)
{
	struct short_text words = { "" };

	if (percent != 0 && fabs(percent) < 0.01)
		g_strlcpy(words.text, percent > 0 ? "+<0.01%" : "-<0.01%", sizeof(words.text));
	else if (isfinite(percent))
		g_snprintf(words.text, sizeof(words.text), "%s%%",
			   text_signed(fabs(percent) < 100 ? percent : round(percent)).text);
	return words;
}

char *change_figure_name(const struct measure_step *step)
{
	g_autofree char *input = input_text(step->step.input);

	return g_strconcat(step->measure, *input ? " " : NULL, input, NULL);
}

/* "elapsed_worst_frame" reads as "worst frame elapsed". */
static void append_measure(GString *text, const char *measure)
{
	const char *statistic = strchr(measure, '_');

	if (!statistic || g_str_equal(measure, "zero_page") || g_str_equal(measure, "lag_frames")) {
		g_string_append(text, measure);
		return;
	}

	g_autofree char *words = g_strdelimit(g_strdup(statistic + 1), "_", ' ');

	g_string_append_printf(text, "%s %.*s", words, (int)(statistic - measure), measure);
}

static void append_step(GString *text, const char *measure, const struct change_step *step,
			bool with_percent)
{
	g_autofree char *old_word = value_text(step->before), *new_word = value_text(step->after);
	double before = change_figure(step->before), after = change_figure(step->after);
	g_autofree char *figures = step_text(before, after);
	g_autofree char *input = input_text(step->input);
	struct short_text percent =
		percent_text(with_percent ? change_percent(before, after) : NAN);
	int64_t others = step->inputs_changed - 1;

	g_string_append(text, text->len ? ", " : "");
	append_measure(text, measure);
	if (g_str_equal(measure, "verdict"))
		g_string_append_printf(text, " %s -> %s", text_or_empty(old_word),
				       text_or_empty(new_word));
	else if (*percent.text)
		g_string_append_printf(text, " %s -> %s (%s, %s)", text_number(before).text,
				       text_number(after).text, text_signed(after - before).text,
				       percent.text);
	else
		g_string_append_printf(text, " %s", figures);
	if (*input)
		g_string_append_printf(text, " at %s", input);
	if (others > 0)
		g_string_append_printf(text, " and %" PRId64 " more input%s", others,
				       others > 1 ? "s" : "");
}

char *change_steps_text(struct measure_step_list steps, bool with_percent)
{
	GString *text = g_string_new(NULL);

	FOR_EACH (step, steps)
		append_step(text, step->measure, &step->step, with_percent);
	return g_string_free(text, FALSE);
}

char *change_step_text(const struct change *change, bool with_percent)
{
	g_autoptr(arena_t) arena = arena_new();

	return change_steps_text(change_steps(arena, change), with_percent);
}

char *change_cause_text(const struct change *change)
{
	static const char *const causes[][2] = {
		{ "code", "the code changed" },
		{ "inputs", "same code, but its inputs changed" },
		{ "rom", "same code and inputs, but the rest of the ROM changed" },
		{ "rig", "same ROM, so only the rig changed" },
	};
	GString *text = g_string_new(NULL);
	const char *gap = g_str_equal(change->cause, "rig") ? ": " : "; so did the rig: ";

	for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
		if (g_str_equal(change->cause, causes[i][0]))
			g_string_append(text, causes[i][1]);
	if (change->code_changed && change->case_changed)
		g_string_append(text, ", and so did its inputs");
	if (change->routines.count) {
		g_autofree char *routines = routine_steps_text(change->routines);

		g_string_append_printf(text, " (%s)", routines);
	}
	FOR_EACH (rig, change->rig_changes) {
		g_string_append_printf(text, "%s%s", gap, rig->part);
		FOR_EACH (value, rig->values) {
			g_autofree char *words = value_text(value->json);

			g_string_append_printf(text, "%s%s",
					       value == rig->values.items ? " " : " -> ",
					       words ? words : "none");
		}
		gap = ", ";
	}
	if (change->different_play)
		g_string_append_printf(text, "; %s", standing_name(STANDING_DIFFERENT));
	return g_string_free(text, FALSE);
}

const char *news_heading(const struct news *news)
{
	static const char *const headings[] = {
		[NEWS_FAILS] = "Now failing",
		[NEWS_SLOWER] = "Slower",
		[NEWS_LARGER] = "Larger",
		[NEWS_OTHER] = "Changed",
		[NEWS_PASSES] = "Passing again",
		[NEWS_FASTER] = "Faster",
		[NEWS_SMALLER] = "Smaller",
		[NEWS_DIFFERENT] = "Different play, so perhaps only doing less",
	};

	return news->alert ? headings[news->kind] : "Too small for an alert, so far";
}

struct short_text news_range_text(const struct news *news)
{
	struct short_text commit = text_commit(news->commit, news->has_local_changes),
			  range = { "" };
	size_t size = sizeof(range.text);

	if (!news->commit)
		return range;
	if (!g_strcmp0(news->commit, news->previous_commit))
		g_snprintf(range.text, size, "still at commit %s", commit.text);
	else if (news->commit_count > 1)
		g_snprintf(range.text, size, "%" PRId64 " commits, %.7s..%s", news->commit_count,
			   text_or_empty(news->previous_commit), commit.text);
	else if (news->previous_commit)
		g_snprintf(range.text, size, "commit %s, after %.7s", commit.text,
			   news->previous_commit);
	else
		g_snprintf(range.text, size, "commit %s", commit.text);
	return range;
}

bool news_repeats_range(const struct news *news, const struct news *first)
{
	for (const struct news *other = first; news->commits.count > 1 && other < news; other++)
		if (!g_strcmp0(other->commit, news->commit) &&
		    !g_strcmp0(other->previous_commit, news->previous_commit))
			return true;
	return false;
}
