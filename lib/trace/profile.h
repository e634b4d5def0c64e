/* SPDX-License-Identifier: MIT */
#pragma once

/* What was spent at each address. */

#include "lib/trace/trace.h"

#define PROFILE_ADDRESSES 0x10000

struct address_cost {
	uint64_t count, cycles, stalls;
	uint32_t bytes; /* Of the first instruction that was seen there. */
};

/* Starts zeroed. An interrupt's entry belongs to no address. */
struct profile {
	uint64_t interrupts, interrupt_stalls;
	struct address_cost addresses[PROFILE_ADDRESSES];
};

void profile_add(struct profile *profile, const struct trace_batch *batch);

/* Over every address. */
struct address_cost profile_total(const struct profile *profile);
