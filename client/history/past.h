/* SPDX-License-Identifier: MIT */
#pragma once

/* Runs experiments as they were at other commits, from a temporary export. The jobs are aside. */

#include "client/experiment/experiment.h"
#include "client/link/connection.h"

/* Keeps the last export, since the experiments of one checkout share it. Starts zeroed. */
struct past {
	char *top, *commit, *scratch;
};

void past_clear(struct past *past); /* Deletes the export. */

/*
 * Gives the array of the queued jobs, which is empty if the commit has no such experiment, or
 * none for `machine` (NULL for any). One that does not build is ERROR_INPUT. `bench` may be NULL.
 */
json_t *past_queue(struct past *past, struct connection *connection,
		   const struct experiment *current, const char *commit, const char *machine,
		   const char *bench, int priority, struct error *err);
