/* SPDX-License-Identifier: MIT */
#include "daemon/store/sql.h"

static const char *advice_for(int status)
{
	switch (status) {
	case SQLITE_FULL:
	case SQLITE_IOERR:
		return "; check that its disk has free space";
	case SQLITE_BUSY:
		return "; end the other program's transaction";
	case SQLITE_CORRUPT:
	case SQLITE_NOTADB:
		return "; restore it from a backup, or move it away to start afresh";
	case SQLITE_CANTOPEN:
	case SQLITE_READONLY:
		return "; check its permissions and its folder's";
	default:
		return "";
	}
}

static bool check(struct store *store, int status)
{
	if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
		return true;

	bool is_refused = status == SQLITE_CONSTRAINT || status == SQLITE_TOOBIG;

	return error_set(&store->failure, is_refused ? ERROR_INPUT : ERROR_SYSTEM, "%s: %s%s",
			 store->path, sqlite3_errmsg(store->database), advice_for(status));
}

void sql_fail_damaged(struct store *store, const char *what)
{
	if (!store->failure.class)
		error_set(&store->failure, ERROR_SYSTEM, "%s: %s is damaged%s", store->path, what,
			  advice_for(SQLITE_CORRUPT));
}

struct sql_value sql_text(const char *text)
{
	return sql_chars(text, text ? strlen(text) : 0);
}

static int bind(sqlite3_stmt *statement, int index, const struct sql_value *value)
{
	switch (value->type) {
	case SQL_INTEGER:
		return sqlite3_bind_int64(statement, index, value->integer);
	case SQL_REAL:
		return sqlite3_bind_double(statement, index, value->real);
	case SQL_TEXT:
		return sqlite3_bind_text64(statement, index, value->bytes, value->size,
					   SQLITE_STATIC, SQLITE_UTF8);
	default:
		return sqlite3_bind_blob64(statement, index, value->bytes, value->size,
					   SQLITE_STATIC);
	}
}

sqlite3_stmt *sql_run(struct store *store, const char *text, const struct sql_value *values)
{
	sqlite3_stmt *statement = g_hash_table_lookup(store->statements, text);

	if (store->failure.class)
		return NULL;
	if (!statement) {
		if (!check(store, sqlite3_prepare_v2(store->database, text, -1, &statement, NULL)))
			return NULL;
		g_hash_table_insert(store->statements, (void *)text, statement);
	}
	sqlite3_reset(statement);
	for (int i = 0; values && values[i].type != SQL_END; i++)
		if (!check(store, bind(statement, i + 1, &values[i])))
			return NULL;
	return sql_next(store, statement);
}

sqlite3_stmt *sql_next(struct store *store, sqlite3_stmt *row)
{
	if (store->failure.class)
		return NULL;

	int status = sqlite3_step(row);

	return check(store, status) && status == SQLITE_ROW ? row : NULL;
}

int64_t sql_get_integer(struct store *store, const char *text, const struct sql_value *values)
{
	sqlite3_stmt *row = sql_run(store, text, values);

	if (!row)
		return 0;

	int64_t value = sqlite3_column_int64(row, 0);

	/* While a statement that writes is unfinished, SQLite journals every later one. */
	check(store, sqlite3_reset(row));
	return value;
}

int64_t sql_insert(struct store *store, const char *text, const struct sql_value *values)
{
	sql_run(store, text, values);
	return store->failure.class || sqlite3_changes(store->database) == 0
		       ? 0
		       : sqlite3_last_insert_rowid(store->database);
}

const char *sql_get_text(struct store *store, const char *text, const struct sql_value *values)
{
	sqlite3_stmt *row = sql_run(store, text, values);

	return row ? (const char *)sqlite3_column_text(row, 0) : NULL;
}

struct integer_list sql_get_ids(struct store *store, struct arena *arena, const char *text,
				const struct sql_value *values)
{
	struct integer_list ids = { 0 };

	for (sqlite3_stmt *row = sql_run(store, text, values); row; row = sql_next(store, row))
		LIST_ADD(arena, ids, sqlite3_column_int64(row, 0));
	return ids;
}

GBytes *sql_column_bytes(sqlite3_stmt *row, int column)
{
	const void *bytes = sqlite3_column_blob(row, column);

	return g_bytes_new(bytes, (size_t)sqlite3_column_bytes(row, column));
}

void sql_script(struct store *store, const char *text)
{
	if (!store->failure.class)
		check(store, sqlite3_exec(store->database, text, NULL, NULL, NULL));
}

void sql_begin(struct store *store)
{
	store_has_its_files(store, &store->failure);
	sql_script(store, "PRAGMA synchronous = FULL; BEGIN IMMEDIATE");
}

void sql_begin_unsynced(struct store *store)
{
	store_has_its_files(store, &store->failure);
	sql_script(store, "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE");
}

bool sql_commit(struct store *store, struct error *err)
{
	sqlite3 *database = store->database;

	for (sqlite3_stmt *each = NULL; (each = sqlite3_next_stmt(database, each));)
		sqlite3_reset(each);
	if (!sqlite3_get_autocommit(database))
		sql_script(store, "COMMIT");
	if (!store->failure.class)
		return true;
	sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
	*err = store->failure;
	store->failure.class = ERROR_NONE;
	return false;
}
