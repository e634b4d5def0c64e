/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * The worker process, `busrigd --worker`. Its socket brings one order:
 *
 *   {"daemon": PID, "bench": NAME, "job": N, "attempt": N}
 *
 * Attached, as C strings that need not be UTF-8, are the state folder and any configuration's text.
 * Job 0 asks only to release the bench. The worker answers with {"type": "progress", "done",
 * "total"} and `result` replies, then `end` or `error`.
 */

#include "lib/base/error.h"

#define WORKER_SOCKET 3

/* Fails only if the daemon cannot be told how it went. */
bool worker_main(struct error *err);
