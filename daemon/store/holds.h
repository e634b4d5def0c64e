/* SPDX-License-Identifier: MIT */
#pragma once

/* Benches that people have taken out of the queue. A hold that has expired is as good as gone. */

#include <sys/types.h>

#include "daemon/store/sql.h"

/* An expression: the `hold` object of a bench that is held or down, or null. */
#define SQL_HOLD_OF(bench)                                                                      \
	"(SELECT json_object('bench', bench, 'owner', owner, 'reason', reason, 'expires', "     \
	"expires)"                                                                              \
	" FROM holds WHERE holds.bench = " bench " AND expires > " SQL_NOW                      \
	" UNION ALL SELECT json_object('bench', bench, 'down', json('true'), 'reason', reason," \
	" 'since', since) FROM outages WHERE outages.bench = " bench " LIMIT 1)"

struct hold {
	const char *bench, *owner, *reason;
	uid_t owner_uid;
	int64_t seconds;
};

/* Replaces the owner's earlier hold, and refuses to replace another's. Gives the `hold` object. */
json_t *store_hold(struct store *store, const struct hold *hold, struct error *err);
/* Gives the hold that there was, whoever's it is, or NULL in `ended`. */
bool store_release(struct store *store, const char *bench, json_t **ended, struct error *err);

/* NULL, and zero, for a bench that is not held. The time is rounded up. */
json_t *query_hold(struct store *store, const char *bench);
time_t query_hold_expiry(struct store *store, const char *bench);
