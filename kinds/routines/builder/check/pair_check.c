/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/check/pair_check.h"

#include "kinds/routines/builder/check/c_check.h"

/* The effort, in trials and in instructions of both variants together. */
#define MOST_TRIALS 512
#define LEAST_TRIALS 8
#define CLOSED_TRIALS 32 /* For code that reads no open input, but may leave some as it was. */
#define USUAL_INSTRUCTIONS 30000
#define MOST_SWEEP_INSTRUCTIONS 8000000
#define SAMPLED_SWEEP_INSTRUCTIONS 60000 /* Where the bench compares every input. */

/* A run is given up after this many instructions, and so many times those of the first. */
#define SPARE_INSTRUCTIONS 1500
#define LONGER_THAN_FIRST 3

#define MOST_TIMED_INPUTS 64
#define MOST_SEARCHES 4
#define MOST_SUSPECTS 6
#define MOST_LONG_RUNS 1
#define MOST_POINTERS_A_TRIAL 64
#define COUNT_WIDE_PERIOD 61
#define INDEX_WIDE_PERIOD 3

struct pair_check *pair_check_new(struct arena *arena, const struct target *target)
{
	struct pair_check *check = arena_alloc(arena, sizeof(*check));

	check->arena = ARENA_ADOPT(arena, arena_new(), arena_free);
	check->outputs = ARENA_ADOPT(arena, g_ptr_array_new(), g_ptr_array_unref);
	for (unsigned side = 0; side < 2; side++)
		check->runs[side] = watched_run_new(arena, target);
	for (unsigned side = 0; side < 2; side++) {
		check->runs[side]->side = side;
		check->runs[side]->other = check->runs[!side];
		check->runs[side]->values = &check->values;
		check->runs[side]->found = &check->found;
		check->runs[side]->boundaries = &check->boundaries;
	}
	return check;
}

static void hold_location(struct watched_run *run, const struct location *location)
{
	struct places *places = run->places;
	unsigned size = places->uses->register_size;

	for (uint32_t at = location->address; at < location->address + location->size; at++) {
		uint32_t offset = at - IN_WORKSPACE;

		/* The rehearsal's RAM tells of the rest, but not what a `set` has loaded again. */
		if (!(at & IN_WORKSPACE)) {
			if (variables_find(places->variables[run->side], at) ||
			    at - places->target->stack < size)
				places_at(places, run->side, at)->set_bits = UINT8_MAX;
		} else if (offset == places->uses->flags_offset) {
			places->set_flags |= location->mask;
		} else {
			places->registers[offset / size].set_bits |=
				0xffU << 8 * (size - 1 - offset % size);
		}
	}
}

static struct item_scope scope_of(const struct rehearsal *rehearsal)
{
	return (struct item_scope){ .target = rehearsal->target,
				    .symbols = rehearsal->case_script->symbols,
				    .call = rehearsal->linked->call,
				    .registers = rehearsal->case_script->registers };
}

/* What is no location, such as `writes`, gets a size of zero. */
static void find_same(struct pair_check *check, unsigned side)
{
	const struct rehearsal *rehearsal = &check->runs[side]->rehearsal;
	char *const *items = rehearsal->case_script->test_case.same;
	struct item_scope scope = scope_of(rehearsal);
	struct error ignored;

	check->same_count = items ? g_strv_length((char **)items) : 0;
	check->same[side] = arena_alloc(check->arena, check->same_count * sizeof(struct location));
	for (size_t i = 0; i < check->same_count; i++)
		if (!item_read_location(&scope, items[i], &check->same[side][i], &ignored))
			check->same[side][i].size = 0;
}

static void find_stubs(struct arena *arena, struct watched_run *run)
{
	const struct placement *placement = run->rehearsal.linked->variant;
	uint32_t mask = run->rehearsal.target->cpu->address_mask;
	struct error ignored;
	int64_t address;

	run->stubs = (struct plan_symbol_list){ 0 };
	for (unsigned exit = 0; exit < placement->exit_names->len; exit++)
		if (placement_is_call(placement, exit))
			LIST_ADD(arena, run->stubs,
				 (struct plan_symbol){ placement->exit_names->pdata[exit],
						       placement->stubs[exit] & mask });
	FOR_EACH (name, placement->used_stubs)
		if (expression_evaluate(*name, placement->program->symbols, &address, &ignored) &&
		    !range_holds(placement->block, (uint32_t)address & mask))
			LIST_ADD(arena, run->stubs, (struct plan_symbol){ *name, address & mask });
}

/* "4(a0)" means a0 as the setup leaves it, which takes one run of the setup to learn. */
static bool begin(struct pair_check *check, struct plan *plan, unsigned side)
{
	const struct entrant *entrant = check->entrants[side];
	const struct test_case *test_case = entrant->test_case;
	struct watched_run *run = check->runs[side];
	double clock_hz = entrant->linked->target->machine->regions[0].clock_hz;
	const struct case_script *case_script = NULL;
	struct error err;

	run->places = check->places;
	do {
		case_script = case_script_new(plan, entrant->sources, entrant->linked, test_case,
					      case_script ? run->prepared : NULL, &err);
		if (!case_script)
			return false;

		bool is_second =
			run->rehearsal.case_script && run->rehearsal.linked == entrant->linked;

		watched_run_begin(run, entrant->image, entrant->linked, case_script,
				  (uint64_t)(test_case->timeout_s * clock_hz));
		if (!watched_run_prepare(run, 0))
			return false;
		if (is_second)
			break;
	} while (case_script->used_pointers && entrant->linked->setup);

	find_stubs(check->arena, run);
	find_same(check, side);
	FOR_EACH_IN_ARRAY (struct given_input, given, case_script->given)
		hold_location(run, &given->location);
	for (unsigned number = 0; number < check->places->uses->register_count; number++)
		if (case_script->used_pointers >> number * check->places->uses->register_size & 1)
			check->places->registers[number].set_bits = UINT32_MAX;
	/* A setup may have set them on purpose. */
	check->places->set_flags |= entrant->linked->setup ? UINT8_MAX : 0;
	return true;
}

static bool begin_both(struct pair_check *check, struct plan *plan, const struct places *survey)
{
	const struct linked_variant *linked[] = { check->entrants[0]->linked,
						  check->entrants[1]->linked };

	check->places = places_new(check->arena, linked, survey);
	for (unsigned side = 0; side < 2; side++) {
		check->runs[side]->rehearsal.case_script = NULL;
		if (!begin(check, plan, side))
			return false;
	}
	check->case_script = check->runs[0]->rehearsal.case_script;
	if (places_are_of_c(check->places))
		c_check_begin(check->places, check->runs);
	return true;
}

/* A run that finds a pointer stops there, to start again with an area for it. */
void pair_check_run_both(struct pair_check *check, uint64_t most_instructions)
{
	for (unsigned side = 0, pointers = 0; side < 2;) {
		struct watched_run *run = check->runs[side];

		watched_run_try(run, most_instructions);
		check->instructions += run->result.instructions;
		side = run->result.has_new_pointer && pointers++ < MOST_POINTERS_A_TRIAL ? 0
											 : side + 1;
	}
}

static unsigned count_endings(const struct pair_check *check, enum run_ending ending)
{
	return (unsigned)(check->runs[0]->result.ending == ending) +
	       (unsigned)(check->runs[1]->result.ending == ending);
}

/* A sound run is one whose results can be trusted. */
static bool pair_check_is_sound(const struct pair_check *check)
{
	return count_endings(check, ENDING_EXIT) > 0 && !count_endings(check, ENDING_UNKNOWN) &&
	       trial_trust(check) == TRUST_SOUND;
}

static unsigned find_suspects(const struct pair_check *check, struct place **suspects)
{
	const struct run_result *result =
		&check->runs[check->runs[1]->result.ending == ENDING_UNKNOWN]->result;
	unsigned count = 0;

	for (unsigned i = 0; i < result->input_count && count < MOST_SUSPECTS; i++)
		if (result->inputs[i]->role == INPUT_DATA)
			suspects[count++] = result->inputs[i];
	return count;
}

/* Looks for the counts or indexes that spoiled a trial, and keeps them small from now on. */
static bool search_for_counts(struct pair_check *check, unsigned wide_period)
{
	struct place *suspects[MOST_SUSPECTS];
	unsigned count = find_suspects(check, suspects), held = 0;
	bool is_mended = false;

	check->searches_left--;
	while (held < count && !is_mended) {
		places_set_role(check->places, suspects[held++], INPUT_ZERO, 0);
		pair_check_run_both(check, check->most_instructions);
		is_mended = pair_check_is_sound(check);
		if (!is_mended) {
			places_set_role(check->places, suspects[held - 1], INPUT_SMALL, 0);
			pair_check_run_both(check, check->most_instructions);
			is_mended = pair_check_is_sound(check);
		}
	}
	for (unsigned i = 0; i < held; i++) {
		places_set_role(check->places, suspects[i], INPUT_DATA, 0);
		if (is_mended && i + 1 < held)
			pair_check_run_both(check, check->most_instructions);
		if (is_mended && (i + 1 == held || !pair_check_is_sound(check)))
			places_set_role(check->places, suspects[i], INPUT_SMALL, 0);
	}
	for (unsigned i = 0; i < held; i++)
		if (suspects[i]->role != INPUT_DATA)
			places_set_role(check->places, suspects[i], INPUT_SMALL, wide_period);
	return is_mended;
}

static uint32_t count_compared(const struct pair_check *check, enum trust worst)
{
	uint32_t count = 0;

	for (enum trust trust = 0; trust <= worst; trust++)
		count += check->tallies[trust].compared;
	return count;
}

static void run_trial(struct pair_check *check, uint32_t trial)
{
	check->values = check->found;
	check->values.trial = trial;
	check->trials++;
	pair_check_run_both(check, trial ? check->most_instructions : UINT64_MAX);
	/* One has ended, so it matters whether the other ever does. */
	if (count_endings(check, ENDING_UNKNOWN) == 1 && count_endings(check, ENDING_EXIT) == 1 &&
	    trial_trust(check) == TRUST_SOUND && check->long_runs_left) {
		uint64_t before = check->instructions;

		check->long_runs_left--;
		pair_check_run_both(check, UINT64_MAX);
		check->instructions = before;
	}
	trial_compare(check);
}

static void try_values(struct pair_check *check, uint32_t trial)
{
	run_trial(check, trial);

	bool is_sound = pair_check_is_sound(check);

	if (is_sound && check->times.is_wanted && count_endings(check, ENDING_EXIT) == 2)
		trial_time_add(check);
	if (!trial || !check->searches_left || is_sound)
		return;

	uint64_t before = check->instructions;

	if (count_endings(check, ENDING_UNKNOWN)) {
		if (!search_for_counts(check, COUNT_WIDE_PERIOD))
			check->most_instructions *= 4;
	} else if (check->trials > LEAST_TRIALS &&
		   count_compared(check, TRUST_SOUND) < check->trials * 3 / 4) {
		search_for_counts(check, INDEX_WIDE_PERIOD);
	}
	check->instructions = before;
}

/* These trials may find more boundaries, which only an input at another leads to. */
static void try_boundaries(struct pair_check *check, uint64_t most_instructions)
{
	struct boundaries *boundaries = &check->boundaries;

	while (check->boundary_instructions < most_instructions &&
	       boundaries_try_next(boundaries)) {
		uint64_t before = check->instructions;

		run_trial(check, boundaries->tried.trial);
		check->boundary_instructions += check->instructions - before;
		check->instructions = before;
	}
	boundaries->tried.part_count = 0;
}

/* Each of the case's own inputs gets a share of the effort, and is tried as timed if need be. */
static void try_input(struct pair_check *check, uint64_t first_instructions, uint32_t *trial)
{
	uint64_t share = check->input + 1, inputs = check->case_script->input_count;
	uint32_t sound = count_compared(check, TRUST_SOUND);
	uint64_t instructions = USUAL_INSTRUCTIONS + LEAST_TRIALS / 2 * first_instructions;

	/* What the open inputs do to the time shows only beside a run without them. */
	if (check->input && check->times.is_wanted && check->has_open_inputs &&
	    check->input >= check->times.input + inputs / MOST_TIMED_INPUTS)
		try_values(check, 0);
	do
		try_values(check, ++*trial);
	while (*trial < (check->has_open_inputs ? MOST_TRIALS : CLOSED_TRIALS) * share / inputs &&
	       (*trial < LEAST_TRIALS * share / inputs ||
		check->instructions < instructions * share / inputs));
	try_boundaries(check, instructions * share / inputs);
	if (check->input && sound == count_compared(check, TRUST_SOUND))
		try_values(check, 0);
}

static bool prepare_both(struct pair_check *check)
{
	return watched_run_prepare(check->runs[0], check->input) &&
	       watched_run_prepare(check->runs[1], check->input);
}

static void try_all(struct pair_check *check)
{
	uint32_t trial = 0, inputs = check->case_script->input_count;

	try_values(check, 0);

	uint64_t first = check->runs[0]->result.instructions + check->runs[1]->result.instructions;
	uint64_t effort = check->same_count ? SAMPLED_SWEEP_INSTRUCTIONS : MOST_SWEEP_INSTRUCTIONS;

	check->most_instructions = SPARE_INSTRUCTIONS + LONGER_THAN_FIRST * first;
	for (; check->input < inputs && !check->obstacle; check->input++) {
		if (check->input && check->input + 1 < inputs &&
		    check->instructions >
			    LEAST_TRIALS * first + effort * (check->input + 1) / inputs)
			check->skipped_inputs++;
		else if (!check->input || prepare_both(check))
			try_input(check, first, &trial);
	}
}

void pair_check_run(struct pair_check *check, struct plan *plan, const struct entrant *against,
		    const struct entrant *entrant)
{
	const struct target *target = against->linked->target;

	arena_clear(check->arena);
	g_ptr_array_set_size(check->outputs, 0);
	*check = (struct pair_check){
		.arena = check->arena,
		.runs = { check->runs[0], check->runs[1] },
		.entrants = { against, entrant },
		.outputs = check->outputs,
		.found = { target->cpu->is_big_endian, target->cpu->address_size },
		/* Whoever writes several cases has chosen the inputs to time. */
		.times.is_wanted = against->sources->experiment->case_count == 1,
		.searches_left = MOST_SEARCHES,
		.long_runs_left = MOST_LONG_RUNS,
	};

	bool is_ready = begin_both(check, plan, NULL);

	if (is_ready && !places_are_of_c(check->places) &&
	    places_may_have_moved_equates(check->places)) {
		check->values = check->found;
		pair_check_run_both(check, UINT64_MAX);
		is_ready = begin_both(check, plan, check->places);
	}
	if (is_ready)
		try_all(check);
	else
		check->obstacle = "a setup does not end on the bare CPU";
}
