/* SPDX-License-Identifier: MIT */
#include "daemon/store/nights.h"

#include "daemon/store/sql.h"

/* An unfinished night of the same runner is dead, or this one would not have the runner's lock. */
static void refuse_overlap(struct store *store, const struct night_start *night)
{
	sqlite3_stmt *rival = sql_run(
		store,
		"SELECT runner, deadline FROM nights WHERE id = (SELECT max(id) FROM nights)"
		" AND finished IS NULL AND runner != ?1 AND deadline > " SQL_NOW,
		SQL_VALUES(sql_text(night->runner)));

	if (rival)
		error_set(&store->failure, ERROR_SYSTEM,
			  "a night is already running, from %s; try again when it has ended, or "
			  "after %s",
			  sqlite3_column_text(rival, 0), sqlite3_column_text(rival, 1));
}

json_t *store_begin_night(struct store *store, const struct night_start *night, struct error *err)
{
	sql_begin(store);
	refuse_overlap(store, night);
	sql_run(store,
		"INSERT INTO nights (key, runner, deadline, overdue)"
		" VALUES (?1, ?2, " SQL_IN_SECONDS("?3") ", " SQL_IN_SECONDS(
			"?4") ")"
			      " ON CONFLICT DO NOTHING",
		SQL_VALUES(sql_text(night->key), sql_text(night->runner),
			   sql_integer(night->deadline_seconds),
			   sql_integer(night->overdue_seconds)));

	json_auto_t *alerted = sql_get_json(
		store,
		"SELECT json_group_object(experiment, json(benches)) FROM (SELECT experiment,"
		" json_group_object(bench, change_id) AS benches FROM alerted GROUP BY experiment)",
		NULL);

	return sql_commit(store, err) ? json_incref(alerted) : NULL;
}

bool store_end_night(struct store *store, const struct night_end *night, struct error *err)
{
	sql_begin(store);
	sql_run(store,
		"UPDATE nights SET finished = " SQL_NOW ", jobs = ?2, changes = ?3, failures = ?4"
		" WHERE key = ?1 AND finished IS NULL",
		SQL_VALUES(sql_text(night->key), sql_integer(night->job_count),
			   sql_integer(night->change_count), sql_text(night->failures)));
	sql_run(store,
		"REPLACE INTO alerted (experiment, bench, change_id)"
		" SELECT experiment.key, bench.key, bench.value"
		" FROM json_each(?1) experiment, json_each(experiment.value) bench",
		SQL_VALUES(sql_text(night->alerted)));
	return sql_commit(store, err);
}

json_t *query_last_night(struct store *store)
{
	return sql_get_json(
		store,
		"SELECT json_object('started', started, 'finished', finished, 'outcome', CASE"
		"  WHEN finished IS NULL THEN iif(deadline > " SQL_NOW ", 'running', 'interrupted')"
		"  WHEN json_array_length(failures) THEN 'failed' WHEN changes THEN 'changed'"
		"  ELSE 'ok' END, 'jobs', jobs, 'changes', changes, 'failures', json(failures),"
		" 'overdue', json(iif(overdue < " SQL_NOW ", 'true', 'false')))"
		" FROM nights ORDER BY id DESC LIMIT 1",
		NULL);
}
