/* SPDX-License-Identifier: MIT */
#pragma once

/* What the report reads, inside a query. The objects are those of docs/protocol.md. */

#include "daemon/store/store.h"

/* {"jobs": [each experiment's newest with results, for each bench], "health": [for each bench]} */
json_t *query_overview(struct store *store, int64_t days);

/* The `trend` of a result's series, over up to `limit` results that end with that one. */
json_t *query_trend(struct store *store, int64_t result, int64_t limit);
