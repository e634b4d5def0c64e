/* SPDX-License-Identifier: MIT */
#pragma once

/* The pieces of the report. Each appends HTML, and asks the daemon for nothing. */

#include "client/output/text.h"
#include "lib/protocol/reply.h"

#define HEALTH_DAYS 30

/* Every argument is escaped, so only the format can hold markup. */
void html_add(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A user's name for something, cut short if it would crowd out the rest. */
struct html_name {
	char text[100];
};
struct html_name html_name(const char *name);

/* `is_one_of_several` has it say which configuration it is of. */
void add_night(GString *page, const struct night_report *night, bool is_one_of_several);

/* How a change is marked, in a table and on a chart. */
struct change_look {
	const char *class, *sign, *path;
};

struct change_look change_look(const struct change *change);
/* Leaves out those that are the nights' news. */
void add_changes(GString *page, const struct change_list *all, struct night_report_list nights);
/* `benches` are the lab's own, and `health` also has imported ones. */
void add_benches(GString *page, const struct bench_state_list *benches,
		 const struct bench_health_list *health);

struct experiment_data {
	const struct job *job;
	const struct result_list *results;
	const struct trend *trends; /* For each result. */
	const struct change_list *changes;
	double frame_clocks; /* NAN if the machine is unknown. */
	bool has_news;
	size_t listing_lines; /* The most to show of each. */
	bool is_open;
};

void add_experiment(GString *page, const struct experiment_data *data);
void add_listing(GString *page, const struct result *result, size_t most_lines);

enum chart_figure {
	CHART_CYCLES,
	CHART_ELAPSED,
};

/* Marks those of `changes` that fall among the points. Adds nothing if no point has the figure. */
void add_history_chart(GString *page, const struct trend *trend, enum chart_figure figure,
		       const struct change_list *changes, double frame_clocks);
void add_distribution_chart(GString *page, const struct result *result);
