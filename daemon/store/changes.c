/* SPDX-License-Identifier: MIT */
#include "daemon/store/changes.h"

#include "daemon/store/sql.h"

/* Each bound becomes a lowest id through its own index, so that older changes are never read. */
#define LOWEST_ID(bound, index, condition)                                         \
	"iif(" bound " IS NULL, 0, (SELECT min(id) FROM changes INDEXED BY " index \
	" WHERE " condition "))"

/* clang-format off */
#define CONDITIONS \
	" WHERE " SERIES_CONDITIONS " AND c.id > max(?8," \
	LOWEST_ID("?6", "changes_by_time", "found >= ?6") " - 1," \
	LOWEST_ID("nullif(?9, 0)", "changes_by_job", "found_job_id > ?9") " - 1)" \
	" AND found >= ifnull(?6, '') AND (?7 IS NULL OR found < ?7) AND found_job_id > ?9" \
	" ORDER BY c.id DESC LIMIT ?10) ORDER BY id"

static const char list_all[] =
	"SELECT id FROM (SELECT c.id FROM changes c CROSS JOIN series s ON s.id = series_id"
	CONDITIONS;
static const char list_of_experiment[] =
	"SELECT id FROM (SELECT c.id FROM series s CROSS JOIN changes c INDEXED BY changes_by_series"
	" ON s.id = series_id AND " EXPERIMENT_CONDITION CONDITIONS;

static const char select_change[] =
	"SELECT json_object('id', change, 'experiment', experiment, 'variant', variant,"
	" 'case', case_name, 'bench', bench, 'machine', machine, 'source', source, 'job', job,"
	" 'measure', measure, 'before', \"before\", 'after', \"after\", 'input', json(input),"
	" 'inputs_changed', inputs_changed, 'also', json(also),"
	" 'exact', json(iif(exact, 'true', 'false')), 'worse', json(iif(worse, 'true', 'false')),"
	" 'cause', cause, 'code_changed', json(iif(code_changed, 'true', 'false')),"
	" 'rom_changed', json(iif(rom_changed, 'true', 'false')),"
	" 'rig_changes', json(rig_changes), 'started', started, 'commit', git_commit,"
	" 'has_local_changes', json(iif(has_local_changes, 'true', 'false')),"
	" 'previous_job', previous_job, 'previous_commit', previous_commit,"
	" 'found_job', found_job, 'found', found) FROM change_list WHERE change = ?1";
/* clang-format on */

GArray *changes_list(struct store *store, const struct change_filter *filter)
{
	return sql_get_ids(store, filter->series.experiment ? list_of_experiment : list_all,
			   SQL_VALUES(SERIES_VALUES(filter->series), sql_text(filter->since),
				      sql_text(filter->until), sql_integer(filter->after_id),
				      sql_integer(filter->after_job),
				      sql_integer(filter->limit ? filter->limit : -1)));
}

const char *changes_get(struct store *store, int64_t change)
{
	return sql_get_text(store, select_change, SQL_VALUES(sql_integer(change)));
}
