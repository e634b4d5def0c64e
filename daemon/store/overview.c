/* SPDX-License-Identifier: MIT */
#include "daemon/store/overview.h"

#include <math.h>

#include "daemon/store/sql.h"
#include "lib/protocol/trend.h"

/* clang-format off */
static const char select_newest_jobs[] =
	"SELECT json_group_array(job_id) FROM (SELECT job_id FROM (SELECT experiment, bench,"
	" max((SELECT max(attempt_id) FROM results WHERE series_id = s.id)) AS newest"
	" FROM series s WHERE NOT aside GROUP BY experiment, bench, machine, source)"
	" JOIN attempts a ON a.id = newest ORDER BY experiment, bench, newest DESC)";

static const char select_health[] =
	"SELECT json_group_array(json_object('bench', bench, 'machine', machine, 'source', source,"
	" 'attempts', attempts, 'faults', faults, 'last_done', last_done,"
	" 'last_fault', json((SELECT json_object('job', job_id, 'started', started,"
	"  'message', error_message) FROM attempts WHERE id = last_fault_id))))"
	" FROM (SELECT bench, machine, source, count(*) AS attempts,"
	"  count(*) FILTER (WHERE outcome = 'fault') AS faults,"
	"  max(started) FILTER (WHERE outcome = 'done') AS last_done,"
	"  max(a.id) FILTER (WHERE outcome = 'fault') AS last_fault_id"
	" FROM attempts a CROSS JOIN jobs j ON j.id = job_id"
	" WHERE started >= " SQL_IN_SECONDS("(-86400 * ?1)")
	" AND (outcome = 'done' OR outcome = 'fault' AND a.error_class != 'input')"
	" GROUP BY bench, machine, source)";

static const char select_trend[] =
	"SELECT r.attempt_id, r.cycles_mean, r.elapsed_mean, r.passed FROM results newest"
	" CROSS JOIN results r ON r.series_id = newest.series_id AND r.attempt_id <= newest.attempt_id"
	" WHERE newest.id = ?1 ORDER BY r.attempt_id DESC LIMIT ?2";
/* clang-format on */

json_t *query_overview(struct store *store, int64_t days)
{
	json_t *overview = json_object();

	json_object_set_new(overview, "jobs", sql_get_json(store, select_newest_jobs, NULL));
	json_object_set_new(overview, "health",
			    sql_get_json(store, select_health, SQL_VALUES(sql_integer(days))));
	return overview;
}

static double column_figure(sqlite3_stmt *row, int column)
{
	return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN
							       : sqlite3_column_double(row, column);
}

struct known_attempt {
	int64_t id;
	struct trend_point point;
};

GHashTable *trend_attempts_new(void)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static struct trend_point point_of_attempt(struct store *store, GHashTable *attempts, int64_t id)
{
	struct known_attempt *known = g_hash_table_lookup(attempts, &id);

	if (known)
		return known->point;

	sqlite3_stmt *row =
		sql_run(store, "SELECT job_id, unixepoch(started) FROM attempts WHERE id = ?1",
			SQL_VALUES(sql_integer(id)));

	known = g_new(struct known_attempt, 1);
	*known = (struct known_attempt){ id,
					 { .job = sqlite3_column_double(row, 0),
					   .time_s = sqlite3_column_double(row, 1) } };
	g_hash_table_add(attempts, known);
	return known->point;
}

GArray *query_trend(struct store *store, int64_t result, int64_t limit, GHashTable *attempts)
{
	unsigned first = (unsigned)limit;
	GArray *points =
		g_array_set_size(g_array_new(false, false, sizeof(struct trend_point)), first);
	sqlite3_stmt *row =
		sql_run(store, select_trend, SQL_VALUES(sql_integer(result), sql_integer(limit)));

	/* The rows come newest first. */
	for (; row; row = sql_next(store, row)) {
		struct trend_point *point = &g_array_index(points, struct trend_point, --first);

		*point = point_of_attempt(store, attempts, sqlite3_column_int64(row, 0));
		point->cycles = column_figure(row, 1);
		point->elapsed = column_figure(row, 2);
		point->has_passed = sqlite3_column_double(row, 3);
	}
	return g_array_remove_range(points, 0, first);
}
