/* SPDX-License-Identifier: MIT */
#include "lib/trace/profile.h"

#include <glib.h>

void profile_add(struct profile *profile, const struct trace_batch *batch)
{
	const struct trace_step *end = batch->steps + batch->count;

	if (!batch->has_addresses)
		return;
	for (const struct trace_step *step = batch->steps; step < end; step++) {
		struct address_cost *cost = &profile->addresses[step->address];

		if (G_UNLIKELY(step->kind == STEP_INTERRUPT)) {
			profile->interrupts++;
			continue;
		}
		if (G_UNLIKELY(cost->count++ == 0))
			cost->bytes =
				trace_instruction_bytes(batch->opcodes, batch->data + step->cycle);
		cost->cycles += trace_step_cycles(step);
	}
	for (size_t i = 0; i < batch->stall_count; i++) {
		const struct trace_step *step = &batch->steps[batch->stalls[i].step];

		if (step->kind == STEP_INTERRUPT)
			profile->interrupt_stalls += batch->stalls[i].clocks;
		else
			profile->addresses[step->address].stalls += batch->stalls[i].clocks;
	}
}

struct address_cost profile_total(const struct profile *profile)
{
	struct address_cost total = { 0 };

	for (size_t i = 0; i < PROFILE_ADDRESSES; i++) {
		total.count += profile->addresses[i].count;
		total.cycles += profile->addresses[i].cycles;
		total.stalls += profile->addresses[i].stalls;
	}
	return total;
}
