/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/check/watched_run.h"

#include "kinds/routines/builder/check/c_check.h"

#define KEY_FLAGS 0x1000100
#define FIRST_TRIAL_WITH_FLAGS 4

/* A stack pointer that is moved further than this serves to fill a buffer. */
#define DEEPEST_STACK 0x400

/* How far code may move an input, in units of its own, that is still taken for a pointer. */
#define M68K_POINTER_REACH 0x8000
#define M6502_POINTER_REACH 2

#define FOR_EACH_REGISTER(number, bytes)                \
	for (uint64_t left = (bytes)&LOW_BYTES, number; \
	     left && ((number) = (uint64_t)__builtin_ctzll(left) / 4, true); left &= left - 1)

static struct holding *register_holding(const struct watched_run *run, uint64_t number)
{
	return &run->places->registers[number].sides[run->side];
}

static uint32_t register_value(const struct watched_run *run, uint64_t number)
{
	return run->places->uses->register_value(&run->rehearsal.console, (unsigned)number);
}

/* A 68000's uses are kept by address, and a 6502's by opcode. */
static inline const struct instruction_use *describe(struct watched_run *run)
{
	const struct bare_console *console = &run->rehearsal.console;
	const struct cpu_uses *uses = run->places->uses;
	uint16_t opcode =
		uses->find_operands ? watched_peek(run, console->pc) : console->m68k.queue[0];
	uint32_t pc = uses->find_operands ? 0 : console->pc;
	struct known_instruction *known =
		&run->known[uses->find_operands ? opcode : pc / 2 % KNOWN_INSTRUCTIONS];

	if (!known->is_known || known->pc != pc || known->opcode != opcode) {
		known->pc = pc;
		known->opcode = opcode;
		known->is_known = true;
		uses->describe(console, watched_peek, run, &known->use);
	} else if (uses->find_operands &&
		   (known->use.has_load_address || known->use.has_constant)) {
		uses->find_operands(console, watched_peek, run, opcode, &known->use);
	}
	return &known->use;
}

static uint32_t starting_value(struct watched_run *run, struct place *input)
{
	uint32_t value = input->sides[run->side].start;

	for (unsigned i = 1; input->number < 0 && i < input->width; i++)
		value = value << 8 |
			watched_holding(run, places_after(run->places, input, i))->start;
	return input->width == 2 ? (uint32_t)(int16_t)value : value;
}

/* An input that is used as an address, more or less as it came, is a pointer. */
static void learn_pointer(struct watched_run *run, const struct addressing *way,
			  struct place *input)
{
	bool is_in_memory = way->base == FROM_MEMORY;

	if (!is_in_memory && input->width == 1)
		return;

	uint32_t reach = is_in_memory ? M6502_POINTER_REACH : M68K_POINTER_REACH;
	uint32_t used = is_in_memory ? watched_peek(run, run->use->pointer_high)
				     : register_value(run, (uint64_t)way->base);

	if (input->number >= (int)run->places->uses->first_pointer ||
	    used - starting_value(run, input) + reach <= 2 * reach) {
		places_make_pointer(run->places, input);
		run->result.has_new_pointer = true;
	}
}

static inline void note_base(struct watched_run *run, const struct addressing *way)
{
	struct place *input = watched_base_origin(run, way);

	if (input && input->role != INPUT_POINTER)
		learn_pointer(run, way, input);
}

static void note_reads(struct watched_run *run, const struct instruction_use *use)
{
	uint64_t fresh = use->reads & ~(run->written_bytes | run->read_bytes);

	FOR_EACH_REGISTER(number, fresh | fresh >> 1 | fresh >> 2 | fresh >> 3)
	{
		struct holding *holding = register_holding(run, number);

		if (holding->is_varied && !holding->is_input)
			watched_add_input(run, &run->places->registers[number]);
		holding->is_input = true;
		run->read_bytes |= fresh;
	}
	/* A pointer or an index that it moves along is its own, though the last step goes unused.
	 */
	run->stepped |= use->addresses & run->written_bytes;
	run->unread &= ~use->reads;
	if (use->reads_flags) {
		run->result.reads_flags = true;
		run->unread &= ~run->flagged_registers;
		for (unsigned i = 0; i < run->flagged_count; i++)
			run->flagged[i]->sides[run->side].is_unread = false;
	}
}

static void note_writes(struct watched_run *run, const struct instruction_use *use)
{
	unsigned operand = 0;

	FOR_EACH_REGISTER(number, use->copies == FROM_ITSELF ? 0 : use->writes)
	register_holding(run, number)->origin =
		use->copies == FROM_MEMORY ? run->loaded[operand++]
		: use->copies >= 0	   ? register_holding(run, (uint64_t)use->copies)->origin
					   : NULL;
	run->written_bytes |= use->writes | use->steps;
	run->arguments |= use->writes;
	run->unread |= use->tests_result ? 0 : use->writes | use->steps;
	if (use->sets_flags) {
		run->flagged_registers = use->writes;
		run->flagged_count = run->stored_count;
		if (run->stored_count)
			memcpy(run->flagged, run->stored, sizeof(run->flagged));
	}
}

static void note_call(struct watched_run *run, const char *name)
{
	struct run_result *result = &run->result;

	if (result->call_count < MOST_CALLS) {
		struct stub_call *call = &run->calls[result->call_count];

		call->name = name;
		call->arguments = run->arguments & run->unread & LOW_BYTES;
		FOR_EACH_REGISTER(number, call->arguments)
		call->values[number] = register_value(run, number);
		if (places_are_of_c(run->places))
			result->has_unknown_call |= !c_check_read_call(run, call);
	}
	result->call_count++;
	result->call_digest = digest_fold(result->call_digest, g_str_hash(name));
	run->arguments = 0;
}

static void stop(struct watched_run *run, enum run_ending ending)
{
	run->result.ending = ending;
	run->rehearsal.console.clocks = run->rehearsal.timeout_clocks;
}

/* Memory that nobody filled holds this trial's noise, which is no program. */
static bool is_lost(struct watched_run *run)
{
	uint32_t pc = run->rehearsal.console.pc;

	if (range_holds(run->rehearsal.running->block, pc))
		return false;

	struct place *place = places_find(run->places, run->side, pc);

	FOR_EACH (stub, run->stubs)
		if (stub->value == pc)
			return false;
	if (place && !watched_holding(run, place)->is_varied)
		return false;
	return !(place && place->sides[run->side].is_written) &&
	       !linked_variant_may_use(run->rehearsal.linked, pc);
}

static void step_variant(struct watched_run *run)
{
	struct bare_console *console = &run->rehearsal.console;
	const struct cpu_uses *uses = run->places->uses;

	run->result.is_lost = is_lost(run);
	if (run->result.is_lost || run->result.instructions++ == run->most_instructions) {
		stop(run, run->result.is_lost ? ENDING_CRASH : ENDING_UNKNOWN);
		return;
	}
	FOR_EACH (stub, run->stubs)
		if (stub->value == console->pc)
			note_call(run, stub->name);

	const struct instruction_use *use = run->use = describe(run);

	if (use->has_load_address && use->load_size)
		run->next_load = (use->load_address +
				  (uses->find_operands ? 0 : watched_index(run, &use->load))) &
				 run->places->target->cpu->address_mask;
	run->loaded_bytes = run->stored_count = 0;
	run->loaded[0] = NULL;
	while (run->loaded_count > 1)
		run->loaded[--run->loaded_count] = NULL;
	run->pointer_origin = use->load.base == FROM_MEMORY ? watched_read_pointer(run) : NULL;
	if (use->has_constant && run->result.instructions < KNOWN_INSTRUCTIONS)
		input_values_add_constant(run->found, use->constant);
	note_base(run, &use->load);
	note_base(run, &use->store);
	note_reads(run, use);
	if (use->compares)
		watched_comparison_step(run);
	else
		run->plain_cpu->step(console);
	note_writes(run, use);
	run->use = NULL;
	run->next_load = NO_ADDRESS;
	run->has_jumped = use->jumps;

	uint32_t stack = register_value(run, uses->stack_pointer);

	if (register_holding(run, uses->stack_pointer)->start - stack <= DEEPEST_STACK)
		run->lowest_stack = MIN(run->lowest_stack, stack);
	if (run->result.has_new_pointer)
		stop(run, ENDING_UNKNOWN);
}

/* What it does inside the variant's own routines leaves nothing in registers on purpose. */
static void step_setup(struct watched_run *run)
{
	struct bare_console *console = &run->rehearsal.console;
	const struct instruction_use *use = describe(run);
	bool is_own = range_holds(run->rehearsal.running->block, console->pc);
	uint64_t pointers = ~UINT64_C(0) << 4 * run->places->uses->first_pointer;

	run->unread &= ~(is_own ? use->reads & ~pointers : use->reads | use->writes);
	run->unread |= use->writes & (is_own ? ~UINT64_C(0) : pointers);
	run->plain_cpu->step(console);
}

static void step(struct bare_console *console)
{
	struct watched_run *run = console->m68k.context;

	if (run->watching == WATCHING_VARIANT)
		step_variant(run);
	else if (run->watching == WATCHING_SETUP)
		step_setup(run);
	else
		run->plain_cpu->step(console);
}

struct watched_run *watched_run_new(struct arena *arena, const struct target *target)
{
	struct watched_run *run = arena_alloc(arena, sizeof(*run));
	struct bare_console *console = &run->rehearsal.console;

	run->rehearsal = *rehearsal_new(arena, target);
	run->next_load = NO_ADDRESS;
	run->written = ARENA_ADOPT(arena, g_ptr_array_new(), g_ptr_array_unref);
	bare_console_init(console, target->machine, &watched_bus, run);
	run->plain_cpu = console->cpu;
	run->cpu = (struct bare_cpu){ console->cpu->reset, step };
	console->cpu = &run->cpu;
	return run;
}

void watched_run_begin(struct watched_run *run, const struct image *image,
		       const struct linked_variant *linked, const struct case_script *case_script,
		       uint64_t timeout_clocks)
{
	uint32_t start = image->target->rom.first;
	uint32_t first = MAX(linked->variant->block.first, start);
	uint32_t last = MIN(linked->variant->block.last, start + image->rom->len - 1);

	run->rom.first = first;
	run->rom.size = image->rom->len && first <= last ? last - first + 1 : 0;
	run->rom.bytes = run->rom.size ? image->rom->data + (first - start) : NULL;
	memset(run->known, 0, sizeof(run->known));
	rehearsal_begin(&run->rehearsal, image, linked, case_script, timeout_clocks);
}

bool watched_run_prepare(struct watched_run *run, uint32_t input)
{
	run->unread = 0;
	run->watching = input == 0 ? WATCHING_SETUP : WATCHING_NOTHING;

	bool is_ready = rehearsal_prepare(&run->rehearsal, input);

	run->watching = WATCHING_NOTHING;
	memcpy(run->prepared, run->rehearsal.workspace, sizeof(run->prepared));
	/* What a setup writes and does not use itself is meant for the variant. */
	FOR_EACH_REGISTER(number, run->unread)
	run->places->registers[number].set_bits = UINT32_MAX;
	return is_ready;
}

static void put_registers(struct watched_run *run)
{
	const struct target *target = run->places->target;
	const struct cpu_uses *uses = run->places->uses;
	uint8_t *workspace = run->rehearsal.workspace;
	uint32_t all = UINT32_MAX >> (32 - 8 * uses->register_size);
	uint8_t flags = run->values->trial >= FIRST_TRIAL_WITH_FLAGS
				? uses->input_flags & ~run->places->set_flags
				: 0;

	memcpy(workspace, run->prepared, sizeof(run->prepared));
	for (unsigned number = 0; number < uses->register_count; number++) {
		struct place *place = &run->places->registers[number];
		struct holding *holding = &place->sides[run->side];
		uint8_t *bytes = workspace + number * uses->register_size;
		uint32_t value = target_get(target, bytes, uses->register_size);
		uint32_t open = number == uses->stack_pointer ? 0 : all & ~place->set_bits;

		if (open)
			value = (value & ~open) | (watched_input_value(run, place, value) & open);
		target_put(target, bytes, uses->register_size, value);
		holding->run = run->number;
		holding->start = value;
		holding->is_varied = open;
		holding->is_input = false;
		holding->origin = open == all ? place : NULL;
	}
	run->result.starting_flags = flags & (uint8_t)input_values_noise(run->values, KEY_FLAGS);
	workspace[uses->flags_offset] |= run->result.starting_flags;
}

static const char *exit_reached(const struct watched_run *run)
{
	const struct placement *placement = run->rehearsal.linked->variant;

	for (unsigned exit = EXIT_NUMBER_END; exit < placement->exit_names->len; exit++)
		if (run->rehearsal.console.pc ==
		    (placement->stubs[exit] & run->places->target->cpu->address_mask))
			return placement->exit_names->pdata[exit];
	return EXIT_RETURN;
}

static void take_registers(struct watched_run *run)
{
	const struct target *target = run->places->target;
	const struct cpu_uses *uses = run->places->uses;
	struct run_result *result = &run->result;
	struct holding *stack = register_holding(run, uses->stack_pointer);
	bool has_returned = result->exit && g_str_equal(result->exit, EXIT_RETURN);

	for (unsigned number = 0; number < uses->register_count; number++) {
		struct holding *holding = register_holding(run, number);

		holding->value = register_value(run, number);
		holding->is_written = run->written_bytes >> 4 * number & 1;
		holding->is_unread = (run->unread & ~run->stepped) >> 4 * number & 1;
	}
	result->flags = run->rehearsal.workspace[uses->flags_offset] & uses->input_flags;
	result->dead_stack =
		(struct range){ usual_address(target, uses->stack_base + run->lowest_stack),
				usual_address(target, uses->stack_base + stack->value - 1) };
	/* So that a return leaves the stack as the end of the text does. */
	if (!has_returned)
		stack->value += target->cpu->address_size;
	stack->value &= UINT32_MAX >> (32 - 8 * uses->register_size);
	stack->is_written = stack->is_unread = true;
}

void watched_run_try(struct watched_run *run, uint64_t most_instructions)
{
	const struct rehearsal *rehearsal = &run->rehearsal;

	run->number++;
	run->most_instructions = most_instructions;
	run->result = (struct run_result){ .ending = ENDING_EXIT };
	run->written_bytes = run->read_bytes = run->unread = run->stepped = run->arguments = 0;
	run->flagged_registers = run->flagged_count = 0;
	run->lowest_stack = UINT32_MAX;
	memset(run->device_reads, 0, sizeof(run->device_reads));
	g_ptr_array_set_size(run->written, 0);
	boundaries_start_run(run->boundaries, run->values->trial, run->side);
	put_registers(run);
	c_check_put_arguments(run);
	run->watching = WATCHING_VARIANT;
	rehearsal_launch(&run->rehearsal);
	run->watching = WATCHING_NOTHING;
	if (run->result.ending == ENDING_EXIT && rehearsal->ending != RUN_EXITED)
		run->result.ending = rehearsal->ending == RUN_HUNG ? ENDING_HANG : ENDING_CRASH;
	/* An exception leaves the CPU at its handler in the harness. */
	run->result.is_lost |= run->result.ending == ENDING_CRASH && run->has_jumped;
	if (run->result.ending == ENDING_EXIT)
		run->result.exit = exit_reached(run);
	take_registers(run);
}
