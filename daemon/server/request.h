/* SPDX-License-Identifier: MIT */
#pragma once

/* One request, from its frame to the end of its reply. Calls are for the loop unless they say. */

#include "daemon/base/channel.h"
#include "daemon/daemon.h"
#include "lib/protocol/reply.h"
#include "lib/protocol/requests.h"

struct client {
	uid_t uid;
	int socket;
	struct channel *channel;
	struct event *wake; /* Has the server call request_advance(). */
};

struct request;

/* On a thread. Failing ends the request with that error. */
typedef bool request_work(struct request *request, struct store *store, struct error *err);
/* On the loop, even if the client has gone. It ends the request, or sees that something will. */
typedef void request_step(struct request *request);
/* On a thread, inside a query: the next message, or NULL after the last. The arena is its own. */
typedef struct message *request_source(struct request *request, struct store *store,
				       struct arena *arena);

/* All but the name may be NULL. The steps come in this order. */
struct request_kind {
	const char *name;
	const struct record_type *(*members)(void);
	size_t state_size;
	bool needs_no_files; /* It is served even if the database has been removed. */
	bool is_costly;	     /* It holds a process or a large file, so its reader may not stall. */
	request_work *prepare; /* Inside a query. */
	request_work *save;    /* On the writer. */
	request_step *start;   /* In place of request_answer(). */
	request_source *source;
	request_step *abandon; /* Once, if the client goes before the end. It may begin work. */
	request_step *clear;   /* Frees what the state holds, however far it got. */
};

struct request {
	struct daemon *daemon;
	const struct client *client;
	struct message *message;
	struct arena *arena;
	const void *members;	 /* The kind's record. */
	struct reply reply;	 /* For request_answer(). */
	struct integer_list ids; /* Of the rows still to stream, fixed at one moment. */
	void *state;		 /* The kind's own: `state_size` zeroes, unless it sets another. */
	struct error source_failure; /* A source that fills this in ends the request with it. */

	/* For request.c. */
	struct request_envelope envelope;
	const char *bookmark;
	const struct request_kind *kind;
	GBytes *frame;
	request_work *work;
	request_step *then;
	GBytes *page;
	bool is_for_other_config, is_streaming, is_working, is_exhausted, is_over, is_abandoned;
};

extern const struct request_kind kind_submit, kind_wait, kind_cancel, kind_delete, kind_jobs,
	kind_show, kind_history, kind_changes, kind_benches, kind_status, kind_stop;
extern const struct request_kind kind_hold, kind_release, kind_begin_night, kind_end_night,
	kind_watch_jobs, kind_untold, kind_backup, kind_capture, kind_export, kind_import,
	kind_overview, kind_trends;

/* Every kind in turn, and then NULL. */
const struct request_kind *request_kind_at(size_t index);

/* For the server. request_advance() tells whether the request may now be freed. */
struct request *request_start(struct daemon *daemon, const struct client *client, GBytes *frame);
bool request_advance(struct request *request, bool is_dropped);
void request_free(struct request *request);

/* One at a time. Reading work runs inside a query. */
void request_read(struct request *request, request_work *work, request_step *then);
void request_write(struct request *request, request_work *work, request_step *then);

/* Sends the reply, and all that the source gives, no faster than the client reads. Then ends. */
void request_answer(struct request *request);

/* Sets the ids to a copy of a list that may be long. Any thread may call it. */
void request_keep_ids(struct request *request, struct integer_list ids);

/* For a source: some of the ids that are not yet done, and a message that says how many now are. */
struct integer_list request_next_ids(const struct request *request);
struct message *request_rows(struct request *request, size_t done_count, const struct reply *reply);
/* The source of a request whose ids are of changes. */
request_source request_next_changes;

/* Root, and the user that the daemon runs as. */
bool request_is_from_administrator(const struct request *request);

void request_reply(struct request *request, const struct reply *reply);
void request_end(struct request *request);
void request_fail(struct request *request, const struct error *err);
