/* SPDX-License-Identifier: MIT */
#include "client/view/differences.h"

#include "client/export/junit.h"
#include "client/export/sheet.h"
#include "client/view/json.h"
#include "client/view/text.h"

#define BOTH(path) "before." path, "after." path

static const struct sheet csv = {
	EXPORT_CSV,
	COLUMNS("experiment", "variant", "case", "input", "status", "measure", BOTH("job"),
		BOTH("commit"), BOTH("bench"), BOTH("verdict"), BOTH("cycles.mean"),
		BOTH("elapsed.mean"), BOTH("bytes"), BOTH("ram"), BOTH("zero_page")),
};

static const struct sheet markdown = {
	EXPORT_MARKDOWN,
	COLUMNS("experiment", "bench", "variant", "case", "input", "cycles", "elapsed", "bytes",
		"ram", "zero_page", "verdict", "status", "note"),
};

static json_t *number_json(double number)
{
	return fabs(number) < 0x1p53 && number == round(number) ? json_integer((json_int_t)number)
								: json_real(number);
}

static json_t *figure_json(struct figure figure)
{
	return isnan(figure.mean)
		       ? json_null()
		       : json_pack("{so? so? so?}", "min", number_json(figure.min), "mean",
				   number_json(figure.mean), "max", number_json(figure.max));
}

static void copy_members(json_t *to, const json_t *from, const char *const *members)
{
	for (; *members; members++) {
		json_t *value = json_object_get(from, *members);

		json_object_set(to, *members, value ? value : json_null());
	}
}

static json_t *reading_json(const struct sample *sample, const struct reading *reading)
{
	if (!reading)
		return json_null();

	json_t *json =
		json_pack("{ss so so}", "verdict", reading->verdict, "cycles",
			  figure_json(reading->cycles), "elapsed", figure_json(reading->elapsed));

	copy_members(json, sample->result,
		     COLUMNS("bytes", "ram", "zero_page", "job", "commit", "bench", "source"));
	return json;
}

json_t *pair_json(const struct difference *difference, const struct pair *pair)
{
	json_t *json = json_object();

	copy_members(json, difference_result(difference), COLUMNS("experiment", "variant", "case"));
	json_object_update_new(
		json,
		json_pack("{so? ss ss? so so}", "input",
			  json_loads((pair->new ? pair->new : pair->old)->input, 0, NULL), "status",
			  standing_name(pair->standing), "measure",
			  pair->standing >= STANDING_BETTER ? measure_names[pair->measure] : NULL,
			  "before", reading_json(difference->old, pair->old), "after",
			  reading_json(difference->new, pair->new)));
	return json;
}

/* To the list, or if that is NULL as CSV. */
static void print_pairs(const GArray *differences, struct json_list *list)
{
	for (unsigned i = 0; i < differences->len; i++) {
		const struct difference *difference =
			&g_array_index(differences, struct difference, i);

		for (unsigned input = 0; input < difference->pairs->len; input++) {
			g_autoptr(json_t) pair = pair_json(
				difference, &g_array_index(difference->pairs, struct pair, input));

			if (list)
				print_json_item(list, pair);
			else
				sheet_row(&csv, pair);
		}
	}
}

void print_differences_json(const struct differences_view *view)
{
	g_autoptr(json_t) head = json_pack(
		"{ss ss sI}", "old", view->old->title, "new", view->new->title, "regressions",
		(json_int_t)differences_count(view->differences, STANDING_REGRESSED));

	putchar('{');
	print_json_members(head);
	fputs(", \"pairs\": [", stdout);
	print_pairs(view->differences, &(struct json_list){ 0 });
	fputs("\n]}", stdout);
}

static void add_case(struct junit_suite *suite, const struct difference *difference)
{
	const json_t *result = difference_result(difference);
	enum standing standing = difference->worst->standing;
	g_autofree char *group =
		g_strdup_printf("%s on %s (compared)", record_text(result, "experiment"),
				record_text(result, "bench"));
	g_autofree char *name = g_strdup_printf("%s on %s", record_text(result, "variant"),
						record_text(result, "case"));
	g_autofree char *step =
		standing >= STANDING_BETTER ? pair_text(difference, difference->worst) : NULL;

	junit_case(suite, group, name,
		   standing == STANDING_REGRESSED	? JUNIT_FAILURE
		   : difference->old && difference->new ? JUNIT_PASSED
							: JUNIT_SKIPPED,
		   step ? step : standing_name(standing));
}

void export_differences(const struct differences_view *view, enum export_format format)
{
	g_autofree char *title =
		g_strdup_printf("From %s to %s", view->old->title, view->new->title);

	if (format == EXPORT_CSV) {
		sheet_heading(&csv);
		print_pairs(view->differences, NULL);
	} else if (format == EXPORT_MARKDOWN) {
		g_autoptr(json_t) rows = differences_rows(view);
		g_autofree char *summary = differences_summary(view);
		g_autofree char *caption = g_strdup_printf("%s. %s", title, summary);

		sheet_paragraph(caption);
		if (json_array_size(rows) == 0)
			return;
		putchar('\n');
		sheet_print(&markdown, rows);
	} else {
		struct junit_suite *suite = junit_suite_new(title);

		for (unsigned i = 0; i < view->differences->len; i++)
			add_case(suite, &g_array_index(view->differences, struct difference, i));
		junit_suite_finish(suite);
	}
}
