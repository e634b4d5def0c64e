/* SPDX-License-Identifier: MIT */
/* The top of the report: what a night found, the worst first. */

#include <inttypes.h>

#include "client/history/change_text.h"
#include "client/output/report/parts.h"
#include "client/output/view/job.h"

#define UNFOLDED_NEWS 5
#define UNFOLDED_COMMITS 3
#define UNFOLDED_SENTENCES 3

static size_t count_alerts(const struct night_report *night, enum news_kind kind)
{
	size_t count = 0;

	FOR_EACH (news, night->news)
		count += news->alert && news->kind == kind;
	return count;
}

/* It claims no more than the night checked. */
static void add_headline(GString *page, const struct night_report *night)
{
	size_t slower = count_alerts(night, NEWS_SLOWER), failing = count_alerts(night, NEWS_FAILS);
	size_t failures = night_failures_of(night).count;
	bool is_partial = failures || night->not_measured.count || night->new_series > 0;
	const char *at_least = night->changes > (double)night->news.count ? "At least " : "";
	bool has_slowed = false;

	FOR_EACH (news, night->news)
		has_slowed |= news->kind == NEWS_SLOWER;
	html_add(page, "<h2>");
	if (isnan(night->jobs))
		html_add(page, g_str_equal(night->outcome, "running")
				       ? "The night is still running"
				       : "The night was interrupted");
	else if (isnan(night->compared))
		html_add(page, "%s, listed below",
			 text_count((size_t)night->changes, "change").text);
	else if (slower)
		html_add(page, "%s%zu series got slower", at_least, slower);
	else if (failing)
		html_add(page, "%s%zu series began to fail", at_least, failing);
	else if (night->compared == 0)
		html_add(page, "Nothing was compared");
	else
		html_add(page, "Nothing %sgot %sslower", is_partial ? "that was compared " : "",
			 has_slowed || *at_least ? "much " : "");
	if (slower && failing)
		html_add(page, " · %zu more began to fail", failing);
	if (failures)
		html_add(page, " · %s", text_count(failures, "failure").text);
	html_add(page, "</h2>\n");
}

static void add_commits(GString *page, const struct news *news, bool is_repeated)
{
	size_t count = is_repeated ? 0 : news->commits.count;

	html_add(page, "<div class=\"commits\"><small>%s%s%s%s · job %" PRId64 " on %s</small>",
		 news_range_text(news).text, is_repeated ? ", as above" : "",
		 news->commit ? " · " : "", news->why, news->job, html_name(news->bench).text);
	for (size_t i = 0; i < count; i++) {
		const char *line = news->commits.items[i];
		g_autofree char *hash = g_strndup(line, strcspn(line, " "));

		if (i == UNFOLDED_COMMITS)
			html_add(page, "<details><summary>Earlier commits</summary>");
		html_add(page, "<div><code>%s</code>%s</div>", hash, line + strlen(hash));
	}
	if (count && news->commit_count > (int64_t)count)
		html_add(page, "<small>and %" PRId64 " more</small>",
			 news->commit_count - (int64_t)count);
	html_add(page, count > UNFOLDED_COMMITS ? "</details></div>" : "</div>");
}

static void add_news(GString *page, const struct news *news, const struct news *first)
{
	struct short_text percent = percent_text(news->percent);
	const char *tone = !news->alert		      ? "small"
			   : news->kind < NEWS_OTHER  ? "worse"
			   : news->kind < NEWS_PASSES ? "warn"
						      : "better";

	html_add(page,
		 "<div class=\"news\"><div class=\"size %s\">%s</div><div><a href=\"#s%" PRId64
		 "\"><b>%s</b>, %s on %s</a>"
		 "<details class=\"figures\"><summary>%s</summary>%s</details></div>",
		 tone, *percent.text ? percent.text : news_kind_name(news->kind), news->series,
		 html_name(news->experiment).text, html_name(news->variant).text,
		 html_name(news->case_name).text, news->lead, news->figures);
	add_commits(page, news,
		    news->commits.count > UNFOLDED_COMMITS && news_repeats_range(news, first));
	html_add(page, "</div>\n");
}

/* Each group shows its largest, and folds the rest. */
static void add_groups(GString *page, struct news_list all, size_t start, size_t stop)
{
	for (size_t first = start, end = start; first < stop; first = end) {
		const char *heading = news_heading(&all.items[first]);

		while (end < stop && news_heading(&all.items[end]) == heading)
			end++;
		html_add(page, "<h3>%s</h3>\n", heading);
		for (size_t i = first; i < end; i++) {
			if (i == first + UNFOLDED_NEWS)
				html_add(page, "<details><summary>%zu more</summary>", end - i);
			add_news(page, &all.items[i], all.items);
		}
		if (end > first + UNFOLDED_NEWS)
			html_add(page, "</details>\n");
	}
}

static void add_sentences(GString *page, const char *heading, struct text_list sentences)
{
	if (sentences.count)
		html_add(page, "<h3>%s</h3>\n", heading);
	for (size_t i = 0; i < sentences.count; i++) {
		if (i == UNFOLDED_SENTENCES)
			html_add(page, "<details><summary>%zu more</summary>", sentences.count - i);
		html_add(page, "<pre>%s</pre>", text_or_empty(sentences.items[i]));
	}
	if (sentences.count > UNFOLDED_SENTENCES)
		html_add(page, "</details>\n");
}

void add_night(GString *page, const struct night_report *night, bool is_one_of_several)
{
	g_autofree char *text = night_text(night);
	size_t losses = count_alerts(night, NEWS_FAILS) + count_alerts(night, NEWS_SLOWER);
	bool is_bad = g_str_equal(night->outcome, "failed") ||
		      g_str_equal(night->outcome, "interrupted") || night->overdue || losses;
	bool is_good = g_str_equal(night->outcome, "ok") && night->compared > 0;

	html_add(page, "<section class=\"night %s\">", is_bad ? "bad" : is_good ? "good" : "warn");
	add_headline(page, night);
	html_add(page, "<p>Night of %s. <b>%s</b> <small>%s</small></p>\n", text,
		 night->overdue ? "The next is overdue." : "",
		 is_one_of_several ? html_name(night->configuration).text : "");
	add_groups(page, night->news, 0, losses);
	add_sentences(page, "Failed", night_failures_of(night));
	add_sentences(page, "Not measured", night->not_measured);
	add_groups(page, night->news, losses, night->news.count);
	html_add(page, "</section>\n");
}
