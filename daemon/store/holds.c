/* SPDX-License-Identifier: MIT */
#include "daemon/store/holds.h"

json_t *query_hold(struct store *store, const char *bench)
{
	return sql_get_json(store, "SELECT " SQL_HOLD_OF("?1") " AS hold WHERE hold IS NOT NULL",
			    SQL_VALUES(sql_text(bench)));
}

time_t query_hold_expiry(struct store *store, const char *bench)
{
	return sql_get_integer(
		store,
		"SELECT unixepoch(expires) + 1 FROM holds WHERE bench = ?1 AND expires > " SQL_NOW,
		SQL_VALUES(sql_text(bench)));
}

json_t *store_hold(struct store *store, const struct hold *hold, struct error *err)
{
	sql_begin(store);

	sqlite3_stmt *rival =
		sql_run(store,
			"SELECT owner, reason FROM holds"
			" WHERE bench = ?1 AND owner_uid != ?2 AND expires > " SQL_NOW,
			SQL_VALUES(sql_text(hold->bench), sql_integer(hold->owner_uid)));

	if (rival)
		error_set(&store->failure, ERROR_INPUT,
			  "%s is already held by %s (%s); ask them, or end that with `busrig "
			  "release`",
			  hold->bench, sqlite3_column_text(rival, 0),
			  sqlite3_column_text(rival, 1));
	sql_run(store,
		"REPLACE INTO holds (bench, owner_uid, owner, reason, expires)"
		" VALUES (?1, ?2, ?3, ?4, " SQL_IN_SECONDS("?5") ")",
		SQL_VALUES(sql_text(hold->bench), sql_integer(hold->owner_uid),
			   sql_text(hold->owner), sql_text(hold->reason),
			   sql_integer(hold->seconds)));

	json_auto_t *stored = query_hold(store, hold->bench);

	return sql_commit(store, err) ? json_incref(stored ? stored : json_null()) : NULL;
}

bool store_release(struct store *store, const char *bench, json_t **ended, struct error *err)
{
	sql_begin(store);
	*ended = query_hold(store, bench);
	sql_run(store, "DELETE FROM holds WHERE bench = ?1", SQL_VALUES(sql_text(bench)));
	sql_run(store, "DELETE FROM outages WHERE bench = ?1", SQL_VALUES(sql_text(bench)));
	return sql_commit(store, err);
}
