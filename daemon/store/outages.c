/* SPDX-License-Identifier: MIT */
#include "daemon/store/outages.h"

/* The wait doubles from the first to the longest. */
#define FIRST_WAIT_S 10
#define LONGEST_WAIT_S 600

void outage_begin(struct store *store, int64_t job, const struct error *fault)
{
	sql_run(store,
		"REPLACE INTO outages (bench, job_id, reason) SELECT bench, id, ?2 FROM jobs WHERE "
		"id = ?1",
		SQL_VALUES(sql_integer(job), sql_text(fault->message)));
}

struct outage outage_find(struct store *store, const char *bench)
{
	sqlite3_stmt *row =
		sql_run(store, "SELECT job_id, next_check FROM outages WHERE bench = ?1",
			SQL_VALUES(sql_text(bench)));

	return row ? (struct outage){ sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1) }
		   : (struct outage){ 0 };
}

bool store_check(struct store *store, const char *bench, const struct error *fault,
		 struct error *err)
{
	sql_begin(store);
	if (fault->class == ERROR_NONE)
		sql_run(store, "DELETE FROM outages WHERE bench = ?1", SQL_VALUES(sql_text(bench)));
	else
		sql_run(store,
			"UPDATE outages SET reason = ?2, failed_checks = failed_checks + 1,"
			" next_check = unixepoch() + min(?3 << min(failed_checks, 16), ?4) WHERE "
			"bench = ?1",
			SQL_VALUES(sql_text(bench), sql_text(fault->message),
				   sql_integer(FIRST_WAIT_S), sql_integer(LONGEST_WAIT_S)));
	return sql_commit(store, err);
}
