/* SPDX-License-Identifier: MIT */
#pragma once

#include "lib/bus/probe.h"

/* How far a decoder has come between a begin mark and an end mark. */
enum span_state {
	SPAN_NONE,
	SPAN_LAUNCHING, /* In the harness's own cycles after the begin mark. */
	SPAN_OPEN,
	SPAN_SPOILED, /* By a fault. Its end mark repeats that, and has no figures. */
};

static inline void span_spoil(enum span_state *state)
{
	if (*state != SPAN_NONE)
		*state = SPAN_SPOILED;
}

/* Reports why an end mark has no figures, unless that is because nothing began. */
static inline void span_refuse(struct probe *probe, enum span_state state, uint64_t sample)
{
	if (state == SPAN_SPOILED)
		probe_repeat_fault(probe, sample);
	else if (state != SPAN_NONE)
		probe_fault(probe, sample,
			    "an end mark came too soon after its begin mark; check the address "
			    "probes, and that the code leaves the marks' addresses alone");
}
