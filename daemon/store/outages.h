/* SPDX-License-Identifier: MIT */
#pragma once

/* Benches that are down. To clients an outage is a hold that has `down` set. */

#include "daemon/store/sql.h"

struct outage {
	int64_t job;	   /* Zero if the bench is up. */
	time_t next_check; /* Zero until a check has failed. */
};

/* These two belong inside a transaction. */
void outage_begin(struct store *store, int64_t job, const struct error *fault);
struct outage outage_find(struct store *store, const char *bench);

/* Ends the outage, or puts off the next check. `fault` has the class ERROR_NONE if it passed. */
bool store_check(struct store *store, const char *bench, const struct error *fault,
		 struct error *err);
