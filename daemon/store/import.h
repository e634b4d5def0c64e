/* SPDX-License-Identifier: MIT */
#pragma once

/* Takes in the records of export.h. Whatever is here already is passed over. */

#include <sys/types.h>

#include "daemon/store/store.h"

/*
 * One transaction. `headings` is an array with each record's JSON, and `contents` has their
 * attachments as GBytes. Gives the `imported` object.
 */
json_t *store_import(struct store *store, uid_t owner, const json_t *headings,
		     const GPtrArray *contents, struct error *err);
