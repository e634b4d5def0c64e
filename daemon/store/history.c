/* SPDX-License-Identifier: MIT */
#include "daemon/store/history.h"

#include "daemon/store/sql.h"

/* clang-format off */
#define SELECT_SERIES "SELECT id FROM series WHERE " SERIES_CONDITIONS " AND aside <= ?6"

/* 'g' follows every hexadecimal digit. */
static const char select_attempts_of_commits[] =
	"SELECT json_group_array(DISTINCT a.id) FROM json_each(?1) wanted"
	" CROSS JOIN jobs j ON git_commit >= wanted.value AND git_commit < wanted.value || 'g'"
	" CROSS JOIN attempts a ON job_id = j.id WHERE outcome = 'done'";

/* Imported results break the rule that later attempts have higher ids, so this only narrows. */
static const char select_attempts_of_period[] =
	"SELECT min(id), max(id) FROM attempts INDEXED BY attempts_by_time"
	" WHERE started >= ifnull(?1, '') AND started < ifnull(?2, 'z')";

#define SELECT_RESULTS(attempts) \
	"SELECT attempt_id, id FROM results WHERE series_id = ?1 AND " attempts \
	" AND ((?2 IS NULL AND ?3 IS NULL AND NOT ?4) OR EXISTS (SELECT 1 FROM attempts a" \
	"  JOIN jobs j ON j.id = job_id WHERE a.id = attempt_id AND started >= ifnull(?2, '')" \
	"  AND started < ifnull(?3, 'z') AND NOT (?4 AND has_local_changes)))" \
	" ORDER BY attempt_id DESC LIMIT ?5"
/* clang-format on */

struct place {
	int64_t attempt, result;
};

/* The attempts that can match: a JSON list, or else a range. */
struct candidates {
	char *list;
	int64_t first, last;
};

static struct candidates find_candidates(struct store *store, const struct history_filter *filter)
{
	struct candidates candidates = { .last = INT64_MAX };
	sqlite3_stmt *row;

	if (filter->commits) {
		row = sql_run(store, select_attempts_of_commits,
			      SQL_VALUES(sql_text(filter->commits)));
		candidates.list = g_strdup(row ? (const char *)sqlite3_column_text(row, 0) : "[]");
	} else if (filter->since || filter->until) {
		row = sql_run(store, select_attempts_of_period,
			      SQL_VALUES(sql_text(filter->since), sql_text(filter->until)));
		candidates.first = row ? sqlite3_column_int64(row, 0) : 0;
		candidates.last = row ? sqlite3_column_int64(row, 1) : 0;
	}
	return candidates;
}

static void add_series(struct store *store, int64_t series, const struct history_filter *filter,
		       const struct candidates *candidates, GArray *places)
{
	const char *list = candidates->list;
	const struct sql_value *values = SQL_VALUES(
		sql_integer(series), sql_text(filter->since), sql_text(filter->until),
		sql_integer(filter->is_clean), sql_integer(filter->limit ? filter->limit : -1),
		list ? sql_text(list) : sql_integer(candidates->first),
		list ? (struct sql_value){ SQL_END } : sql_integer(candidates->last));
	sqlite3_stmt *row =
		sql_run(store,
			list ? SELECT_RESULTS("attempt_id IN (SELECT value FROM json_each(?6))")
			     : SELECT_RESULTS("attempt_id BETWEEN ?6 AND ?7"),
			values);

	for (; row; row = sql_next(store, row)) {
		struct place place = { sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1) };

		g_array_append_val(places, place);
	}
}

static int compare_places(const void *left, const void *right)
{
	const struct place *one = left, *other = right;

	if (one->attempt != other->attempt)
		return one->attempt < other->attempt ? -1 : 1;
	return (one->result > other->result) - (one->result < other->result);
}

GArray *history_list(struct store *store, const struct history_filter *filter)
{
	g_autoptr(GArray) series = sql_get_ids(
		store,
		filter->series.experiment ? SELECT_SERIES " AND " EXPERIMENT_CONDITION
					  : SELECT_SERIES,
		SQL_VALUES(SERIES_VALUES(filter->series), sql_integer(filter->has_aside)));
	g_autoptr(GArray) places = g_array_new(false, false, sizeof(struct place));
	struct candidates candidates = find_candidates(store, filter);
	GArray *ids = g_array_new(false, false, sizeof(int64_t));

	for (unsigned i = 0; i < series->len; i++)
		add_series(store, g_array_index(series, int64_t, i), filter, &candidates, places);
	g_free(candidates.list);
	g_array_sort(places, compare_places);
	for (unsigned i = 0; i < places->len; i++)
		g_array_append_val(ids, g_array_index(places, struct place, i).result);
	return ids;
}
