/* SPDX-License-Identifier: MIT */
#pragma once

#include "client/connection.h"

/*
 * Builds every experiment, and only then queues them: all or none. With a `bench`, only that
 * bench's machine is built. Gives the array of the new jobs, once they are durable.
 */
json_t *submission_send(struct connection *connection, const GPtrArray *experiments,
			const char *bench, int priority, struct error *err);
