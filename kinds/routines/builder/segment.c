/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/segment_beam.h"

#include "kinds/routines/beam_check.h"

/* Passes are even in number, so that both parities of a 6502's stalls count alike. */
#define FEWEST_PASSES 2
#define USUAL_PASSES 32
#define SERIES_BUDGET_S 0.1

/* Zeroing a gap this short is quicker than another op. */
#define SHORT_GAP 16
/* The 68000 fills four times as fast when it can use longs. */
#define LONG_SIZE 4
/* How much is cleared round each page that was used, when there may have been others. */
#define NEIGHBOURHOOD 0x10000
/* Over 7,368 cycles, in which the DMC plays its last bytes and the decoder stops watching for it.
 */
#define SAMPLE_PAUSE 6

/* Calls for zeros in each run of bytes that have all of `wanted` and none of `unwanted`. */
static void add_zeros(GArray *script, const struct rehearsal *rehearsal, unsigned wanted,
		      unsigned unwanted, uint32_t most_gap)
{
	const GPtrArray *pages = rehearsal->ram->pages;
	uint32_t grain = rehearsal->target->cpu->word_size > 1 ? LONG_SIZE : 1;
	struct op fill = { .kind = OP_FILL };

	for (unsigned i = 0; i < pages->len; i++) {
		const struct ram_page *page = pages->pdata[i];

		for (uint32_t at = 0; at < PAGE_SIZE_BYTES; at++) {
			uint32_t address = page->address + at - at % grain;

			if ((page->uses[at] & (wanted | unwanted)) != wanted)
				continue;
			if (fill.count == 0 || address > fill.a + fill.count + most_gap) {
				script_add(script, fill);
				fill.a = address;
			}
			fill.count = address + grain - fill.a;
		}
	}
	script_add(script, fill);
}

static void add_neighbourhoods(GArray *script, const struct rehearsal *rehearsal)
{
	const GPtrArray *pages = rehearsal->ram->pages;
	uint32_t end = 0;

	for (unsigned i = 0; i < pages->len; i++) {
		uint32_t address = ((const struct ram_page *)pages->pdata[i])->address;
		const struct area *area = machine_area(rehearsal->target->machine, address);
		uint32_t first = MAX(area->home, address - address % NEIGHBOURHOOD);

		if (address < end)
			continue;
		end = MIN(area->home + area->size, first + NEIGHBOURHOOD);
		script_add(script,
			   (struct op){ .kind = OP_CLEAR, .count = end - first, .a = first });
	}
}

/* Only bytes that are read need their starting value, and earlier series left anything in them. */
static void add_preparation(GArray *script, const struct rehearsal *rehearsal,
			    bool may_read_workspace)
{
	if (rehearsal->result.reads_devices || rehearsal->result.went_astray || may_read_workspace)
		add_neighbourhoods(script, rehearsal);
	else
		add_zeros(script, rehearsal, RAM_READ, RAM_LOADED, SHORT_GAP);
	script_add_script(script, rehearsal->case_script->loads);
}

/* Zeroes what a pass may change and the next may read, and loads any of it that was not zero. */
static void add_restoration(GArray *script, const struct rehearsal *rehearsal,
			    bool may_read_workspace, uint32_t most_gap)
{
	GArray *zeros = script_new(rehearsal->image->arena);

	add_zeros(zeros, rehearsal, RAM_READ | RAM_WRITTEN, 0, most_gap);
	/* A path that was not rehearsed, or a blitter, can change more. */
	if ((rehearsal->result.reads_devices || rehearsal->result.blits) && !may_read_workspace)
		add_zeros(zeros, rehearsal, RAM_READ, RAM_WRITTEN | RAM_LOADED, most_gap);
	if (rehearsal->result.blits) {
		script_add_script(script, zeros);
		script_add_script(script, rehearsal->case_script->loads);
		return;
	}
	for (unsigned i = 0; i < zeros->len; i++) {
		const struct op *fill = &g_array_index(zeros, struct op, i);

		script_add(script, *fill);
		script_add_clipped(script, rehearsal->case_script->loads,
				   (struct range){ fill->a, fill->a + fill->count - 1 });
	}
}

static unsigned choose_passes(const struct target *target, uint64_t pass_clocks, uint64_t inputs)
{
	double affordable = SERIES_BUDGET_S * target->machine->regions[0].clock_hz /
			    (double)(pass_clocks * inputs);

	return (unsigned)CLAMP(affordable, FEWEST_PASSES, USUAL_PASSES) & ~1U;
}

static void add_device_reset(GArray *script, const struct rehearsal_result *result)
{
	unsigned effects = result->setup_effects | result->code_effects;

	if (effects & DEVICE_USED)
		script_add(script,
			   (struct op){ .kind = OP_RESET,
					.count = effects & DEVICE_STEALS ? SAMPLE_PAUSE : 0 });
}

/* The last op of that kind in a script. */
static struct op *find_op(GArray *script, enum op_kind kind)
{
	struct op *op = &g_array_index(script, struct op, script->len - 1);

	while (op->kind != kind)
		op--;
	return op;
}

/* A display shows as it is set only from the next frame, so the setup first runs a frame early. */
static void add_early_setup(GArray *script, const struct rehearsal *rehearsal,
			    const GArray *restore)
{
	GArray *pass = rehearsal->case_script->pass;
	const struct op *call = find_op(pass, OP_CALL);

	FOR_EACH_IN_ARRAY (struct op, op, pass)
		if (op <= call)
			script_add(script, *op);
	script_add(script, (struct op){ .kind = OP_SETTLE });
	script_add_script(script, restore);
}

static void add_first_start(GArray *script, const struct rehearsal *rehearsal, uint64_t start)
{
	script_add(script, (struct op){ .kind = OP_FILL,
					.count = 1,
					.a = IN_WORKSPACE +
					     target_header(rehearsal->target, HEADER_NEXT_START),
					.b = (uint32_t)start });
}

static bool is_plain(const struct rehearsal *rehearsal)
{
	const struct rehearsal_result *result = &rehearsal->result;

	return !(result->setup_effects | result->code_effects) && !result->reads_devices &&
	       !result->went_astray && rehearsal->case_script->reads.count == 0;
}

/* A 68000's loop meets the refresh otherwise, which the history excuses only if passes agree. */
static bool can_compile(const struct rehearsal *rehearsal, const struct test_case *test_case)
{
	return is_plain(rehearsal) && !rehearsal->result.needs_script &&
	       !(test_case->is_varying && rehearsal->target->machine->cpu == CPU_68000);
}

/* Plain code meets no stall but a refresh, so it does not matter where the beam is. */
static struct sweep_loop *write_loop(const struct rehearsal *rehearsal, unsigned passes)
{
	const struct case_script *case_script = rehearsal->case_script;
	struct arena *arena = rehearsal->image->arena;
	struct sweep_loop *loop = arena_alloc(arena, sizeof(*loop));

	*loop = (struct sweep_loop){ script_new(arena), script_new(arena), passes,
				     .axis_count = case_script->swept.count };
	add_restoration(loop->pass, rehearsal, false, 0);
	script_add_script(loop->pass, case_script->pass);
	script_add_script(loop->report, case_script->report);
	memcpy(loop->axes, case_script->axes, sizeof(loop->axes));
	return loop;
}

/* Without devices there is no long wait, and passes that agree prove their own time. */
static bool needs_beam_check(const struct rehearsal *rehearsal,
			     const struct packer_request *request)
{
	unsigned effects = rehearsal->result.setup_effects | rehearsal->result.code_effects;

	return rehearsal->target->beam_counter && !(effects & DEVICE_MOVES_BEAM) &&
	       (effects & DEVICE_USED || request->test_case->is_varying) &&
	       !request->sources->experiment->is_for_emulators;
}

static void add_beam_reading(GArray *script, const struct target *target)
{
	script_add(script, (struct op){ .kind = OP_SEND,
					.count = BEAM_READING_SIZE,
					.a = target->beam_counter,
					.b = SEND_EVERY_PASS });
}

struct segment_script segment_write(const struct rehearsal *rehearsal,
				    const struct packer_request *request)
{
	const struct target *target = rehearsal->target;
	const struct case_script *case_script = rehearsal->case_script;
	const struct test_case *test_case = request->test_case;
	struct arena *arena = rehearsal->image->arena;
	GArray *restore = script_new(arena), *before = script_new(arena);
	GArray *after = script_new(arena), *script = script_new(arena);
	bool may_read_workspace = image_workspace_use(rehearsal->image, rehearsal->ram) != 0;
	uint64_t inputs = case_script->input_count, user_clocks = rehearsal->result.clocks;
	bool sends_beam = needs_beam_check(rehearsal, request);

	if (sends_beam) {
		add_beam_reading(before, target);
		add_beam_reading(after, target);
	}
	add_restoration(restore, rehearsal, may_read_workspace, SHORT_GAP);
	add_device_reset(after, &rehearsal->result);
	script_add_script(after, restore);

	uint64_t report_clocks = script_clocks(case_script->report, target);
	uint64_t pass_clocks =
		script_clocks(case_script->pass, target) + script_clocks(after, target);
	struct beam_starts starts = beam_choose_starts(
		rehearsal, request,
		test_case->passes ? test_case->passes
				  : choose_passes(target, pass_clocks + user_clocks / inputs,
						  inputs * request->placement_count));
	/* A wait after such a setup would undo what it is for. */
	bool waits_before_setup = starts.count > 0 && test_case->line == NO_LINE &&
				  rehearsal->result.setup_effects & DEVICE_IS_TIMELY;

	if (waits_before_setup)
		add_early_setup(before, rehearsal, restore);
	add_preparation(script, rehearsal, may_read_workspace);
	if (starts.count > 0)
		add_first_start(script, rehearsal,
				request->placement * inputs * starts.passes % starts.count);
	case_script_add_case(case_script, target, starts.passes, before, after, script);
	if (starts.count > 0) {
		struct op *launch = find_op(script, OP_TIME);

		if (waits_before_setup)
			for (launch -= case_script->pass->len - 1; launch->kind != OP_CALL;)
				launch++;
		launch->count = starts.count;
		launch->data = beam_encode_starts(target, &starts, test_case->line);
		pass_clocks += script_clocks(before, target) +
			       (uint64_t)target->machine->regions[0].frame_clocks;
	}

	uint64_t step_clocks = (uint64_t)(case_script->swept.count + 1) * target->cpu->op_clocks;
	bool has_loop = inputs > 1 && starts.count == 0 && !may_read_workspace &&
			can_compile(rehearsal, test_case);

	return (struct segment_script){
		.script = script,
		.loop = has_loop ? write_loop(rehearsal, starts.passes) : NULL,
		.passes = starts.passes,
		.is_spread = starts.is_even,
		.sends_beam = sends_beam,
		.is_plain = is_plain(rehearsal),
		.remark =
			starts.is_partial
				? "the beam's place matters, and each input was run at only a few "
				  "places; `passes = 32` runs each all over the frame"
				: NULL,
		.clocks = starts.passes * (user_clocks + inputs * pass_clocks) +
			  inputs * report_clocks,
		.skipping_clocks = script_clocks(script, target) + inputs * step_clocks,
	};
}
