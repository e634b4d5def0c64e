/* SPDX-License-Identifier: MIT */
#include "client/view/history.h"

#include "client/view/result.h"

/* Sorts results into lists by some of their members. Both the lists and their items keep order. */
static json_t *group_by(const json_t *results, const char *const *keys)
{
	json_t *groups = json_object(), *result;
	size_t i;

	json_array_foreach (results, i, result) {
		g_autoptr(GString) name = g_string_new(NULL);

		for (size_t key = 0; keys[key]; key++)
			g_string_append_printf(name, "%zu:%s",
					       strlen(record_text(result, keys[key])),
					       record_text(result, keys[key]));
		if (!json_object_get(groups, name->str))
			json_object_set_new(groups, name->str, json_array());
		json_array_append(json_object_get(groups, name->str), result);
	}
	return groups;
}

static void add_series(struct table *table, const json_t *series)
{
	double earlier_cycles = NAN;
	json_t *result;
	size_t i;

	json_array_foreach (series, i, result) {
		double cycles = record_figure(result, "cycles").mean;
		double change = cycles - earlier_cycles;

		table_cell(table, "%s", record_text(result, "variant"));
		table_cell(table, "%s", record_text(result, "case"));
		table_cell(table, "%lld", record_integer(result, "job"));
		table_cell(table, "%s", text_time(record_text(result, "started")).text);
		table_cell(table, "%s", text_commit(result).text);
		if (fabs(change) > 0)
			table_cell(table, "%s (%s)", result_cycles_text(result).text,
				   text_signed(change).text);
		else
			table_cell(table, "%s", result_cycles_text(result).text);
		table_cell(table, "%s", figure_mean_text(record_figure(result, "elapsed")).text);
		size_cells(table, result);
		table_cell(table, "%s", result_verdict_text(result).text);
		table_tone(table, result_tone(result));
		if (!isnan(cycles))
			earlier_cycles = cycles;
	}
}

static void print_bench(const json_t *results)
{
	g_autoptr(json_t) groups = group_by(results, (const char *[]){ "variant", "case", NULL });
	const json_t *first = json_array_get(results, 0);
	struct table *table = table_new(0);
	const char *name;
	json_t *series;

	text_paragraph("== %s: %s, on %s", record_text(first, "experiment"),
		       record_text(first, "source"), record_text(first, "bench"));
	table_column(table, "variant", TABLE_LEFT);
	table_column(table, "case", TABLE_LEFT);
	table_column(table, "job", TABLE_RIGHT);
	table_column(table, "started", TABLE_LEFT);
	table_column(table, "commit", TABLE_LEFT);
	table_column(table, "cycles", TABLE_FIRST_WORD);
	table_column(table, "elapsed", TABLE_RIGHT);
	size_columns(table);
	table_column(table, "verdict", TABLE_LEFT);
	json_object_foreach (groups, name, series)
		add_series(table, series);
	table_finish(table);
}

void print_history(const json_t *results)
{
	g_autoptr(json_t) groups =
		group_by(results, (const char *[]){ "experiment", "bench", "source", NULL });
	const char *name, *gap = "";
	json_t *group;

	json_object_foreach (groups, name, group) {
		fputs(gap, stdout);
		print_bench(group);
		gap = "\n";
	}
}
