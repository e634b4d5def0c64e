/* SPDX-License-Identifier: MIT */
/*
 * Finds the calls. One runs from a routine's first instruction until its return address is off the
 * stack. Going by the stack pointer, and not by pairing calls with returns, is what makes dispatch
 * through a return, dropped returns and switches of task come out right.
 */
#include "lib/profile/state.h"

/* Stack pointers further apart than this are on different stacks. */
#define STACK_REACH 0x2000
#define MAX_TAIL_CALLS 12
/* A label that code merely flows into is followed so many times, in case it is called later. */
#define TRIALS 64
#define LONGEST_CALL_INSTRUCTION 6

static struct profiled_call describe(const struct profiler *profiler, const struct open_call *call,
				     bool is_whole)
{
	const struct call_stack *stack = profiler->stack;
	const struct open_call *caller = call;

	while (caller > stack->calls && (caller == call || !caller->entry->is_routine))
		caller--;
	return (struct profiled_call){
		.routine = call->entry->address,
		.caller = caller == call ? STEP_NO_ADDRESS : caller->entry->address,
		.site = call->site,
		.is_handler = call->is_handler,
		.has_caller = caller != call,
		.is_in_handler = call->handler != NULL,
		.is_in_wait = profiler->waiting.wait && !call->starts_idling,
		.is_whole = is_whole,
		.is_recursive = call->is_recursive,
		.frame = call->frame,
		.clock = call->clock,
		.elapsed = profiler->clock - call->clock,
		.cycles = stack->spent.cycles - call->start.cycles,
		.stalls = stack->spent.stalls - call->start.stalls,
	};
}

static void add_inclusive(const struct open_call *call, const struct spent *now, uint32_t passes)
{
	if (call->is_recursive)
		return;
	call->entry->totals.inclusive += (now->busy_cycles - call->start.busy_cycles) * passes;
	call->entry->totals.stalls += (now->busy_stalls - call->start.busy_stalls) * passes;
}

static void count_call(struct profiler *profiler, const struct open_call *call)
{
	call->entry->totals.calls += profiler->passes;
	profiler->nodes[call->node].totals.calls += profiler->passes;
}

static void leave(struct profiler *profiler, bool is_ended)
{
	struct call_stack *stack = profiler->stack;
	const struct open_call *call = stack->top;
	struct entry_totals *totals = &call->entry->totals;
	uint64_t cycles = stack->spent.cycles - call->start.cycles;
	bool is_whole = is_ended && call->is_all_seen;

	add_inclusive(call, &stack->spent, profiler->passes);
	if (is_whole) {
		totals->least = totals->whole_calls ? MIN(totals->least, cycles) : cycles;
		totals->whole_calls += profiler->passes;
		totals->whole_cycles += cycles * profiler->passes;
		if (cycles > totals->worst.cycles)
			totals->worst = describe(profiler, call, true);
	}
	if (profiler->config.on_call && call->entry->is_routine) {
		struct profiled_call described = describe(profiler, call, is_whole);

		profiler->config.on_call(profiler->config.context, &described);
		note_change(profiler);
	}
	stack->top -= call > stack->calls;
	if (call->starts_idling || call->is_handler)
		wait_end(profiler);
	if (call->is_handler) {
		stack->spent = call->interrupted;
		profiler->waiting = call->interrupted_waiting;
		frames_note_return(profiler, call);
	}
}

static void leave_above(struct profiler *profiler, const struct open_call *kept, bool is_ended)
{
	while (profiler->stack->top > kept)
		leave(profiler, is_ended);
}

static bool is_open(const struct call_stack *stack, const struct routine_entry *entry)
{
	const struct open_call *first = stack->top->handler ? stack->top->handler : stack->calls;

	for (const struct open_call *call = first; call <= stack->top; call++) {
		if (call->entry == entry)
			return true;
	}
	return false;
}

static void open_call(struct profiler *profiler, struct open_call *call,
		      struct routine_entry *entry, uint32_t parent)
{
	call->entry = entry;
	call->node = tree_child(profiler, parent, entry);
	call->site = profiler->site->address;
	call->fault = NULL;
	call->frame = profiler->frames.number;
	call->clock = profiler->clock;
	call->start = profiler->stack->spent;
	call->starts_idling = entry->is_idle && profiler->waiting.wait != profiler->named_wait;
	count_call(profiler, call);
	if (call->starts_idling) {
		wait_end(profiler);
		wait_begin(profiler, profiler->named_wait);
	}
}

static void enter(struct profiler *profiler, struct routine_entry *entry, uint32_t level,
		  bool is_tail, bool is_handler)
{
	struct call_stack *stack = profiler->stack;

	/* No real stack is this deep, so these calls were never going to end. */
	if (stack->top == &stack->calls[MAX_DEPTH - 1])
		leave_above(profiler, stack->calls, false);

	struct open_call *caller = stack->top, *call = caller + 1;
	uint32_t parent =
		is_handler ? 0 : tree_scope_node(profiler, caller->node, profiler->site->scope);
	bool is_listed_open = profiler->is_tree_full && !is_handler && is_open(stack, entry);

	call->level = level;
	call->is_tail = is_tail;
	call->is_handler = is_handler;
	call->is_all_seen = true;
	call->handler = is_handler ? call : caller->handler;
	if (is_handler) {
		call->interrupted = stack->spent;
		call->interrupted_waiting = profiler->waiting;
		profiler->waiting.wait = NULL;
	}
	stack->top = call;
	open_call(profiler, call, entry, parent);
	if (profiler->is_tree_full)
		call->is_recursive = is_listed_open || call->node == parent;
	else
		call->is_recursive =
			call->node == parent || profiler->nodes[call->node].is_recursive;
}

static void start_stack(struct profiler *profiler, struct routine_entry *root, uint32_t level)
{
	struct call_stack *stack = g_new(struct call_stack, 1);

	memset(stack, 0, offsetof(struct call_stack, calls[1]));
	stack->top = stack->calls;
	stack->base = stack->highest = level;
	profiler->stack = stack;
	open_call(profiler, stack->top, root, 0);
}

static void abandon_stack(struct profiler *profiler, struct call_stack *stack)
{
	struct call_stack *present = profiler->stack;
	struct waiting waiting = profiler->waiting;

	profiler->stack = stack;
	profiler->waiting.wait = NULL;
	for (struct open_call *call = stack->calls + 1; call <= stack->top; call++)
		call->interrupted_waiting.wait = NULL;
	leave_above(profiler, stack->calls, false);
	leave(profiler, false);
	g_free(stack);
	profiler->stack = present;
	profiler->waiting = waiting;
}

void calls_abandon(struct profiler *profiler)
{
	while (profiler->parked->len)
		abandon_stack(profiler, g_ptr_array_steal_index(profiler->parked, 0));
	if (profiler->stack)
		abandon_stack(profiler, profiler->stack);
	profiler->stack = NULL;
	profiler->waiting.wait = NULL;
}

/* With no site, the program is somewhere inside a routine. */
void calls_start(struct profiler *profiler, struct site *site, uint32_t stack)
{
	calls_abandon(profiler);
	if (site)
		entry_confirm(profiler, site);
	start_stack(profiler, site ? entry_at(profiler, site) : profiler->outside, stack);
}

static void park_stack(struct profiler *profiler)
{
	note_change(profiler);
	if (profiler->parked->len == MAX_PARKED_STACKS)
		abandon_stack(profiler, g_ptr_array_steal_index(profiler->parked, 0));
	profiler->stack->parked_waiting = profiler->waiting;
	profiler->stack->is_pointer_loaded = false;
	profiler->waiting.wait = NULL;
	if (profiler->stack->top == profiler->stack->calls)
		abandon_stack(profiler, profiler->stack);
	else
		g_ptr_array_add(profiler->parked, profiler->stack);
}

/* The call that a return to this level ends, with all above it. */
static struct open_call *returning_call(struct call_stack *stack, uint32_t level)
{
	struct open_call *call = stack->top;

	while (call > stack->calls && call->level != level)
		call--;
	/*
	 * Labels on the way may have been passed with more on the stack. A real call stops it: its
	 * caller may have pulled its own address, to put it back.
	 */
	for (struct open_call *inner = call;
	     inner > stack->calls + 1 && inner->is_tail && level - inner[-1].level < STACK_REACH;
	     inner--)
		if (inner[-1].level == level)
			call = inner - 1;
	return call > stack->calls ? call : NULL;
}

static void count_open_calls(struct profiler *profiler, struct call_stack *stack)
{
	for (const struct open_call *call = stack->calls; call <= stack->top; call++)
		count_call(profiler, call);
	stack->is_uncounted = false;
}

static struct open_call *resume_task(struct profiler *profiler, uint32_t level)
{
	for (guint i = profiler->parked->len; i-- > 0;) {
		struct open_call *call = returning_call(profiler->parked->pdata[i], level);

		if (!call)
			continue;

		struct call_stack *resumed = g_ptr_array_steal_index(profiler->parked, i);

		park_stack(profiler);
		profiler->stack = resumed;
		profiler->waiting = resumed->parked_waiting;
		if (resumed->is_uncounted)
			count_open_calls(profiler, resumed);
		return call;
	}
	return NULL;
}

/* Ends the calls whose return addresses are gone. Returns the last of them. */
static const struct open_call *unwind(struct profiler *profiler, uint32_t level)
{
	struct call_stack *stack = profiler->stack;
	const struct open_call *ended = NULL;

	if (stack->has_base && (int32_t)(level - stack->base) > 0)
		return NULL;
	while (stack->top > stack->calls && level - stack->top->level < STACK_REACH) {
		ended = stack->top;
		leave(profiler, true);
	}
	return ended;
}

static struct open_call *first_of_tail_calls(const struct call_stack *stack)
{
	struct open_call *call = stack->top;

	while (call->is_tail)
		call--;
	return call;
}

/* A handler may jump back into the loop that dispatched it. */
static bool rejoin_caller(struct profiler *profiler, struct site *site)
{
	struct call_stack *stack = profiler->stack;
	struct extent extent = site_extent(profiler, site);

	for (struct open_call *call = first_of_tail_calls(stack) + 1; call <= stack->top; call++) {
		if (call->site - extent.low < extent.span &&
		    call->entry->address - extent.low > site->address - extent.low) {
			leave_above(profiler, call - 1, true);
			return true;
		}
	}
	return false;
}

/* Whether it was only the next pass of a loop. */
static bool loop_back(struct profiler *profiler, struct routine_entry *entry, enum flow flow)
{
	struct call_stack *stack = profiler->stack;
	struct open_call *call = stack->top;
	bool is_new_call = flow == FLOW_COMPUTED_JUMP;

	for (; call->entry != entry; call--) {
		if (!call->is_tail)
			return false;
		is_new_call |= call->entry->is_routine;
	}
	is_new_call &= entry->is_routine;
	leave_above(profiler, call - (is_new_call && call->is_tail), true);
	entry->is_looped_to |= !is_new_call;
	if (is_new_call && !call->is_tail)
		count_call(profiler, call);
	return !is_new_call || !call->is_tail;
}

/* Whether it is still worth following as a routine. */
static bool note_arrival(struct profiler *profiler, struct site *site, enum flow flow)
{
	struct routine_entry *entry = site->entry;

	if (flow == FLOW_JUMP || flow == FLOW_SHORT_JUMP) {
		entry->is_jumped_far_to |= flow == FLOW_JUMP;
		entry->jumped_from = profiler->site->address;
	} else {
		entry->is_flowed_into = true;
	}
	if (entry->label && !entry->is_flowed_into)
		return true;
	note_change(profiler);
	if (entry->trials++ < TRIALS && profiler->node_count < MAX_NODES / 4)
		return true;
	site->marks &= ~(uint32_t)MARK_ENTRY;
	return false;
}

static void flow_into(struct profiler *profiler, struct site *site, enum flow flow, uint32_t level)
{
	struct call_stack *stack = profiler->stack;
	struct routine_entry *entry = site->marks & MARK_ENTRY ? site->entry : NULL;

	if (entry && loop_back(profiler, entry, flow))
		return;
	if (stack->top->is_tail && !(entry && entry->is_routine) && rejoin_caller(profiler, site))
		flow = FLOW_NEXT;
	if (!entry || (!entry->is_routine && !note_arrival(profiler, site, flow)))
		return;
	if (stack->top - first_of_tail_calls(stack) >= MAX_TAIL_CALLS) {
		if (!entry->is_routine) {
			entry->totals.calls += profiler->passes;
			return;
		}
		leave(profiler, true);
	}
	enter(profiler, entry, level + profiler->instructions->return_size, true, false);
}

static bool is_jump(enum flow flow)
{
	return flow == FLOW_JUMP || flow == FLOW_SHORT_JUMP;
}

/* A switch, or a way into an unrolled loop, stays inside its routine. */
static bool can_start_routine(const struct profiler *profiler, const struct site *site)
{
	const struct map_label *label = code_map_label(profiler->map, site->address);
	struct extent extent = extent_at(profiler, site->address);
	uint32_t offset;

	if (code_map_is_inside_function(profiler->map, site->address))
		return false;
	if (label)
		return label->kind != LABEL_LOCAL;
	return !code_map_owner(profiler->map, site->address, &offset) ||
	       profiler->site->address - extent.low >= extent.span;
}

static void dispatch(struct profiler *profiler, struct site *site, uint32_t level)
{
	const struct open_call *ended = unwind(profiler, level);
	bool is_known = site->entry && site->entry->is_routine;
	bool has_label = site->entry && site->entry->label;

	if (ended && !ended->is_tail &&
	    site->address - ended->site - 1 < LONGEST_CALL_INSTRUCTION && !has_label) {
		flow_into(profiler, site, FLOW_NEXT, level);
		return;
	}
	if (!is_known && is_jump(site->flow)) {
		profiler->is_forwarding = true;
		return;
	}
	if (!is_known && !site->is_inside) {
		if (can_start_routine(profiler, site))
			entry_confirm(profiler, site);
		else
			site->is_inside = true;
	}
	flow_into(profiler, site, FLOW_COMPUTED_JUMP, level);
}

static void return_to(struct profiler *profiler, struct site *site, uint32_t level)
{
	struct call_stack *stack = profiler->stack;
	struct open_call *call = returning_call(stack, level);
	bool is_far = stack->top > stack->calls &&
		      level - stack->top->level + STACK_REACH >= 2 * STACK_REACH;
	bool may_switch = is_far || stack->is_pointer_loaded || stack->top == stack->calls;

	if (!call && may_switch)
		call = resume_task(profiler, level);
	if (call) {
		bool is_resumed = call->is_handler;

		for (struct open_call *ended = call; ended <= profiler->stack->top; ended++)
			ended->entry->has_returned = true;
		leave_above(profiler, call - 1, true);
		profiler->stack->is_pointer_loaded = false;
		if (!is_resumed && site->marks & MARK_ENTRY)
			flow_into(profiler, site, FLOW_NEXT, level);
	} else if (is_far || (stack->is_pointer_loaded && stack->top > stack->calls)) {
		park_stack(profiler);
		start_stack(profiler, profiler->outside, level);
		profiler->stack->has_base = true;
		flow_into(profiler, site, FLOW_JUMP, level);
	} else if (first_of_tail_calls(stack)->entry == profiler->outside &&
		   (int32_t)(level - stack->highest) > 0) {
		/* From a call whose start was not seen. */
		leave_above(profiler, stack->calls, true);
		stack->base = level;
	} else {
		dispatch(profiler, site, level);
	}
}

static void load_stack_pointer(struct profiler *profiler, uint32_t level)
{
	struct call_stack *stack = profiler->stack;

	stack->is_pointer_loaded = !unwind(profiler, level);
	if (first_of_tail_calls(stack) == stack->calls) {
		stack->has_base = true;
		stack->base = stack->highest = level;
		stack->is_pointer_loaded = false;
	}
}

static void call_routine(struct profiler *profiler, struct site *site, uint32_t level)
{
	struct routine_entry *entry = entry_at(profiler, site);

	if (!entry->is_called) {
		entry_confirm(profiler, site);
		entry->is_called = true;
	}
	enter(profiler, entry, level, false, false);
	profiler->stack->top->fault = profiler->fault;
	profiler->is_forwarding = is_jump(site->flow) && !entry->label;
}

static void jump_to(struct profiler *profiler, struct site *site, uint32_t level)
{
	struct routine_entry *stub = profiler->stack->top->entry;

	if (!profiler->is_forwarding) {
		unwind(profiler, level);
		if (!site->entry && !code_map_label(profiler->map, site->address) &&
		    !code_map_is_inside_function(profiler->map, site->address))
			entry_at(profiler, site);
		flow_into(profiler, site, profiler->flow, level);
		return;
	}
	profiler->is_forwarding = false;
	if (stub->address == profiler->site->address && !stub->label)
		stub->is_stub = site->entry && site->entry->label;
	dispatch(profiler, site, level);
}

void calls_arrive(struct profiler *profiler, struct site *site, const struct cpu_step *last)
{
	switch (profiler->flow) {
	case FLOW_CALL:
		call_routine(profiler, site, last[-1].stack);
		break;
	case FLOW_RETURN:
		return_to(profiler, site, last->stack);
		break;
	case FLOW_COMPUTED_JUMP:
		dispatch(profiler, site, last->stack);
		break;
	case FLOW_JUMP:
	case FLOW_SHORT_JUMP:
		jump_to(profiler, site, last->stack);
		break;
	case FLOW_STACK_LOADED:
		load_stack_pointer(profiler, last->stack);
		flow_into(profiler, site, FLOW_NEXT, last->stack);
		break;
	default:
		flow_into(profiler, site, profiler->flow, last->stack);
	}
	if (profiler->stack->top == profiler->stack->calls &&
	    (int32_t)(last->stack - profiler->stack->highest) > 0)
		profiler->stack->highest = last->stack;
}

void calls_interrupt(struct profiler *profiler, struct site *handler, uint32_t stack)
{
	entry_confirm(profiler, handler);
	entry_at(profiler, handler)->is_handler = entry_at(profiler, handler)->is_called = true;
	profiler->is_forwarding = false;
	enter(profiler, entry_at(profiler, handler), stack, false, true);
}

/* The way into a handler is no part of its call. */
void calls_begin_handler(struct profiler *profiler, const struct site *site)
{
	profiler->stack->top->start = profiler->stack->spent;
	profiler->stack->top->clock = profiler->clock;
	profiler->is_forwarding = is_jump(site->flow) && !profiler->stack->top->entry->label;
}

static struct call_stack *any_stack(const struct profiler *profiler, size_t index)
{
	if (index < profiler->parked->len)
		return profiler->parked->pdata[index];
	return index == profiler->parked->len ? profiler->stack : NULL;
}

/* The calls that are open count as the first. */
void calls_restart_totals(struct profiler *profiler)
{
	struct call_stack *stack;

	for (size_t i = 0; (stack = any_stack(profiler, i)); i++) {
		stack->spent.busy_cycles = stack->spent.busy_stalls = 0;
		for (struct open_call *call = stack->calls; call <= stack->top; call++) {
			call->start.busy_cycles = call->start.busy_stalls = 0;
			call->interrupted.busy_cycles = call->interrupted.busy_stalls = 0;
		}
		stack->is_uncounted = true;
	}
	if (profiler->stack)
		count_open_calls(profiler, profiler->stack);
}

void calls_add_open_totals(struct profiler *profiler)
{
	const struct call_stack *stack;

	for (size_t i = 0; (stack = any_stack(profiler, i)); i++) {
		struct spent now = stack->spent;

		for (size_t depth = (size_t)(stack->top - stack->calls) + 1; depth-- > 0;) {
			add_inclusive(&stack->calls[depth], &now, 1);
			if (stack->calls[depth].is_handler)
				now = stack->calls[depth].interrupted;
		}
	}
}
