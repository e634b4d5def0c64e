/* SPDX-License-Identifier: MIT */
#include "daemon/store/overview.h"

#include "daemon/store/sql.h"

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
	"SELECT json_object('variant', variant, 'case', case_name, 'points', json(("
	" SELECT json_group_array(json_array(job_id, unixepoch(started), cycles_mean, elapsed_mean,"
	" passed)) FROM (SELECT job_id, started, cycles_mean, elapsed_mean, passed FROM results"
	"  CROSS JOIN attempts a ON a.id = attempt_id"
	"  WHERE series_id = s.id AND attempt_id <= newest.attempt_id"
	"  ORDER BY attempt_id DESC LIMIT ?2))))"
	" FROM results newest JOIN series s ON s.id = newest.series_id WHERE newest.id = ?1";
/* clang-format on */

json_t *query_overview(struct store *store, int64_t days)
{
	json_t *overview = json_object();

	json_object_set_new(overview, "jobs", sql_get_json(store, select_newest_jobs, NULL));
	json_object_set_new(overview, "health",
			    sql_get_json(store, select_health, SQL_VALUES(sql_integer(days))));
	return overview;
}

json_t *query_trend(struct store *store, int64_t result, int64_t limit)
{
	return sql_get_json(store, select_trend,
			    SQL_VALUES(sql_integer(result), sql_integer(limit)));
}
