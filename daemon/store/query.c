/* SPDX-License-Identifier: MIT */
#include "daemon/store/query.h"

#include <inttypes.h>

#include "daemon/store/holds.h"
#include "daemon/store/sql.h"

#define ERROR_MEMBER                                    \
	" 'error', json(iif(error_class IS NULL, NULL," \
	" json_object('class', error_class, 'message', error_message)))"

/* clang-format off */
static const char select_job[] =
	"SELECT json_object('id', job, 'state', state, 'kind', kind, 'experiment', experiment,"
	" 'machine', machine, 'bench', bench, 'source', source, 'priority', priority,"
	" 'attempts', attempts, 'submitted', submitted, 'started', started,"
	" 'finished', finished, 'commit', git_commit,"
	" 'has_local_changes', json(iif(has_local_changes, 'true', 'false')),"
	" 'aside', json(iif(aside, 'true', 'false')),"
	" 'calls_per_frame', calls_per_frame, 'tools', json(tools), 'unit', unit,"
	" 'region', region, 'model_version', model_version," ERROR_MEMBER ","
	" 'hold', json(iif(state = 'queued', " SQL_HOLD_OF("job_list.bench") ", NULL)))"
	" FROM job_list WHERE job = ?1";
/* clang-format on */

void query_begin(struct store *store)
{
	sql_run(store, "BEGIN", NULL);
}

bool query_end(struct store *store, struct error *err)
{
	return sql_commit(store, err);
}

json_t *query_job(struct store *store, int64_t job)
{
	return sql_get_json(store, select_job, SQL_VALUES(sql_integer(job)));
}

const char *query_job_text(struct store *store, int64_t job)
{
	return sql_get_text(store, select_job, SQL_VALUES(sql_integer(job)));
}

json_t *query_known_job(struct store *store, int64_t job, struct error *err)
{
	json_t *json = query_job(store, job);

	if (!json)
		error_set(err, ERROR_INPUT, "there is no job %" PRId64 "; `busrig jobs` lists them",
			  job);
	return json;
}

json_t *query_attempts(struct store *store, int64_t job)
{
	json_t *attempts = json_array();
	sqlite3_stmt *row = sql_run(store,
				    "SELECT json_object('number', number, 'started', started,"
				    " 'finished', finished, 'outcome', outcome," ERROR_MEMBER ")"
				    " FROM attempts WHERE job_id = ?1 ORDER BY id",
				    SQL_VALUES(sql_integer(job)));

	for (; row; row = sql_next(store, row))
		json_array_append_new(attempts, sql_column_json(store, row, 0));
	return attempts;
}

int64_t query_job_count(struct store *store, const char *state, const char *bench)
{
	return sql_get_integer(store,
			       "SELECT count(*) FROM jobs WHERE finished IS NULL AND state = ?1"
			       " AND bench = ifnull(?2, bench)",
			       SQL_VALUES(sql_text(state), sql_text(bench)));
}

GArray *query_job_ids(struct store *store, int64_t limit)
{
	return sql_get_ids(store,
			   "SELECT id FROM jobs INDEXED BY jobs_unfinished WHERE finished IS NULL"
			   " UNION SELECT id FROM (SELECT id FROM jobs ORDER BY id DESC LIMIT ?1)"
			   " ORDER BY id",
			   SQL_VALUES(sql_integer(limit ? limit : -1)));
}

GArray *query_result_ids(struct store *store, int64_t job)
{
	return sql_get_ids(store,
			   "SELECT r.id FROM attempts a JOIN results r ON attempt_id = a.id"
			   " WHERE job_id = ?1 ORDER BY r.id",
			   SQL_VALUES(sql_integer(job)));
}
