/* SPDX-License-Identifier: MIT */
/*
 * A night runs for as long as its `begin_night` request stays open, so one that is killed holds
 * nothing up. It keeps out only other nights of its own configuration.
 */

#include "daemon/server/nights.h"

#include "daemon/queue/queue.h"
#include "daemon/store/jobs.h"
#include "daemon/store/nights.h"

struct open_night {
	int64_t id;
	gint64 deadline_us; /* Past it, a night that hangs no longer keeps the next out. */
	struct integer_list jobs;
};

static bool is_same_night(const struct request *open, const struct request *request,
			  const char *key)
{
	const struct begin_night_request *night = open->members;

	return open->client->uid == request->client->uid && g_str_equal(night->key, key);
}

static struct request *find_open(const struct request *request, const char *key)
{
	for (GList *link = request->daemon->nights; link; link = link->next)
		if (!((struct request *)link->data)->is_working &&
		    is_same_night(link->data, request, key))
			return link->data;
	return NULL;
}

void nights_mark_running(const struct daemon *daemon, struct night_report_list nights)
{
	for (GList *link = daemon->nights; link; link = link->next) {
		const struct request *open = link->data;
		const struct open_night *state = open->state;

		FOR_EACH (night, nights)
			if (night->id == state->id && !night->finished &&
			    g_get_real_time() < state->deadline_us)
				night->outcome = "running";
	}
}

static bool refuse_overlap(const struct request *request, struct error *err)
{
	const struct begin_night_request *night = request->members;

	for (GList *link = request->daemon->nights; link; link = link->next) {
		const struct request *open = link->data;
		const struct begin_night_request *rival = open->members;
		const struct open_night *state = open->state;

		if (open->client->uid == request->client->uid &&
		    g_str_equal(rival->configuration, night->configuration) &&
		    !g_str_equal(rival->key, night->key) && g_get_real_time() < state->deadline_us)
			return error_set(err, ERROR_SYSTEM,
					 "a night is already running, from %s; try again when it "
					 "has ended",
					 rival->runner);
	}
	return true;
}

/* The id goes by way of the reply, since the loop reads the state meanwhile. */
static bool save_beginning(struct request *request, struct store *store, struct error *err)
{
	struct night_report *night =
		list_add_unknown(request->arena, night_report_type(), &request->reply.nights);

	return store_begin_night(store, request->arena, request->client->uid, request->members,
				 &night->id, &request->reply.watches, err);
}

static void on_begun(struct request *request)
{
	struct open_night *state = request->state;

	state->id = request->reply.nights.items->id;
	request_reply(request, &request->reply);
	if (!state->id)
		request_end(request);
}

static void begin(struct request *request)
{
	const struct begin_night_request *night = request->members;
	struct open_night *state = request->state;
	struct error err;

	if (!refuse_overlap(request, &err)) {
		request_fail(request, &err);
		return;
	}
	state->deadline_us = g_get_real_time() + night->deadline * G_USEC_PER_SEC;
	request->daemon->nights = g_list_prepend(request->daemon->nights, request);
	request_write(request, save_beginning, on_begun);
}

static void forget(struct request *request)
{
	request->daemon->nights = g_list_remove(request->daemon->nights, request);
}

/* Leaves only the client's own jobs in the list. */
static bool cancel_jobs(struct request *request, struct store *store, struct error *err)
{
	struct open_night *state = request->state;
	struct integer_list jobs = state->jobs;

	state->jobs.count = 0;
	FOR_EACH (job, jobs)
		if (store_cancel(store, *job, &request->client->uid, err))
			jobs.items[state->jobs.count++] = *job;
	return true;
}

static void on_cancelled(struct request *request)
{
	const struct open_night *state = request->state;

	FOR_EACH (job, state->jobs)
		queue_drop(request->daemon->queue, *job);
}

static void abandon(struct request *request)
{
	const struct begin_night_request *night = request->members;

	forget(request);
	if (!night->may_reconnect)
		request_write(request, cancel_jobs, on_cancelled);
}

static bool save_watches(struct request *request, struct store *store, struct error *err)
{
	return store_watch_jobs(store, request->client->uid, request->members, err);
}

static void on_watched(struct request *request)
{
	const struct watch_jobs_request *watch = request->members;
	struct request *open = find_open(request, watch->key);
	struct open_night *state = open ? open->state : NULL;

	FOR_EACH (job, watch->jobs)
		if (state && state->jobs.count < MAX_UNFINISHED_JOBS)
			LIST_ADD(open->arena, state->jobs, *job);
	request_answer(request);
}

static bool prepare_untold(struct request *request, struct store *store,
			   G_GNUC_UNUSED struct error *err)
{
	request->ids = query_untold(store, request->arena, request->client->uid, request->members,
				    &request->reply);
	return true;
}

static bool save_end(struct request *request, struct store *store, struct error *err)
{
	return store_end_night(store, request->client->uid, request->members, err);
}

static void on_ended(struct request *request)
{
	const struct end_night_request *night = request->members;

	for (struct request *open; (open = find_open(request, night->key));) {
		forget(open);
		request_end(open);
	}
	request_answer(request);
}

const struct request_kind kind_begin_night = {
	.name = "begin_night",
	.members = begin_night_request_type,
	.state_size = sizeof(struct open_night),
	.start = begin,
	.abandon = abandon,
	.clear = forget,
};

const struct request_kind kind_watch_jobs = {
	.name = "watch_jobs",
	.members = watch_jobs_request_type,
	.save = save_watches,
	.start = on_watched,
};

const struct request_kind kind_untold = {
	.name = "untold",
	.members = untold_request_type,
	.prepare = prepare_untold,
	.source = request_next_changes,
};

const struct request_kind kind_end_night = {
	.name = "end_night",
	.members = end_night_request_type,
	.save = save_end,
	.start = on_ended,
};
