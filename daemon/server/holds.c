/* SPDX-License-Identifier: MIT */
/* hold and release. */

#include <pwd.h>

#include "daemon/queue/queue.h"
#include "daemon/server/config_check.h"
#include "daemon/server/members.h"
#include "daemon/store/holds.h"
#include "lib/protocol/limits.h"

struct holding {
	struct hold hold;
	char *owner;
	bool is_for_other_config;
	json_t *reply;
};

static char *name_of_user(uid_t uid)
{
	struct passwd entry, *found = NULL;
	char strings[4096];

	getpwuid_r(uid, &entry, strings, sizeof(strings), &found);
	return found ? g_utf8_make_valid(found->pw_name, -1) : g_strdup_printf("user %u", uid);
}

static bool prepare_release(struct request *request, G_GNUC_UNUSED struct store *store,
			    struct error *err)
{
	struct holding *holding = request->state;

	return member_text(request->message->json, "bench", REQUIRED, &holding->hold.bench, err) &&
	       config_check_read(request, &holding->is_for_other_config, err) &&
	       (holding->is_for_other_config ||
		rig_config_find_bench(request->daemon->settings.config, holding->hold.bench, err));
}

static bool prepare_hold(struct request *request, struct store *store, struct error *err)
{
	struct holding *holding = request->state;
	struct hold *hold = &holding->hold;
	const json_t *json = request->message->json;

	hold->owner_uid = request->client->uid;
	hold->owner = holding->owner = name_of_user(hold->owner_uid);
	return prepare_release(request, store, err) &&
	       member_text(json, "reason", REQUIRED, &hold->reason, err) &&
	       member_integer(json, "seconds", REQUIRED, 1, HOLD_MAX_DAYS * SECONDS_PER_DAY,
			      &hold->seconds, err);
}

static bool save(struct request *request, struct store *store, struct error *err)
{
	struct holding *holding = request->state;

	if (request->kind == &kind_release)
		return store_release(store, holding->hold.bench, &holding->reply, err);
	holding->reply = store_hold(store, &holding->hold, err);
	return holding->reply != NULL;
}

static void on_saved(struct request *request)
{
	struct holding *holding = request->state;

	queue_review_holds(request->daemon->queue);
	if (holding->reply)
		request_reply(request, "hold", json_incref(holding->reply));
	request_end(request);
}

static void start(struct request *request)
{
	struct holding *holding = request->state;

	if (holding->is_for_other_config)
		config_check_resolve(request);
	else
		request_write(request, save, on_saved);
}

static void clear(struct request *request)
{
	struct holding *holding = request->state;

	g_free(holding->owner);
	json_decref(holding->reply);
}

const struct request_kind kind_hold = {
	.name = "hold",
	.members = MEMBERS("bench", "reason", "seconds", "config"),
	.state_size = sizeof(struct holding),
	.prepare = prepare_hold,
	.start = start,
	.clear = clear,
};

const struct request_kind kind_release = {
	.name = "release",
	.members = MEMBERS("bench", "config"),
	.state_size = sizeof(struct holding),
	.prepare = prepare_release,
	.start = start,
	.clear = clear,
};
