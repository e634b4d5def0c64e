/* SPDX-License-Identifier: MIT */
#include "client/build/segment.h"

/* Passes are even in number, so that both parities of a 6502's stalls count alike. */
#define FEWEST_PASSES 2
#define USUAL_PASSES 32
#define SERIES_BUDGET_S 0.1

/* Zeroing a gap this short is quicker than another op. */
#define SHORT_GAP 16
/* The 68000 fills four times as fast when it can use longs. */
#define LONG_SIZE 4

/* Zeroes what the passes change, and loads again any of it that did not start as zero. */
static void add_restore(GArray *script, const struct rehearsal *rehearsal)
{
	const bool *changed = rehearsal->result.changed;
	const struct target *target = rehearsal->target;
	uint32_t unit = target->cpu->is_big_endian ? LONG_SIZE : 1;

	if (rehearsal->result.is_steered) {
		script_add_clear(script, target);
		script_add_script(script, rehearsal->recipe->loads);
		return;
	}
	for (const bool *at = memchr(changed, true, RAM_SPAN); at;) {
		uint32_t first = (uint32_t)(at - changed), last = first;

		for (uint32_t offset = first; offset < RAM_SPAN && offset <= last + SHORT_GAP;
		     offset++)
			if (changed[offset])
				last = offset;
		first -= first % unit;
		last += unit - 1 - last % unit;

		struct range range = { target->ram_first + first, target->ram_first + last };

		script_add(script, (struct op){ OP_FILL, last - first + 1, .a = range.first });
		script_add_clipped(script, rehearsal->recipe->loads, range);
		at = memchr(changed + last + 1, true, RAM_SPAN - last - 1);
	}
}

static void add_unload(GArray *script, const struct rehearsal *rehearsal)
{
	const GArray *loads = rehearsal->recipe->loads;

	if (rehearsal->result.went_astray) {
		script_add_clear(script, rehearsal->target);
		return;
	}
	for (unsigned i = 0; i < loads->len; i++) {
		const struct op *load = &g_array_index(loads, struct op, i);

		script_add(script, (struct op){ OP_FILL, load->count, .a = load->a });
	}
}

static unsigned choose_passes(const struct target *target, uint64_t pass_clocks, uint64_t inputs)
{
	double affordable = SERIES_BUDGET_S * target->machine->regions[0].clock_hz /
			    (double)(pass_clocks * inputs);

	return (unsigned)CLAMP(affordable, FEWEST_PASSES, USUAL_PASSES) & ~1U;
}

struct segment segment_write(const struct rehearsal *rehearsal, unsigned passes,
			     uint64_t series_inputs)
{
	const struct target *target = rehearsal->target;
	const struct recipe *recipe = rehearsal->recipe;
	uint32_t axes = IN_WORKSPACE + target_header(target, HEADER_AXES);
	g_autoptr(GArray) restore = script_new();
	GArray *script = script_new();

	add_restore(restore, rehearsal);

	uint64_t report_clocks = script_clocks(recipe->report, target);
	uint64_t pass_clocks = script_clocks(recipe->pass, target) + script_clocks(restore, target);
	uint64_t user_clocks = rehearsal->result.clocks;

	if (passes == 0)
		passes = choose_passes(target, pass_clocks + user_clocks / recipe->input_count,
				       series_inputs);

	script_add_script(script, recipe->loads);
	script_add_bytes(script, axes, recipe->axes, recipe->axis_count * AXIS_SIZE);

	unsigned case_index = script->len;

	script_add(script, (struct op){ OP_CASE, .count = passes });
	script_add_script(script, recipe->pass);
	script_add_script(script, recipe->report);
	script_add_script(script, restore);
	script_add(script, (struct op){ .kind = OP_PASS });
	g_array_index(script, struct op, case_index).a = script->len;
	for (unsigned i = recipe->axis_count; i-- > 0;)
		script_add(script, (struct op){ OP_STEP, .a = axes + i * AXIS_SIZE });
	add_unload(script, rehearsal);

	uint64_t step_clocks = (uint64_t)(recipe->axis_count + 1) * target->cpu->op_clocks;

	return (struct segment){
		.script = script,
		.passes = passes,
		.clocks = passes * user_clocks +
			  recipe->input_count * (passes * pass_clocks + report_clocks),
		.skipping_clocks =
			script_clocks(script, target) + recipe->input_count * step_clocks,
	};
}
