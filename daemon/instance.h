/* SPDX-License-Identifier: MIT */
#pragma once

/* Becoming the one daemon of a state folder, and leaving whoever started it. */

#include "lib/protocol/endpoint.h"

struct instance {
	int starter;	  /* A pipe to the process that waits for this one to be ready, or -1. */
	int start_lock;	  /* Held until the socket listens. */
	bool has_a_rival; /* Another daemon serves this socket already. */
};

/*
 * Forks. The child gets a session of its own and sheds inherited descriptors. The parent gets, in
 * `status`, its exit status: 0 once the child is ready, and else the child's own. The child gets
 * -1.
 */
bool instance_detach(struct instance *instance, int *status, struct error *err);

/* Makes the state folder and, unless there is a rival, locks it until the process exits. */
bool instance_lock(struct instance *instance, const struct endpoint *endpoint, struct error *err);

/* The socket listens. A detached daemon now writes to its log, and its starter returns. */
void instance_announce(struct instance *instance, const struct endpoint *endpoint);
