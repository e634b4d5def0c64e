/* SPDX-License-Identifier: MIT */
/*
 * Finds loops whose passes are all alike, in which programs spend most of their time. Once a pass
 * has only added to totals, the next stands for all the rest. The profile is the same either way.
 */
#include "lib/profile/state.h"

/* Less is not worth the trial. */
#define LEAST_PASSES 4
#define LEAST_STEPS 48

/* What decides how steps are taken, and may differ after a pass that noted no change. */
struct pass_standing {
	const struct open_call *top;
	uint64_t top_clock;
	const struct scope *scope;
	struct extent extent;
	uint32_t watched, node, base, highest;
	uint32_t is_forwarding, has_base, is_pointer_loaded, is_tree_full;
};

static struct pass_standing standing_of(const struct profiler *profiler)
{
	const struct call_stack *stack = profiler->stack;

	return (struct pass_standing){ .top = stack->top,
				       .top_clock = stack->top->clock,
				       .scope = profiler->scope,
				       .extent = profiler->extent,
				       .watched = profiler->watched,
				       .node = profiler->node,
				       .base = stack->base,
				       .highest = stack->highest,
				       .is_forwarding = profiler->is_forwarding,
				       .has_base = stack->has_base,
				       .is_pointer_loaded = stack->is_pointer_loaded,
				       .is_tree_full = profiler->is_tree_full };
}

/* A pass must end where none of its calls is open: at the first instruction of the outermost. */
static size_t steps_through_head(const struct cpu_step *steps, size_t period)
{
	const struct cpu_step *head = steps;

	for (const struct cpu_step *step = steps; step < steps + period; step++) {
		int32_t height = (int32_t)(step[-1].stack - head[-1].stack);

		if (height > 0 || (height == 0 && step->address < head->address))
			head = step;
	}
	return (size_t)(head - steps) + 1;
}

static void take_pass(struct profiler *profiler, const struct cpu_step *steps, size_t period)
{
	steps_take(profiler, steps, period);
	steps_book(profiler, steps[period - 1].clock, steps[period - 1].cycles);
}

/* A pass's sites, and by how much each one's patience falls in it. */
struct tried_pass {
	size_t period;
	struct site *sites[MAX_TAKEN_STEPS];
	uint16_t patience[MAX_TAKEN_STEPS], falls[MAX_TAKEN_STEPS];
};

/* Takes a pass, and returns how many more like it would only add to totals. */
static uint32_t try_pass(struct profiler *profiler, const struct cpu_step *steps,
			 struct tried_pass *pass)
{
	uint32_t most = profiler->stack ? UINT32_MAX : 0;
	struct pass_standing before = most ? standing_of(profiler) : (struct pass_standing){ 0 };

	for (size_t i = 0; i < pass->period; i++) {
		struct site *site = site_find(profiler, steps[i].address);

		pass->sites[i] = site ? site : &profiler->surplus;
		pass->falls[i] = pass->sites[i]->patience;
	}
	profiler->has_changed = false;
	take_pass(profiler, steps, pass->period);
	if (profiler->has_changed || !most)
		return 0;

	struct pass_standing after = standing_of(profiler);

	for (size_t i = 0; i < pass->period; i++) {
		uint16_t patience = pass->patience[i] = pass->sites[i]->patience;

		pass->falls[i] -= patience;
		if (pass->falls[i])
			most = MIN(most, (MAX(patience, 1U) - 1) / pass->falls[i]);
	}
	return memcmp(&before, &after, sizeof(after)) == 0 ? most : 0;
}

static void take_passes(struct profiler *profiler, const struct cpu_step *steps,
			const struct tried_pass *pass, uint32_t passes)
{
	const struct cpu_step *last = steps + pass->period * passes - 1;
	struct spent *spent = &profiler->stack->spent, before = *spent;
	uint64_t rest = passes - 1;

	profiler->passes = passes;
	take_pass(profiler, steps, pass->period);
	profiler->passes = 1;

	for (size_t i = 0; i < pass->period; i++) {
		site_add_runs(pass->sites[i], profiler->waiting.wait != NULL, steps + i, rest);
		pass->sites[i]->patience = (uint16_t)(pass->patience[i] - pass->falls[i] * passes);
	}
	spent->cycles += (spent->cycles - before.cycles) * rest;
	spent->stalls += (spent->stalls - before.stalls) * rest;
	spent->busy_cycles += (spent->busy_cycles - before.busy_cycles) * rest;
	spent->busy_stalls += (spent->busy_stalls - before.busy_stalls) * rest;
	profiler->clock = full_clock(profiler, last->clock);
	profiler->cycles = last->cycles;
}

/* Returns the first step that it has not taken. */
static const struct cpu_step *take_loop(struct profiler *profiler, const struct cpu_step *step,
					size_t count, size_t period)
{
	struct tried_pass pass;
	size_t lead = steps_through_head(step, period);
	size_t left = (count - lead) / period;

	pass.period = period;
	steps_take(profiler, step, lead);
	for (step += lead; left >= LEAST_PASSES;) {
		size_t passes = try_pass(profiler, step, &pass);

		step += period;
		left--;
		if (passes) {
			passes = MIN(passes, left);
			take_passes(profiler, step, &pass, (uint32_t)passes);
		} else {
			passes = MIN(LEAST_STEPS / period, left);
			steps_take(profiler, step, passes * period);
		}
		step += passes * period;
		left -= passes;
	}
	return step;
}

void repeats_take(struct profiler *profiler, const struct cpu_step *step,
		  const struct cpu_step *end)
{
	while (step < end) {
		/* The frame may end inside the last step, so that must not be booked here. */
		size_t left = (size_t)(end - step) - 1;
		size_t period = left >= LEAST_STEPS ? steps_find_period(step, MAX_TAKEN_STEPS) : 0;
		size_t repeated = period ? steps_count_repeated(step, left, period) : 0;

		if (repeated >= MAX(LEAST_STEPS, (LEAST_PASSES + 1) * period))
			step = take_loop(profiler, step, repeated, period);

		size_t count = MIN((size_t)(end - step), MAX_TAKEN_STEPS);

		steps_take(profiler, step, count);
		step += count;
	}
}
