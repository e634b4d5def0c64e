/* SPDX-License-Identifier: MIT */
/* Works out what an input would have had to hold, for an instruction to find it equal. */
#include "kinds/routines/builder/check/c_check.h"

struct compared_operands {
	uint32_t values[2];
	struct place *origins[2];
};

static struct compared_operands find_registers(const struct watched_run *run)
{
	const struct instruction_use *use = run->use;
	struct compared_operands comparison = { .values = { use->constant, use->constant } };

	for (unsigned i = 0; i < 2; i++) {
		int number = use->compared[i];

		if (number < 0)
			continue;
		comparison.values[i] = run->places->uses->register_value(&run->rehearsal.console,
									 (unsigned)number);
		comparison.origins[i] = run->places->registers[number].sides[run->side].origin;
	}
	return comparison;
}

/* With the value that it started with. */
static struct boundary_part find_part(struct watched_run *run, struct place *origin)
{
	unsigned rank, size = run->use->size;
	const struct place *argument =
		origin->set_bits ? c_check_find_argument(run, origin, &rank) : NULL;
	struct boundary_part part = { 0 };

	/* An origin in memory is the highest byte of what was loaded. */
	if (argument) {
		part.size = MIN(rank + 1, run->places->uses->register_size);
		part.shift = 8 * (rank + 1 - part.size);
		part.value = (uint32_t)((uint64_t)argument->argument_value >> part.shift);
		for (unsigned i = 0; i < part.size; i++)
			part.places[i] = argument;
	} else if (origin->number >= 0) {
		part = (struct boundary_part){ { origin, origin, origin, origin },
					       .size = size,
					       .value = origin->sides[run->side].start };
	} else {
		part.size = MAX(origin->width, 1);
		for (unsigned i = 0; i < part.size; i++) {
			struct place *byte = places_after(run->places, origin, i);

			part.places[part.size - 1 - i] = byte;
			part.value = part.value << 8 | watched_holding(run, byte)->start;
		}
	}
	return part;
}

void watched_comparison_step(struct watched_run *run)
{
	const struct instruction_use *use = run->use;
	uint32_t pc = run->rehearsal.console.pc;
	struct compared_operands comparison = find_registers(run);

	run->plain_cpu->step(&run->rehearsal.console);
	if (!run->values->trial)
		return;
	for (unsigned i = 0; i < 2; i++) {
		if (use->compared[i] != FROM_MEMORY)
			continue;
		comparison.values[i] = run->loaded_value;
		comparison.origins[i] = run->loaded[0];
	}

	unsigned input = !comparison.origins[0];
	struct place *origin = comparison.origins[input];

	if (!origin || comparison.origins[!input] || origin->role == INPUT_POINTER)
		return;

	struct boundary_part part = find_part(run, origin);
	/* The code may have added to it on the way. */
	uint32_t wanted = part.value + comparison.values[!input] - comparison.values[input];

	/* What lies above the compared bytes is their sign, as it would be in C. */
	wanted = use->size == 1	  ? (uint32_t)(int8_t)wanted
		 : use->size == 2 ? (uint32_t)(int16_t)wanted
				  : wanted;
	part.value = wanted & (uint32_t)((UINT64_C(1) << 8 * part.size) - 1);
	boundaries_add(run->boundaries, pc, &part);
}
