/* SPDX-License-Identifier: MIT */
#pragma once

/* The record of `busrig nightly`: how each night went, and which changes it has told of. */

#include "daemon/store/store.h"

struct night_start {
	const char *key, *runner;
	int64_t deadline_seconds, overdue_seconds; /* From now. */
};

struct night_end {
	const char *key;
	int64_t job_count, change_count;
	const char *failures; /* JSON: a list of texts. */
	const char *alerted;  /* JSON: {EXPERIMENT: {BENCH: the newest change that was told}} */
};

/* Refuses while another runner's night goes on. Gives what has been alerted, in the form above. */
json_t *store_begin_night(struct store *store, const struct night_start *night, struct error *err);
bool store_end_night(struct store *store, const struct night_end *night, struct error *err);

/* The `night` object of the newest, or NULL. */
json_t *query_last_night(struct store *store);
