/* SPDX-License-Identifier: MIT */
/* jobs, show, history and changes. Each fixes its rows' ids at one moment, then streams them. */

#include "daemon/server/request.h"
#include "daemon/store/changes.h"
#include "daemon/store/declared_checks.h"
#include "daemon/store/query.h"
#include "daemon/store/results.h"

static bool prepare_jobs(struct request *request, struct store *store,
			 G_GNUC_UNUSED struct error *err)
{
	request->ids = query_job_ids(store, request->arena,
				     ((const struct jobs_request *)request->members)->limit);
	return true;
}

static struct message *next_jobs(struct request *request, struct store *store, struct arena *arena)
{
	struct integer_list ids = request_next_ids(request);
	struct reply reply = { 0 };
	struct error ignored; /* A job may have been deleted meanwhile. */

	FOR_EACH (id, ids)
		query_jobs(store, arena, (struct integer_list){ id, 1 }, &reply.jobs, &ignored);
	return request_rows(request, ids.count, &reply);
}

struct results_state {
	unsigned without;
	struct text_list declared_cases;
};

static struct message *next_results(struct request *request, struct store *store,
				    struct arena *arena)
{
	struct reply reply = { 0 };
	const struct results_state *state = request->state;
	size_t done_count = results_read(store, arena, request_next_ids(request), state->without,
					 &reply.results);

	FOR_EACH (result, reply.results)
		declared_checks_apply(arena, state->declared_cases, result);
	return request_rows(request, done_count, &reply);
}

static bool prepare_show(struct request *request, struct store *store, struct error *err)
{
	const struct show_request *show = request->members;
	struct results_state *state = request->state;
	struct job *job = query_job(store, request->arena, show->job, err);

	request->reply.jobs = (struct job_list){ job, 1 };
	request->reply.attempts = query_attempts(store, request->arena, show->job);
	request->reply.roms = query_rom_hashes(store, request->arena, show->job);
	if (!show->results || show->results->is_set) {
		request->reply.report = results_get_report(store, request->arena, show->job);
		request->ids = query_result_ids(store, request->arena, show->job);
		state->declared_cases = declared_checks_find(store, request->arena, show->job);
	}
	state->without = RESULT_ORIGIN | (show->inputs ? 0 : RESULT_DOCUMENT) |
			 (show->listing ? 0 : RESULT_LISTING) |
			 (show->profiles ? 0 : RESULT_PROFILE);
	return job != NULL;
}

static bool prepare_history(struct request *request, struct store *store, struct error *err)
{
	const struct history_request *history = request->members;
	g_autoptr(arena_t) arena = arena_new();

	FOR_EACH (commit, history->commits)
		if (!**commit)
			return error_set(err, ERROR_INPUT,
					 "malformed request: 'commits' must hold hashes");
	request_keep_ids(request, history_list(store, arena, history));
	((struct results_state *)request->state)->without = RESULT_LISTING | RESULT_PROFILE |
							    (history->inputs ? 0 : RESULT_SWEEP) |
							    (history->brief ? RESULT_DETAIL : 0);
	return true;
}

static bool prepare_changes(struct request *request, struct store *store,
			    G_GNUC_UNUSED struct error *err)
{
	g_autoptr(arena_t) arena = arena_new();

	request_keep_ids(request, changes_list(store, arena, request->members));
	return true;
}

struct message *request_next_changes(struct request *request, struct store *store,
				     struct arena *arena)
{
	struct integer_list ids = request_next_ids(request);
	struct reply reply = { 0 };

	changes_read(store, arena, ids, &reply.changes);
	return request_rows(request, ids.count, &reply);
}

const struct request_kind kind_jobs = {
	.name = "jobs",
	.members = jobs_request_type,
	.prepare = prepare_jobs,
	.source = next_jobs,
};

const struct request_kind kind_show = {
	.name = "show",
	.members = show_request_type,
	.state_size = sizeof(struct results_state),
	.prepare = prepare_show,
	.source = next_results,
};

const struct request_kind kind_history = {
	.name = "history",
	.members = history_request_type,
	.state_size = sizeof(struct results_state),
	.prepare = prepare_history,
	.source = next_results,
};

const struct request_kind kind_changes = {
	.name = "changes",
	.members = changes_request_type,
	.prepare = prepare_changes,
	.source = request_next_changes,
};
