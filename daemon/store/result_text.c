/* SPDX-License-Identifier: MIT */
#include "daemon/store/result_text.h"

#include "lib/base/decimal.h"

enum form {
	FORM_VALUE,
	FORM_FLAG,
	FORM_JSON,
	FORM_FIGURE, /* Three columns. */
};

/* clang-format off */
#define FIGURE(X, name) X(name, name "_min," name "_mean," name "_max", FORM_FIGURE, 0)
#define SWEEP \
	"iif(axes IS NULL, NULL, json_object('axes', json(axes), 'inputs', inputs," \
	" 'failed', failed, 'best_input', json(best_input), 'worst_input', json(worst_input)," \
	" 'first_failed_input', json(first_failed_input)))"

/* The member's name, its SQL, its form, and the flag that decides whether it is there. */
#define MEMBERS(X) \
	X("job", "job", FORM_VALUE, RESULT_ORIGIN) \
	X("experiment", "experiment", FORM_VALUE, RESULT_ORIGIN) \
	X("machine", "machine", FORM_VALUE, RESULT_ORIGIN) \
	X("bench", "bench", FORM_VALUE, RESULT_ORIGIN) \
	X("source", "source", FORM_VALUE, RESULT_ORIGIN) \
	X("started", "started", FORM_VALUE, RESULT_ORIGIN) \
	X("commit", "git_commit", FORM_VALUE, RESULT_ORIGIN) \
	X("has_local_changes", "has_local_changes", FORM_FLAG, RESULT_ORIGIN) \
	X("variant", "variant", FORM_VALUE, 0) \
	X("case", "case_name", FORM_VALUE, 0) \
	X("verdict", "verdict", FORM_VALUE, 0) \
	X("broken", "broken", FORM_FLAG, 0) \
	X("passed", "passed", FORM_FLAG, 0) \
	X("confirmed", "confirmed", FORM_FLAG, 0) \
	X("reference", "reference", FORM_FLAG, RESULT_BRIEF) \
	X("weight", "weight", FORM_VALUE, RESULT_BRIEF) \
	X("code_hash", "code_hash", FORM_VALUE, RESULT_BRIEF) \
	X("inputs_hash", "inputs_hash", FORM_VALUE, RESULT_BRIEF) \
	X("bytes", "bytes", FORM_VALUE, 0) \
	X("ram", "ram", FORM_VALUE, 0) \
	X("zero_page", "zero_page", FORM_VALUE, 0) \
	X("exit", "exit", FORM_VALUE, RESULT_BRIEF) \
	X("note", "note", FORM_VALUE, 0) \
	X("passes", "passes", FORM_VALUE, RESULT_BRIEF) \
	FIGURE(X, "cycles") \
	FIGURE(X, "elapsed") \
	FIGURE(X, "accesses") \
	X("histogram", "json(iif(?2, NULL, histogram))", FORM_JSON, RESULT_BRIEF) \
	X("details", "json(iif(?2, NULL, details))", FORM_JSON, RESULT_BRIEF) \
	X("sweep", SWEEP, FORM_JSON, 0)

#define AS_SQL(name, sql, form, part) "," sql
#define AS_MEMBER(name, sql, form, part) { ",\"" name "\":", sizeof(name) + 3, form, part },

#define SELECT "SELECT result, outcomes_id, timings_id" MEMBERS(AS_SQL)

/* ?2 says whether they are to be brief. */
static const char select_result[] =
	SELECT " FROM history LEFT JOIN sweeps ON result_id = result WHERE result = ?1";
static const char select_results[] =
	SELECT " FROM json_each(?1) wanted CROSS JOIN history ON result = wanted.value"
	" LEFT JOIN sweeps ON result_id = result";
/* clang-format on */

static const struct member {
	const char *key; /* With a comma before it. */
	gssize key_length;
	enum form form;
	unsigned part;
} members[] = { MEMBERS(AS_MEMBER) };

sqlite3_stmt *result_row(struct store *store, int64_t result, unsigned parts)
{
	return sql_run(store, select_result,
		       SQL_VALUES(sql_integer(result), sql_integer(parts & RESULT_BRIEF)));
}

sqlite3_stmt *result_rows(struct store *store, const char *list, unsigned parts)
{
	return sql_run(store, select_results,
		       SQL_VALUES(sql_text(list), sql_integer(parts & RESULT_BRIEF)));
}

static void append_string(GString *text, const unsigned char *string)
{
	const unsigned char *end = string;

	while (*end >= ' ' && *end != '"' && *end != '\\')
		end++;
	if (*end) {
		json_auto_t *json = json_string_nocheck((const char *)string);
		g_autofree char *escaped = json_dumps(json, JSON_ENCODE_ANY);

		g_string_append(text, escaped ? escaped : "null");
		return;
	}
	g_string_append_c(text, '"');
	g_string_append_len(text, (const char *)string, end - string);
	g_string_append_c(text, '"');
}

static void append_real(GString *text, double real)
{
	char number[32];

	if (real != trunc(real) || fabs(real) > 0x1p53) {
		g_string_append_len(text, number, snprintf(number, sizeof(number), "%.15g", real));
		return;
	}
	decimal_append_integer(text, (int64_t)real);
	g_string_append(text, ".0");
}

static void append_value(GString *text, sqlite3_stmt *row, int column)
{
	sqlite3_value *value = sqlite3_column_value(row, column);

	switch (sqlite3_value_type(value)) {
	case SQLITE_TEXT:
		append_string(text, sqlite3_value_text(value));
		break;
	case SQLITE_INTEGER:
		decimal_append_integer(text, sqlite3_value_int64(value));
		break;
	case SQLITE_FLOAT:
		append_real(text, sqlite3_value_double(value));
		break;
	default:
		g_string_append(text, "null");
	}
}

static void append_member(GString *text, enum form form, sqlite3_stmt *row, int column)
{
	static const char *const figure_keys[] = { "{\"min\":", ",\"mean\":", ",\"max\":" };

	if (form == FORM_VALUE || sqlite3_column_type(row, column) == SQLITE_NULL) {
		append_value(text, row, column);
	} else if (form == FORM_FLAG) {
		g_string_append(text, sqlite3_column_int(row, column) ? "true" : "false");
	} else if (form == FORM_JSON) {
		g_string_append(text, (const char *)sqlite3_column_text(row, column));
	} else {
		for (int i = 0; i < 3; i++)
			append_value(g_string_append(text, figure_keys[i]), row, column + i);
		g_string_append_c(text, '}');
	}
}

void result_row_append(sqlite3_stmt *row, unsigned parts, GString *text)
{
	unsigned left_out = (parts & RESULT_BRIEF) | (~parts & RESULT_ORIGIN);
	int column = RESULT_ROW_TIMINGS + 1;
	size_t start = text->len;

	for (const struct member *member = members; member < members + G_N_ELEMENTS(members);
	     member++) {
		if (!(member->part & left_out)) {
			g_string_append_len(text, member->key, member->key_length);
			append_member(text, member->form, row, column);
		}
		column += member->form == FORM_FIGURE ? 3 : 1;
	}
	text->str[start] = '{';
	g_string_append_c(text, '}');
}
