/* SPDX-License-Identifier: MIT */
#include "daemon/store/changes.h"
#include "daemon/store/records.h"
#include "daemon/store/series.h"
#include "lib/record/json.h"

/* Each bound becomes a lowest id through its own index, so that older changes are never read. */
#define LOWEST_ID(bound, index, condition)                                         \
	"iif(" bound " IS NULL, 0, (SELECT min(id) FROM changes INDEXED BY " index \
	" WHERE " condition "))"

/* clang-format off */
#define CONDITIONS \
	" WHERE c.id > max(" \
	LOWEST_ID("?6", "changes_by_time", "found >= ?6") " - 1," \
	LOWEST_ID("nullif(?8, 0)", "changes_by_job", "found_job_id > ?8") " - 1)" \
	" AND found >= ifnull(?6, '') AND (?7 IS NULL OR found < ?7) AND found_job_id > ?8" \
	" ORDER BY c.id DESC LIMIT ?9) ORDER BY id"

static const char list_all[] =
	"SELECT id FROM (SELECT c.id FROM changes c CROSS JOIN series s ON s.id = series_id AND "
	SERIES_CONDITIONS CONDITIONS;
static const char list_of_series[] =
	"SELECT id FROM (SELECT c.id FROM json_each(?1) s CROSS JOIN changes c"
	" INDEXED BY changes_by_series ON series_id = s.value" CONDITIONS;

static const char select_change[] =
	"SELECT $COLUMNS FROM (SELECT *, json_quote([before]) AS before_json,"
	" json_quote([after]) AS after_json FROM change_list WHERE change = ?1)";

static const char select_details[] =
	"SELECT p.details, r.details, p.verdict IN ('ok', 'over-budget')"
	" FROM changes c JOIN results r ON r.id = result_id"
	" JOIN results p ON p.id = previous_id WHERE c.id = ?1 AND r.id IN (SELECT result_id FROM profiles)";
/* clang-format on */

struct integer_list changes_list(struct store *store, struct arena *arena,
				 const struct changes_request *filter)
{
	struct series_names names = SERIES_NAMES(*filter);
	struct integer_list series = { 0 };

	if (filter->of_job)
		series = sql_get_ids(store, arena, "SELECT series FROM history WHERE job = ?1",
				     SQL_VALUES(sql_integer(filter->of_job)));
	else if (names.experiment)
		series = series_select(store, arena, &names, false);
	return sql_get_ids(store, arena,
			   filter->of_job || names.experiment ? list_of_series : list_all,
			   SQL_VALUES(sql_text(list_to_json(arena, integer_type(), &series)),
				      SERIES_VALUES(names), sql_text(filter->since),
				      sql_text(filter->until), sql_integer(filter->after_job),
				      sql_integer(filter->limit ? filter->limit : -1)));
}

static void add_blame(struct store *store, struct arena *arena, struct change *change)
{
	sqlite3_stmt *row = sql_run(store, select_details, SQL_VALUES(sql_integer(change->id)));

	if (!row)
		return;

	struct scene_blame blame =
		scene_blame_between(arena, (const char *)sqlite3_column_text(row, 0),
				    (const char *)sqlite3_column_text(row, 1));

	change->routines = blame.routines;
	change->different_play = blame.plays_differently && sqlite3_column_int(row, 2);
}

void changes_read(struct store *store, struct arena *arena, struct integer_list ids,
		  struct change_list *changes)
{
	FOR_EACH (id, ids) {
		struct change *change =
			sql_get_record(store, arena, change_type(), CHANGE_WORDS | CHANGE_BLAME,
				       select_change, SQL_VALUES(sql_integer(*id)));

		if (!change)
			continue;
		add_blame(store, arena, change);
		LIST_ADD(arena, *changes, *change);
	}
}
