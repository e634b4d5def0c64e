/* SPDX-License-Identifier: MIT */
#pragma once

/* What was spent at each address. */

#include <glib.h>

#include "lib/trace/trace.h"

#define PROFILE_ADDRESSES 0x10000

struct address_cost {
	uint64_t count, stalls, cycles; /* Side by side, the hot two get slower vector code. */
	uint32_t bytes;			/* Of the first instruction that was seen there. */
	uint16_t address;
};

/* Starts zeroed. An interrupt's entry belongs to no address. */
struct profile {
	uint64_t interrupts;
	size_t cost_count;
	struct address_cost costs[PROFILE_ADDRESSES]; /* In the order of their first runs. */
	struct address_cost *by_address[PROFILE_ADDRESSES];
};

void profile_add(struct profile *profile, const struct trace_batch *batch);

/* Over every address. */
struct address_cost profile_total(const struct profile *profile);

enum profile_order {
	PROFILE_BY_ADDRESS,
	PROFILE_BY_COST, /* The most cycles and stalls first. */
};

/* A new GArray of struct address_cost. */
GArray *profile_list(const struct profile *profile, enum profile_order order);
