/* SPDX-License-Identifier: MIT */
#pragma once

/* Results (lib/job/result.h) as rows, and back. These belong inside a transaction or a query. */

#include "daemon/store/jobs.h"
#include "lib/protocol/message.h"

enum result_parts {
	RESULT_ORIGIN = 1 << 0, /* The job, bench, time and commit. */
	RESULT_INPUTS = 1 << 1, /* A sweep's two strings, as attachments. */
	RESULT_LISTING = 1 << 2,
	RESULT_BRIEF = 1 << 3, /* Leaves out what no table shows. */
};

/* Gives the series that a job's result belongs to, whether it is new or not. */
int64_t results_add_series(struct store *store, int64_t job, const char *variant,
			   const char *case_name);

/* Takes the frame of a `result` reply. */
void results_add(struct store *store, const struct attempt *attempt, GBytes *frame);

/* A `result` reply with those parts, or NULL. The first can only be sent; the second can be read.
 */
struct message *results_get_reply(struct store *store, int64_t result, unsigned parts);
struct message *results_get(struct store *store, int64_t result, unsigned parts);

/* Adds a line of JSON for some of the first results, up to any whose inputs are wanted. Gives how
 * many. */
unsigned results_append_lines(struct store *store, const int64_t *ids, unsigned count,
			      unsigned parts, GString *lines);

/* What a doctor's job gave in place of results, or NULL. */
json_t *results_get_report(struct store *store, int64_t job);
