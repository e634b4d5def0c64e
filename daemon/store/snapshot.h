/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * A copy of the database at one moment, made a little at a time while the daemon goes on writing.
 * It is a nameless file in the state folder, so nothing is left if the daemon is killed.
 */

#include "daemon/store/store.h"

struct snapshot *snapshot_new(const char *state_dir, struct error *err);
void snapshot_free(struct snapshot *snapshot); /* Accepts NULL. */

bool snapshot_step(struct snapshot *snapshot, bool *is_complete, struct error *err);
/* The next part of a complete copy, which is empty after the last. */
GBytes *snapshot_read(struct snapshot *snapshot, struct error *err);
