/* SPDX-License-Identifier: MIT */
/* export and import. */

#include "daemon/server/members.h"
#include "daemon/server/request.h"
#include "daemon/store/export.h"
#include "daemon/store/import.h"

struct transfer {
	struct export *export;
	json_t *headings, *imported;
};

static bool prepare_export(struct request *request, struct store *store, struct error *err)
{
	struct transfer *transfer = request->state;
	const char *name = NULL;
	int64_t seconds = 0;

	if (!member_text(request->message->json, "name", OPTIONAL, &name, err) ||
	    !member_integer(request->message->json, "seconds", OPTIONAL, 0, INT32_MAX, &seconds,
			    err))
		return false;
	transfer->export = export_new(store, seconds, name);
	return true;
}

static struct message *next_record(struct request *request, struct store *store)
{
	return export_next(((struct transfer *)request->state)->export, store);
}

static void start_export(struct request *request)
{
	request_stream(request, next_record);
}

static void clear_export(struct request *request)
{
	export_free(((struct transfer *)request->state)->export);
}

static bool prepare_import(struct request *request, G_GNUC_UNUSED struct store *store,
			   struct error *err)
{
	struct transfer *transfer = request->state;

	return member_list(request->message->json, "records", MESSAGE_MAX_ATTACHMENTS,
			   &transfer->headings, err) &&
	       (json_array_size(transfer->headings) == request->message->attachments->len ||
		error_set(err, ERROR_INPUT, "malformed request: each record needs one attachment"));
}

static bool save(struct request *request, struct store *store, struct error *err)
{
	struct transfer *transfer = request->state;

	transfer->imported = store_import(store, request->client->uid, transfer->headings,
					  request->message->attachments, err);
	return transfer->imported != NULL;
}

static void on_saved(struct request *request)
{
	struct transfer *transfer = request->state;

	request_reply(request, "imported", g_steal_pointer(&transfer->imported));
	request_end(request);
}

static void start_import(struct request *request)
{
	request_write(request, save, on_saved);
}

const struct request_kind kind_export = {
	.name = "export",
	.members = MEMBERS("seconds", "name"),
	.state_size = sizeof(struct transfer),
	.prepare = prepare_export,
	.start = start_export,
	.clear = clear_export,
};

const struct request_kind kind_import = {
	.name = "import",
	.members = MEMBERS("records"),
	.state_size = sizeof(struct transfer),
	.prepare = prepare_import,
	.start = start_import,
};
