/* SPDX-License-Identifier: MIT */
#include "lib/job/sweep_rows.h"

struct sweep_rows sweep_rows_start(const json_t *sweep)
{
	/* Each text is kept at the end of the line before its next row. */
	return (struct sweep_rows){ strchrnul(record_text(sweep, "outcomes"), '\n'),
				    strchrnul(record_text(sweep, "timings"), '\n') };
}

static const char *value_end(const char *at)
{
	if (*at != '"')
		return at + strcspn(at, ",]\n");
	for (at++; *at && *at != '"'; at++)
		at += at[0] == '\\' && at[1];
	return at + (*at == '"');
}

/* Reads the values that each follow one of "[,". */
static bool read_fields(const char **text, struct sweep_field *fields, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *at = *text + strspn(*text, " \n");

		if (*at != '[' && *at != ',')
			return false;
		at += 1 + strspn(at + 1, " ");
		*text = value_end(at);
		fields[i] = (struct sweep_field){ at, (size_t)(*text - at) };
	}
	return true;
}

bool sweep_rows_next(struct sweep_rows *rows, struct sweep_row *row)
{
	bool has_row = read_fields(&rows->outcomes, &row->verdict, 1) &&
		       read_fields(&rows->outcomes, &row->exit, 1) &&
		       read_fields(&rows->outcomes, &row->note, 1) &&
		       read_fields(&rows->outcomes, row->cycles, 3) &&
		       read_fields(&rows->outcomes, row->accesses, 3) &&
		       read_fields(&rows->timings, row->elapsed, 3);

	rows->outcomes = strchrnul(rows->outcomes, '\n');
	rows->timings = strchrnul(rows->timings, '\n');
	return has_row;
}

bool sweep_row_has_passed(const struct sweep_row *row, const json_t *result)
{
	return record_flag(result, "broken") ? record_flag(result, "passed")
					     : sweep_field_is(row->verdict, "\"ok\"");
}

bool sweep_field_is(struct sweep_field field, const char *json)
{
	return field.length == strlen(json) && memcmp(field.text, json, field.length) == 0;
}

bool sweep_fields_equal(struct sweep_field one, struct sweep_field other)
{
	return one.length == other.length && memcmp(one.text, other.text, one.length) == 0;
}

double sweep_field_number(struct sweep_field field)
{
	char *end;
	long long whole = strtoll(field.text, &end, 10);

	/* Most are whole, and those are far quicker to read. */
	if (end == field.text + field.length)
		return (double)whole;
	return sweep_field_is(field, "null") ? NAN : g_ascii_strtod(field.text, NULL);
}

json_t *sweep_field_json(struct sweep_field field)
{
	return json_loadb(field.text, field.length, JSON_DECODE_ANY, NULL);
}

json_int_t sweep_axis_value(const json_t *sweep, size_t axis, size_t index)
{
	const json_t *axes = json_object_get(sweep, "axes");
	const json_t *wanted = json_array_get(axes, axis);

	/* The last axis changes fastest. */
	for (size_t later = axis + 1; later < json_array_size(axes); later++)
		index /= (size_t)MAX(record_integer(json_array_get(axes, later), "count"), 1);
	index %= (size_t)MAX(record_integer(wanted, "count"), 1);
	return record_integer(wanted, "first") + record_integer(wanted, "step") * (json_int_t)index;
}

json_t *sweep_input(const json_t *sweep, size_t index)
{
	json_t *input = json_object(), *axis;
	size_t i;

	json_array_foreach (json_object_get(sweep, "axes"), i, axis)
		json_object_set_new(input, record_text(axis, "name"),
				    json_integer(sweep_axis_value(sweep, i, index)));
	return input;
}
