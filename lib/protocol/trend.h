/* SPDX-License-Identifier: MIT */
#pragma once

/* A series' figures over time. A report reads a million points, so they do not go as JSON. */

#include "lib/protocol/message.h"

struct trend_point {
	double job, time_s;
	double cycles, elapsed; /* Means, or NAN. */
	double has_passed;
};

/* Between a `trend` reply and an array of points, oldest first. The first takes over the array. */
struct message *trend_reply_new(GArray *points);
GArray *trend_reply_read(const struct message *reply);
