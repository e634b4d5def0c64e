/* SPDX-License-Identifier: MIT */
#include "client/view/json.h"

#include "client/comparison.h"
#include "lib/job/sweep_rows.h"

/* ASCII keeps control characters from a terminal. The precision hides binary fractions. */
#define FORMAT (JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12))

void print_json(const json_t *value)
{
	json_dumpf(value, stdout, FORMAT);
	putchar('\n');
}

static void start_item(struct json_list *list)
{
	if (list->count == 0 && list->name)
		printf("{\"%s\": [", list->name);
	fputs(list->count++ ? ",\n" : "\n", stdout);
}

void print_json_list_end(const struct json_list *list)
{
	if (list->count == 0)
		printf("{\"%s\": []}\n", list->name);
	else
		puts("\n]}");
}

void print_json_list_open(const struct json_list *list)
{
	fputs(list->count ? "\n], " : "{", stdout);
}

void print_json_item(struct json_list *list, const json_t *item)
{
	g_autofree char *text = json_dumps(item, FORMAT);

	start_item(list);
	fputs(text, stdout);
}

void print_json_members(const json_t *object)
{
	json_dumpf(object, stdout, FORMAT | JSON_EMBED);
}

void print_json_list(const char *name, const json_t *items)
{
	struct json_list list = { .name = name };

	for (size_t i = 0; i < json_array_size(items); i++)
		print_json_item(&list, json_array_get(items, i));
	print_json_list_end(&list);
}

/* A shallow copy, less the members that are named. The names end with NULL. */
static json_t *copy_without(const json_t *object, const char *const *names)
{
	json_t *copy = json_copy((json_t *)object);

	for (size_t i = 0; names[i]; i++)
		json_object_del(copy, names[i]);
	return copy;
}

static void append_field(GString *line, const char *before, struct sweep_field field)
{
	g_string_append(line, before);
	g_string_append_len(line, field.text, (gssize)field.length);
}

static void append_figure(GString *line, const char *before, const struct sweep_field figure[3])
{
	g_string_append(line, before);
	if (sweep_field_is(figure[0], "null")) {
		g_string_append(line, "null");
		return;
	}
	append_field(line, "{\"min\": ", figure[0]);
	append_field(line, ", \"mean\": ", figure[1]);
	append_field(line, ", \"max\": ", figure[2]);
	g_string_append_c(line, '}');
}

static void append_row(GString *line, const struct sweep_row *row, bool has_passed)
{
	append_field(line, ", \"verdict\": ", row->verdict);
	g_string_append(line, has_passed ? ", \"passed\": true" : ", \"passed\": false");
	append_field(line, ", \"exit\": ", row->exit);
	append_field(line, ", \"note\": ", row->note);
	append_figure(line, ", \"cycles\": ", row->cycles);
	append_figure(line, ", \"elapsed\": ", row->elapsed);
	append_figure(line, ", \"accesses\": ", row->accesses);
}

static void append_input(GString *line, const json_t *sweep, const GPtrArray *names, size_t index)
{
	g_string_append(line, ", \"input\": {");
	for (size_t axis = 0; axis < names->len; axis++) {
		char value[32];

		g_snprintf(value, sizeof(value), ": %lld", sweep_axis_value(sweep, axis, index));
		g_string_append(line, axis ? ", " : "");
		g_string_append(line, names->pdata[axis]);
		g_string_append(line, value);
	}
	g_string_append_c(line, '}');
}

static void print_inputs(struct json_list *list, const json_t *result, const json_t *sweep)
{
	static const char *const per_input[] = { "verdict",   "passed",	 "exit",     "note",
						 "cycles",    "elapsed", "accesses", "sweep",
						 "histogram", "listing", NULL };
	g_autoptr(json_t) shared = copy_without(result, per_input);
	g_autofree char *shared_text = json_dumps(shared, FORMAT | JSON_EMBED);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(free);
	g_autoptr(GString) line = g_string_new("{");
	struct sweep_rows rows = sweep_rows_start(sweep);
	struct sweep_row row;
	json_t *axis;
	size_t i;

	json_array_foreach (json_object_get(sweep, "axes"), i, axis)
		g_ptr_array_add(names, json_dumps(json_object_get(axis, "name"), FORMAT));
	g_string_append(line, shared_text);

	size_t shared_length = line->len;

	for (i = 0; sweep_rows_next(&rows, &row); i++) {
		g_string_truncate(line, shared_length);
		append_input(line, sweep, names, i);
		append_row(line, &row, sweep_row_has_passed(&row, result));
		g_string_append_c(line, '}');
		start_item(list);
		fwrite(line->str, 1, line->len, stdout);
	}
}

void print_json_results(struct json_list *list, const json_t *result)
{
	const json_t *sweep = json_object_get(result, "sweep");

	if (json_is_object(sweep)) {
		print_inputs(list, result, sweep);
		return;
	}

	g_autoptr(json_t) single = copy_without(result, (const char *[]){ "sweep", NULL });

	json_object_set_new(single, "input", json_null());
	print_json_item(list, single);
}

static bool is_plain_ascii(const char *text, size_t length)
{
	bool is_plain = true;

	for (size_t i = 0; i < length; i++)
		is_plain &= (unsigned char)text[i] < 0x7f;
	return is_plain;
}

/* Parsing a result only to print it again would be most of the time of a long history. */
void print_json_result_line(struct json_list *list, const char *line, size_t length)
{
	static const char no_sweep[] = "\"sweep\":null}";
	size_t kept = length - MIN(length, strlen(no_sweep));

	if (strncmp(line + kept, no_sweep, strlen(no_sweep)) == 0 && is_plain_ascii(line, kept)) {
		start_item(list);
		fwrite(line, 1, kept, stdout);
		fputs("\"input\":null}", stdout);
		return;
	}

	g_autoptr(json_t) result = json_loadb(line, length, 0, NULL);

	if (result)
		print_json_results(list, result);
}

static json_t *summarise_sweeps(const json_t *results)
{
	static const char *const kept[] = { "variant", "case",	  "verdict",  "passed",
					    "cycles",  "elapsed", "accesses", "listing" };
	json_t *summaries = json_array(), *result;
	size_t i;

	json_array_foreach (results, i, result) {
		const json_t *sweep = json_object_get(result, "sweep");

		if (!json_is_object(sweep))
			continue;

		json_t *summary = json_object();

		for (size_t key = 0; key < G_N_ELEMENTS(kept); key++)
			json_object_set(summary, kept[key], json_object_get(result, kept[key]));
		json_object_update_new(
			summary,
			copy_without(sweep, (const char *[]){ "outcomes", "timings", NULL }));
		json_array_append_new(summaries, summary);
	}
	return summaries;
}

void print_json_job(struct json_list *list, const json_t *job, const json_t *attempts,
		    const json_t *results)
{
	struct comparison *comparison =
		json_array_size(results) ? comparison_new(job, results) : NULL;
	g_autoptr(json_t) head = json_copy((json_t *)job);
	struct json_list result_list = { 0 };
	json_t *result;
	size_t i;

	json_object_set_new(head, "attempt_log",
			    attempts ? json_copy((json_t *)attempts) : json_array());
	json_object_set_new(head, "comparison",
			    comparison ? comparison_to_json(comparison) : json_null());
	json_object_set_new(head, "sweeps", summarise_sweeps(results));
	comparison_free(comparison);

	start_item(list);
	putchar('{');
	json_dumpf(head, stdout, FORMAT | JSON_EMBED);
	fputs(", \"results\": [", stdout);
	json_array_foreach (results, i, result)
		print_json_results(&result_list, result);
	fputs("]}", stdout);
}
