/* SPDX-License-Identifier: MIT */
#include "daemon/store/results.h"

#include "daemon/store/changes.h"
#include "daemon/store/content.h"
#include "daemon/store/result_text.h"
#include "lib/base/decimal.h"
#include "lib/protocol/reply.h"

#define KEPT_REPORTS 16
#define LINES_BYTES (60 << 10)

/* Pieces of SQL. The JSON that is being stored is ?3. */
#define MEMBER(name) "?3 ->> '$." name "'"
#define FIGURE_MEMBERS(name) MEMBER(name ".min") "," MEMBER(name ".mean") "," MEMBER(name ".max")
#define FIGURE_COLUMNS(name) name "_min," name "_mean," name "_max"

#define PLAIN(name) ",'" name "'," name
#define NESTED(name) ",'" name "', json(" name ")"

/* clang-format off */
static const char insert_result[] =
	"INSERT INTO results (series_id, attempt_id, verdict, broken, passed, confirmed, reference,"
	" weight, code_hash, bytes, ram, zero_page, exit, note, passes, histogram, details,"
	" inputs_hash,"
	FIGURE_COLUMNS("cycles") "," FIGURE_COLUMNS("elapsed") "," FIGURE_COLUMNS("accesses") ")"
	" VALUES (?1, ?2," MEMBER("verdict") "," MEMBER("broken") "," MEMBER("passed") ","
	MEMBER("confirmed") "," MEMBER("reference") "," MEMBER("weight") "," MEMBER("code_hash") ","
	MEMBER("bytes") "," MEMBER("ram") "," MEMBER("zero_page") "," MEMBER("exit") ","
	MEMBER("note") "," MEMBER("passes") "," MEMBER("histogram") ","
	MEMBER("details") "," MEMBER("inputs_hash") ","
	FIGURE_MEMBERS("cycles") "," FIGURE_MEMBERS("elapsed") "," FIGURE_MEMBERS("accesses") ")";

static const char insert_sweep[] =
	"INSERT INTO sweeps (outcomes_id, timings_id, result_id, axes, inputs, failed, best_input,"
	" worst_input, first_failed_input)"
	" VALUES (?1, ?2, ?4," MEMBER("sweep.axes") "," MEMBER("sweep.inputs") ","
	MEMBER("sweep.failed") "," MEMBER("sweep.best_input") "," MEMBER("sweep.worst_input") ","
	MEMBER("sweep.first_failed_input") ")";

static const char insert_listing[] =
	"INSERT INTO listings (result_id, lines_id, input, stalls, note)"
	" VALUES (?1, ?2," MEMBER("input") "," MEMBER("stalls") "," MEMBER("note") ")";

static const char select_listing[] =
	"SELECT json_object('lines', json(json)" NESTED("input") NESTED("stalls") PLAIN("note") ")"
	" FROM listings JOIN documents ON id = lines_id WHERE result_id = ?1";
/* clang-format on */

int64_t results_add_series(struct store *store, int64_t job, const char *variant,
			   const char *case_name)
{
	const struct sql_value *names =
		SQL_VALUES(sql_integer(job), sql_text(variant), sql_text(case_name));
	int64_t id =
		sql_get_integer(store,
				"SELECT series.id FROM jobs"
				" JOIN series USING (experiment, bench, machine, source, aside)"
				" WHERE jobs.id = ?1 AND variant = ?2 AND case_name = ?3",
				names);

	if (id)
		return id;
	return sql_insert(
		store,
		"INSERT INTO series (experiment, variant, case_name, bench, machine, source, aside)"
		" SELECT experiment, ?2, ?3, bench, machine, source, aside FROM jobs WHERE id = ?1",
		names);
}

/* A missing attachment gives an id that no document has, which the schema refuses. */
static int64_t add_attachment(struct store *store, const struct message *reply, unsigned index)
{
	size_t size;

	if (index >= reply->attachments->len)
		return 0;

	const char *text = g_bytes_get_data(reply->attachments->pdata[index], &size);

	return content_add_document(store, text, size);
}

static void add_listing(struct store *store, int64_t result, json_t *listing)
{
	g_autofree char *lines = json_dumps(json_object_get(listing, "lines"), JSON_COMPACT);

	if (!lines)
		return;
	json_object_del(listing, "lines");

	g_autofree char *rest = json_dumps(listing, JSON_COMPACT | JSON_REAL_PRECISION(15));

	sql_run(store, insert_listing,
		SQL_VALUES(sql_integer(result),
			   sql_integer(content_add_document(store, lines, strlen(lines))),
			   sql_text(rest)));
}

/* A report holds captures, and is fetched as soon as its job ends, so only a few are kept. */
static void add_report(struct store *store, int64_t job, const json_t *report)
{
	g_autofree char *text = json_dumps(report, JSON_COMPACT);

	sql_run(store, "DELETE FROM reports WHERE id <= (SELECT max(id) FROM reports) - ?1",
		SQL_VALUES(sql_integer(KEPT_REPORTS - 1)));
	sql_run(store, "INSERT INTO reports (job_id, json) VALUES (?1, ?2)",
		SQL_VALUES(sql_integer(job), sql_text(text)));
}

json_t *results_get_report(struct store *store, int64_t job)
{
	return sql_get_json(store, "SELECT json FROM reports WHERE job_id = ?1",
			    SQL_VALUES(sql_integer(job)));
}

void results_add(struct store *store, const struct attempt *attempt, GBytes *frame)
{
	struct message *reply = message_decode(frame, &store->failure);

	if (!reply)
		return;

	json_t *result = json_object_get(reply->json, "result");

	if (json_object_get(result, "report")) {
		add_report(store, attempt->job, json_object_get(result, "report"));
		message_free(reply);
		return;
	}

	json_auto_t *listing = json_incref(json_object_get(result, "listing"));

	json_object_del(result, "listing");

	g_autofree char *text = json_dumps(result, JSON_COMPACT);
	int64_t series = results_add_series(store, attempt->job,
					    json_string_value(json_object_get(result, "variant")),
					    json_string_value(json_object_get(result, "case")));
	int64_t id = sql_insert(
		store, insert_result,
		SQL_VALUES(sql_integer(series), sql_integer(attempt->id), sql_text(text)));

	if (json_is_object(json_object_get(result, "sweep")))
		sql_run(store, insert_sweep,
			SQL_VALUES(sql_integer(add_attachment(store, reply, 0)),
				   sql_integer(add_attachment(store, reply, 1)), sql_text(text),
				   sql_integer(id)));
	add_listing(store, id, listing);
	changes_detect(store, id);
	message_free(reply);
}

static void attach_document(struct store *store, struct message *reply, int64_t document)
{
	sqlite3_stmt *row = sql_run(store, "SELECT json FROM documents WHERE id = ?1",
				    SQL_VALUES(sql_integer(document)));

	if (row)
		g_ptr_array_add(reply->attachments, sql_column_bytes(row, 0));
}

struct message *results_get_reply(struct store *store, int64_t result, unsigned parts)
{
	sqlite3_stmt *row = result_row(store, result, parts);

	if (!row)
		return NULL;

	g_autoptr(GString) text = g_string_new(NULL);
	const char *listing = parts & RESULT_LISTING ? sql_get_text(store, select_listing,
								    SQL_VALUES(sql_integer(result)))
						     : NULL;

	result_row_append(row, parts, text);
	if (listing)
		g_string_append_printf(g_string_truncate(text, text->len - 1), ",\"listing\":%s}",
				       listing);

	struct message *reply = reply_from_text("result", text->str);

	if (parts & RESULT_INPUTS) {
		attach_document(store, reply, sqlite3_column_int64(row, RESULT_ROW_OUTCOMES));
		attach_document(store, reply, sqlite3_column_int64(row, RESULT_ROW_TIMINGS));
	}
	return reply;
}

struct message *results_get(struct store *store, int64_t result, unsigned parts)
{
	struct message *reply = results_get_reply(store, result, parts);

	if (!reply)
		return NULL;
	reply->json = json_loads(reply->json_text, 0, NULL);
	if (!reply->json)
		sql_fail_damaged(store, "a stored text");
	return reply;
}

unsigned results_append_lines(struct store *store, const int64_t *ids, unsigned count,
			      unsigned parts, GString *lines)
{
	g_autoptr(GString) list = g_string_new(NULL);
	unsigned done = 0;

	for (unsigned i = 0; i < count; i++)
		decimal_append_integer(g_string_append_c(list, i ? ',' : '['), ids[i]);
	g_string_append_c(list, ']');
	for (sqlite3_stmt *row = result_rows(store, list->str, parts);
	     row && lines->len < LINES_BYTES; row = sql_next(store, row)) {
		if (sqlite3_column_int64(row, RESULT_ROW_ID) != ids[done] ||
		    ((parts & RESULT_INPUTS) &&
		     sqlite3_column_type(row, RESULT_ROW_OUTCOMES) != SQLITE_NULL))
			break;
		result_row_append(row, parts, lines);
		g_string_append_c(lines, '\n');
		done++;
	}
	return done;
}
