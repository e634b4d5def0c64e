/* SPDX-License-Identifier: MIT */
#include "lib/cpu/step.h"

#include <string.h>

#include "lib/base/speed.h"

/* A step, as the compiler should work on it: all at once. */
typedef uint32_t step_fields __attribute__((vector_size(sizeof(struct cpu_step))));

#define COMPARED_STEPS 8

/* What passed in the `period` steps before this one. */
static struct cpu_step time_of_period(const struct cpu_step *step, size_t period)
{
	return (struct cpu_step){ .clock = step[-1].clock - (step - period)[-1].clock,
				  .cycles = step[-1].cycles - (step - period)[-1].cycles };
}

VECTORISED static void repeat(struct cpu_step *steps, size_t count, size_t period)
{
	const struct cpu_step time = time_of_period(steps, period);
	step_fields added, fields;

	memcpy(&added, &time, sizeof(added));
	for (struct cpu_step *first = steps; first < steps + period; first++) {
		memcpy(&fields, first - period, sizeof(fields));
		for (size_t i = (size_t)(first - steps); i < count; i += period) {
			fields += added;
			memcpy(steps + i, &fields, sizeof(fields));
		}
	}
}

VECTORISED static size_t count_repeated(const struct cpu_step *steps, size_t count, size_t period)
{
	const struct cpu_step time = time_of_period(steps, period),
			      compared = { ~0U, ~0U, ~0U, ~0U, ~0U, .written = ~0U };
	step_fields mask, added, now, before;
	size_t first = 0;

	memcpy(&mask, &compared, sizeof(mask));
	memcpy(&added, &time, sizeof(added));
	for (; first + COMPARED_STEPS <= count; first += COMPARED_STEPS) {
		step_fields differences = { 0 };
		uint64_t words[sizeof(differences) / sizeof(uint64_t)];

#pragma GCC unroll 8
		for (size_t i = 0; i < COMPARED_STEPS; i++) {
			memcpy(&now, steps + first + i, sizeof(now));
			memcpy(&before, steps + first + i - period, sizeof(before));
			differences |= (now - before) ^ added;
		}
		differences &= mask;
		memcpy(words, &differences, sizeof(words));
		if (words[0] | words[1] | words[2] | words[3])
			break;
	}
	return first;
}

/* To clang, a function that a header has declared can have no second version. */
void steps_repeat(struct cpu_step *steps, size_t count, size_t period)
{
	repeat(steps, count, period);
}

size_t steps_count_repeated(const struct cpu_step *steps, size_t count, size_t period)
{
	return count_repeated(steps, count, period);
}

size_t steps_find_period(const struct cpu_step *step, size_t most)
{
	for (size_t period = 1; period <= most; period++) {
		if ((step - period)->address == step->address)
			return period;
	}
	return 0;
}
