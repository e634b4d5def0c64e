/* SPDX-License-Identifier: MIT */
#pragma once

/* Follows jobs to their end, and prints them. */

#include "client/connection.h"
#include "client/status.h"

/* Gives the array of the jobs with these numbers, or an error for the first that is unknown. */
json_t *follow_find_jobs(struct connection *connection, const json_t *numbers, struct error *err);

enum follow_flags {
	FOLLOW_WAIT = 1 << 0, /* Without it, each job is printed as it stands. */
	FOLLOW_JSON = 1 << 1,
	FOLLOW_LISTING = 1 << 2,
};

/* Prints each job in turn. `status` is raised to what the gravest of them calls for. */
bool follow_jobs(struct connection *connection, const json_t *jobs, unsigned flags,
		 enum exit_status *status, struct error *err);
