/* SPDX-License-Identifier: MIT */
#include "daemon/store/jobs.h"

#include <inttypes.h>

#include "daemon/bench/virtual/console.h"
#include "daemon/store/content.h"
#include "daemon/store/holds.h"
#include "daemon/store/identities.h"
#include "daemon/store/query.h"
#include "daemon/store/results.h"
#include "lib/protocol/limits.h"
#include "lib/record/json.h"

/* The commit goes in the job's row, so that an untouched experiment keeps one stored plan. */
static int64_t add_plan(struct store *store, const struct plan *plan)
{
	g_autofree char *text = plan_to_json(plan, PLAN_ORIGIN);

	return content_add_document(store, text, strlen(text));
}

static void add_job(struct store *store, int64_t submission, int priority,
		    const struct new_job *job)
{
	const struct plan *plan = job->plan;
	const char *tools = record_to_json(plan->arena, plan_tools_type(), plan->tools);
	int64_t id = sql_insert(
		store,
		"INSERT INTO jobs (submission_id, experiment, machine, bench, source, priority,"
		" plan_id, git_commit, has_local_changes, calls_per_frame, tools, kind, aside,"
		" identity, unnamed)"
		" VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, nullif(?10, 0), ?11, ?12, ?13, ?14, "
		"?15)",
		SQL_VALUES(sql_integer(submission), sql_text(plan->experiment),
			   sql_text(plan->machine->name), sql_text(job->bench->name),
			   sql_text(bench_source(job->bench)), sql_integer(priority),
			   sql_integer(add_plan(store, plan)), sql_text(plan->commit),
			   sql_integer(plan->has_local_changes), sql_real(plan->calls_per_frame),
			   sql_text(tools), sql_text(plan->kind), sql_integer(plan->is_aside),
			   sql_text(identities_settle(store, plan)),
			   sql_integer(plan->is_unnamed)));

	for (unsigned i = 0; i < plan->roms->len; i++)
		sql_run(store,
			"INSERT INTO job_roms (job_id, position, rom_id) VALUES (?1, ?2, ?3)",
			SQL_VALUES(sql_integer(id), sql_integer(i),
				   sql_integer(content_add_rom(
					   store, plan->roms->pdata[i],
					   i < plan->images.count ? plan->images.items[i].rom_hash
								  : NULL))));
}

static void check_room(struct store *store, const struct submission *submission)
{
	int64_t room = MAX_UNFINISHED_JOBS - (int64_t)submission->job_count;

	/* Everybody's are quicker to count than one user's. */
	if (sql_get_integer(store, "SELECT count(*) FROM jobs WHERE finished IS NULL", NULL) <=
	    room)
		return;

	int64_t unfinished = sql_get_integer(
		store,
		"SELECT count(*) FROM jobs INDEXED BY jobs_unfinished CROSS JOIN submissions s"
		" ON s.id = submission_id WHERE finished IS NULL AND owner_uid = ?1",
		SQL_VALUES(sql_integer(submission->owner)));

	if (unfinished > room)
		error_set(&store->failure, ERROR_INPUT,
			  "each user can have %d unfinished jobs; wait for some, or cancel them",
			  MAX_UNFINISHED_JOBS);
}

bool store_submit(struct store *store, struct arena *arena, const struct submission *submission,
		  struct job_list *jobs, struct error *err)
{
	const struct sql_value *key =
		SQL_VALUES(sql_integer(submission->owner), sql_text(submission->key));

	sql_begin(store);

	int64_t id = sql_get_integer(
		store, "SELECT id FROM submissions WHERE owner_uid = ?1 AND key = ?2", key);

	if (!id) {
		check_room(store, submission);
		id = sql_insert(store, "INSERT INTO submissions (owner_uid, key) VALUES (?1, ?2)",
				key);
		for (size_t i = 0; i < submission->job_count; i++)
			add_job(store, id, submission->priority, &submission->jobs[i]);
	}

	struct integer_list ids = sql_get_ids(
		store, arena, "SELECT id FROM jobs WHERE submission_id = ?1 ORDER BY id",
		SQL_VALUES(sql_integer(id)));

	bool is_read = query_jobs(store, arena, ids, jobs, err);

	return sql_commit(store, err) && is_read;
}

int64_t store_free_attempt_id(struct store *store, int64_t id)
{
	while (sql_run(store, "SELECT 1 FROM attempts WHERE id = ?1", SQL_VALUES(sql_integer(id))))
		id++;
	return id;
}

/*
 * The time, unless the clock has been set back: a series must stay in the order that it ran in.
 * Imported attempts have series of their own, and another host's clock.
 */
static int64_t next_attempt_id(struct store *store)
{
	int64_t last =
		sql_get_integer(store,
				"SELECT a.id FROM attempts a CROSS JOIN jobs j ON j.id = job_id"
				" WHERE origin_id IS NULL ORDER BY a.id DESC LIMIT 1",
				NULL);

	return store_free_attempt_id(store, MAX(g_get_real_time(), last + 1));
}

static void add_attempt(struct store *store, const struct bench_config *bench,
			struct attempt *attempt)
{
	const struct sql_value *job = SQL_VALUES(sql_integer(attempt->job));

	sql_run(store, "UPDATE jobs SET state = 'running' WHERE id = ?1", job);
	attempt->number = (unsigned)sql_get_integer(
		store,
		"SELECT count(*) + 1 FROM attempts WHERE job_id = ?1 AND outcome != 'interrupted'",
		job);
	attempt->id = sql_insert(
		store,
		"INSERT INTO attempts (job_id, number, host, unit, region, loader, analyzer,"
		" model_version, daemon_version, id)"
		" VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, nullif(?8, 0), ?9, ?10)",
		SQL_VALUES(sql_integer(attempt->job), sql_integer(attempt->number),
			   sql_text(g_get_host_name()), sql_text(bench->unit),
			   sql_text(bench->region->name), sql_text(bench->loader.driver),
			   sql_text(bench->analyzer.driver),
			   sql_integer(bench->is_simulated && !bench->is_emulated
					       ? console_model_version(bench->machine)
					       : 0),
			   sql_text(PACKAGE_VERSION), sql_integer(next_attempt_id(store))));
}

/* A bench that kept its name but changed its machine or source is another bench. */
#define QUEUED_FOR_BENCH                                                                         \
	" FROM jobs WHERE finished IS NULL AND state = 'queued' AND (bench, machine, source) = " \
	"(?1, ?2, ?3)"
#define BENCH_VALUES(bench) \
	sql_text((bench)->name), sql_text((bench)->machine->name), sql_text(bench_source(bench))

/* Gives the job to run in place of the most urgent, which may be that job itself. */
static int64_t spare_nightly_job(struct store *store, const struct bench_config *bench,
				 int64_t most_urgent)
{
	sqlite3_stmt *first = sql_run(
		store,
		"SELECT id, times_passed" QUEUED_FOR_BENCH " AND priority = ?4 ORDER BY id LIMIT 1",
		SQL_VALUES(BENCH_VALUES(bench), sql_integer(PRIORITY_NIGHTLY)));

	if (!first)
		return most_urgent;

	int64_t nightly = sqlite3_column_int64(first, 0);

	if (nightly == most_urgent || sqlite3_column_int64(first, 1) >= NIGHTLY_MAX_TIMES_PASSED)
		return nightly;
	sql_run(store, "UPDATE jobs SET times_passed = times_passed + 1 WHERE id = ?1",
		SQL_VALUES(sql_integer(nightly)));
	return most_urgent;
}

/* Only a diagnosis may run there. Checks after the first wait until a job does. */
static void claim_while_down(struct store *store, const struct bench_config *bench,
			     struct outage outage, bool wants_check, bool has_jobs,
			     struct attempt *attempt)
{
	attempt->job = sql_get_integer(
		store, "SELECT id" QUEUED_FOR_BENCH " AND kind = ?4 ORDER BY id LIMIT 1",
		SQL_VALUES(BENCH_VALUES(bench), sql_text(plan_form_for_benches()->name)));
	if (attempt->job)
		add_attempt(store, bench, attempt);
	else if (wants_check || !outage.next_check ||
		 (has_jobs && outage.next_check <= g_get_real_time() / G_USEC_PER_SEC))
		*attempt = (struct attempt){ .job = outage.job, .is_check = true };
	else if (has_jobs)
		attempt->held_until = outage.next_check;
}

bool store_claim(struct store *store, const struct bench_config *bench, bool wants_check,
		 struct attempt *attempt, struct error *err)
{
	/* No sync: losing this to a power cut leaves the job queued, as a restart would anyway. */
	sql_begin_unsynced(store);

	int64_t job = sql_get_integer(
		store, "SELECT id" QUEUED_FOR_BENCH " ORDER BY priority DESC, id LIMIT 1",
		SQL_VALUES(BENCH_VALUES(bench)));

	struct outage outage = outage_find(store, bench->name);
	time_t held_until = job || outage.job ? query_hold_expiry(store, bench->name) : 0;

	*attempt = (struct attempt){ .held_until = job ? held_until : 0 };
	if (outage.job && !held_until) {
		claim_while_down(store, bench, outage, wants_check, job, attempt);
	} else if (job && !held_until) {
		attempt->job = spare_nightly_job(store, bench, job);
		add_attempt(store, bench, attempt);
	}
	return sql_commit(store, err);
}

struct plan *store_load(struct store *store, int64_t job, struct error *err)
{
	query_begin(store);

	g_autofree char *text = g_strdup(sql_get_text(
		store, "SELECT json FROM jobs j JOIN documents d ON d.id = plan_id WHERE j.id = ?1",
		SQL_VALUES(sql_integer(job))));
	g_autoptr(GPtrArray) roms = content_get_roms(store, job);

	if (!text)
		sql_fail_damaged(store, "a job's plan");
	return query_end(store, err) ? plan_parse(text, roms, err) : NULL;
}

/* Tells whether the job had a running attempt. `fault` may be NULL. */
static bool end_attempt(struct store *store, int64_t job, const char *outcome,
			const struct error *fault)
{
	return sql_get_integer(store,
			       "UPDATE attempts SET outcome = ?2, finished = " SQL_NOW ","
			       " error_class = ?3, error_message = ?4"
			       " WHERE job_id = ?1 AND outcome = 'running' RETURNING id",
			       SQL_VALUES(sql_integer(job), sql_text(outcome),
					  sql_text(fault ? error_class_name(fault->class) : NULL),
					  sql_text(fault ? fault->message : NULL)));
}

static void end_job(struct store *store, int64_t job, const char *state, const struct error *fault)
{
	sql_run(store,
		"UPDATE jobs SET state = ?2, finished = " SQL_NOW ","
		" error_class = ?3, error_message = ?4 WHERE id = ?1 AND finished IS NULL",
		SQL_VALUES(sql_integer(job), sql_text(state),
			   sql_text(fault ? error_class_name(fault->class) : NULL),
			   sql_text(fault ? fault->message : NULL)));
}

static void requeue_job(struct store *store, int64_t job)
{
	sql_run(store, "UPDATE jobs SET state = 'queued' WHERE id = ?1 AND state = 'running'",
		SQL_VALUES(sql_integer(job)));
}

static void add_output(struct store *store, const struct attempt *attempt, GBytes *frame)
{
	g_autoptr(arena_t) arena = arena_new();
	struct message *message = message_decode(frame, &store->failure);
	struct job_output output;

	if (message &&
	    message_read_record(message, arena, job_output_type(), &output, &store->failure))
		results_add(store, attempt->job, attempt->id, &output);
	message_free(message);
}

bool store_complete(struct store *store, const struct attempt *attempt, const GPtrArray *results,
		    struct error *err)
{
	sql_begin(store);
	if (end_attempt(store, attempt->job, "done", NULL)) {
		for (unsigned i = 0; i < results->len; i++)
			add_output(store, attempt, results->pdata[i]);
		end_job(store, attempt->job, "done", NULL);
	}
	return sql_commit(store, err);
}

bool store_fail(struct store *store, const struct attempt *attempt, const struct error *fault,
		enum sequel sequel, struct error *err)
{
	sql_begin(store);
	if (end_attempt(store, attempt->job, "fault", fault) && sequel == SEQUEL_OUTAGE)
		outage_begin(store, attempt->job, fault);
	if (sequel == SEQUEL_RETRY)
		requeue_job(store, attempt->job);
	else
		end_job(store, attempt->job, "fault", fault);
	return sql_commit(store, err);
}

void store_check_owner(struct store *store, int64_t job, const uid_t *owner, const char *verb)
{
	if (owner && sql_run(store, "SELECT 1 FROM job_list WHERE job = ?1 AND owner_uid != ?2",
			     SQL_VALUES(sql_integer(job), sql_integer(*owner))))
		error_set(&store->failure, ERROR_INPUT,
			  "job %" PRId64
			  " is somebody else's; only they or an administrator can %s it",
			  job, verb);
}

bool store_cancel(struct store *store, int64_t job, const uid_t *owner, struct error *err)
{
	sql_begin(store);
	store_check_owner(store, job, owner, "cancel");
	end_attempt(store, job, "cancelled", NULL);
	end_job(store, job, "cancelled", NULL);
	return sql_commit(store, err);
}

bool store_recover(struct store *store, struct error *err)
{
	g_autoptr(arena_t) arena = arena_new();

	sql_begin(store);

	struct integer_list jobs =
		sql_get_ids(store, arena, "SELECT id FROM jobs WHERE finished IS NULL", NULL);

	FOR_EACH (job, jobs)
		if (end_attempt(store, *job, "interrupted", NULL))
			requeue_job(store, *job);
	return sql_commit(store, err);
}
