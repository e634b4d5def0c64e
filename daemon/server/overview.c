/* SPDX-License-Identifier: MIT */
/* overview and trends: what a report needs beyond `show` and `changes`. */

#include "daemon/store/overview.h"
#include "daemon/server/members.h"
#include "daemon/server/request.h"
#include "daemon/store/query.h"
#include "lib/protocol/limits.h"
#include "lib/protocol/reply.h"
#include "lib/protocol/trend.h"

struct trends {
	GArray *results;
	unsigned next;
	int64_t limit;
	GHashTable *attempts;
};

static bool prepare_overview(struct request *request, struct store *store, struct error *err)
{
	json_t **overview = request->state;
	int64_t days;

	if (!member_integer(request->message->json, "days", REQUIRED, 1, NIGHT_MAX_DAYS, &days,
			    err))
		return false;
	*overview = query_overview(store, days);
	return true;
}

static void start_overview(struct request *request)
{
	request_reply(request, "overview", json_incref(*(json_t **)request->state));
	request_end(request);
}

static void clear_overview(struct request *request)
{
	json_decref(*(json_t **)request->state);
}

static bool prepare_trends(struct request *request, struct store *store, struct error *err)
{
	struct trends *trends = request->state;
	const json_t *json = request->message->json;
	int64_t job;

	if (!member_integer(json, "job", REQUIRED, 0, INT64_MAX, &job, err) ||
	    !member_integer(json, "limit", REQUIRED, 1, TREND_MAX_POINTS, &trends->limit, err))
		return false;
	trends->results = query_result_ids(store, job);
	trends->attempts = trend_attempts_new();
	return true;
}

static struct message *next_trend(struct request *request, struct store *store)
{
	struct trends *trends = request->state;

	if (trends->next == trends->results->len)
		return NULL;
	return trend_reply_new(query_trend(store,
					   g_array_index(trends->results, int64_t, trends->next++),
					   trends->limit, trends->attempts));
}

static void start_trends(struct request *request)
{
	request_stream(request, next_trend);
}

static void clear_trends(struct request *request)
{
	struct trends *trends = request->state;

	g_clear_pointer(&trends->results, g_array_unref);
	g_clear_pointer(&trends->attempts, g_hash_table_unref);
}

const struct request_kind kind_overview = {
	.name = "overview",
	.members = MEMBERS("days"),
	.state_size = sizeof(json_t *),
	.prepare = prepare_overview,
	.start = start_overview,
	.clear = clear_overview,
};

const struct request_kind kind_trends = {
	.name = "trends",
	.members = MEMBERS("job", "limit"),
	.state_size = sizeof(struct trends),
	.prepare = prepare_trends,
	.start = start_trends,
	.clear = clear_trends,
};
