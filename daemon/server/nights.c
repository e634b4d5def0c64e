/* SPDX-License-Identifier: MIT */
/* begin_night and end_night. The client does the night's work; the daemon only keeps its record. */

#include "daemon/store/nights.h"
#include "daemon/server/members.h"
#include "daemon/server/request.h"
#include "lib/protocol/limits.h"

/* The client adds some grace to the longest interval. */
#define MAX_SECONDS (2 * NIGHT_MAX_DAYS * SECONDS_PER_DAY)

struct beginning {
	struct night_start night;
	json_t *alerted;
};

struct ending {
	struct night_end night;
	char *failures, *alerted;
};

static bool prepare_begin(struct request *request, G_GNUC_UNUSED struct store *store,
			  struct error *err)
{
	struct night_start *night = &((struct beginning *)request->state)->night;
	const json_t *json = request->message->json;

	return member_text(json, "key", REQUIRED, &night->key, err) &&
	       member_text(json, "runner", REQUIRED, &night->runner, err) &&
	       member_integer(json, "deadline", REQUIRED, 1, MAX_SECONDS, &night->deadline_seconds,
			      err) &&
	       member_integer(json, "overdue", REQUIRED, 1, MAX_SECONDS, &night->overdue_seconds,
			      err);
}

static bool save_begin(struct request *request, struct store *store, struct error *err)
{
	struct beginning *beginning = request->state;

	beginning->alerted = store_begin_night(store, &beginning->night, err);
	return beginning->alerted != NULL;
}

static void on_begun(struct request *request)
{
	struct beginning *beginning = request->state;

	request_reply(request, "alerted", g_steal_pointer(&beginning->alerted));
	request_end(request);
}

static void start_begin(struct request *request)
{
	request_write(request, save_begin, on_begun);
}

static bool is_object_of_objects(json_t *object)
{
	const char *name;
	json_t *member;

	json_object_foreach (object, name, member)
		if (!json_is_object(member))
			return false;
	return json_is_object(object);
}

static bool prepare_end(struct request *request, G_GNUC_UNUSED struct store *store,
			struct error *err)
{
	struct ending *ending = request->state;
	struct night_end *night = &ending->night;
	const json_t *json = request->message->json;
	json_t *failures = json_object_get(json, "failures");
	json_t *alerted = json_object_get(json, "alerted");

	if (!json_is_array(failures) || !is_object_of_objects(alerted))
		return error_set(err, ERROR_INPUT,
				 "malformed request: 'failures' must be a list, and 'alerted' an "
				 "object of objects");
	night->failures = ending->failures = json_dumps(failures, JSON_COMPACT);
	night->alerted = ending->alerted = json_dumps(alerted, JSON_COMPACT);
	return member_text(json, "key", REQUIRED, &night->key, err) &&
	       member_integer(json, "jobs", REQUIRED, 0, INT32_MAX, &night->job_count, err) &&
	       member_integer(json, "changes", REQUIRED, 0, INT32_MAX, &night->change_count, err);
}

static bool save_end(struct request *request, struct store *store, struct error *err)
{
	return store_end_night(store, &((struct ending *)request->state)->night, err);
}

static void start_end(struct request *request)
{
	request_write(request, save_end, request_end);
}

static void clear_end(struct request *request)
{
	struct ending *ending = request->state;

	g_free(ending->failures);
	g_free(ending->alerted);
}

const struct request_kind kind_begin_night = {
	.name = "begin_night",
	.members = MEMBERS("key", "runner", "deadline", "overdue"),
	.state_size = sizeof(struct beginning),
	.prepare = prepare_begin,
	.start = start_begin,
};

const struct request_kind kind_end_night = {
	.name = "end_night",
	.members = MEMBERS("key", "jobs", "changes", "failures", "alerted"),
	.state_size = sizeof(struct ending),
	.prepare = prepare_end,
	.start = start_end,
	.clear = clear_end,
};
