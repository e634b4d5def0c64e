/* SPDX-License-Identifier: MIT */
#include <inttypes.h>

#include "daemon/queue/queue.h"
#include "daemon/server/members.h"
#include "daemon/server/request.h"
#include "daemon/store/jobs.h"
#include "daemon/store/query.h"

struct cancel {
	int64_t id;
	json_t *job;
};

static bool prepare(struct request *request, G_GNUC_UNUSED struct store *store, struct error *err)
{
	struct cancel *cancel = request->state;

	return member_integer(request->message->json, "job", REQUIRED, 0, INT64_MAX, &cancel->id,
			      err);
}

static bool save(struct request *request, struct store *store, struct error *err)
{
	struct cancel *cancel = request->state;

	if (!store_cancel(store, cancel->id,
			  request_is_from_administrator(request) ? NULL : &request->client->uid,
			  err))
		return false;
	query_begin(store);
	cancel->job = query_known_job(store, cancel->id, err);
	if (!query_end(store, err) || !cancel->job)
		return false;

	const char *state = json_string_value(json_object_get(cancel->job, "state"));

	return g_str_equal(state, "cancelled") ||
	       error_set(err, ERROR_INPUT,
			 "job %" PRId64 " has already ended (%s), so there is nothing to cancel",
			 cancel->id, state);
}

static void on_saved(struct request *request)
{
	struct cancel *cancel = request->state;

	queue_drop(request->daemon->queue, cancel->id);
	request_reply(request, "job", json_incref(cancel->job));
	request_end(request);
}

static void start(struct request *request)
{
	request_write(request, save, on_saved);
}

static void clear(struct request *request)
{
	struct cancel *cancel = request->state;

	json_decref(cancel->job);
}

const struct request_kind kind_cancel = {
	.name = "cancel",
	.members = MEMBERS("job"),
	.state_size = sizeof(struct cancel),
	.prepare = prepare,
	.start = start,
	.clear = clear,
};
