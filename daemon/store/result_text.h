/* SPDX-License-Identifier: MIT */
#pragma once

/* A stored result as JSON text. json_object() would take most of the time of a long history. */

#include "daemon/store/results.h"
#include "daemon/store/sql.h"

/* The row's first columns. The documents are null unless it is a sweep. */
enum {
	RESULT_ROW_ID,
	RESULT_ROW_OUTCOMES,
	RESULT_ROW_TIMINGS,
};

/* NULL if there is no such result. */
sqlite3_stmt *result_row(struct store *store, int64_t result, unsigned parts);
/* The first of the rows for a JSON list of ids, which come in its order. */
sqlite3_stmt *result_rows(struct store *store, const char *list, unsigned parts);
/* Appends one object, with no line's end in it. "sweep" is its last member. */
void result_row_append(sqlite3_stmt *row, unsigned parts, GString *text);
