/* SPDX-License-Identifier: MIT */
/* Takes the steps. Most only add to their site; time is booked when one needs a closer look. */
#include "lib/base/speed.h"
#include "lib/profile/state.h"

SPECIALISED void book(struct profiler *profiler, uint32_t clock, uint32_t all_cycles)
{
	uint32_t pass_clocks = clock - (uint32_t)profiler->clock,
		 pass_cycles = all_cycles - profiler->cycles,
		 pass_stalls = pass_clocks - pass_cycles;
	uint32_t elapsed = pass_clocks * profiler->passes, cycles = pass_cycles * profiler->passes,
		 stalls = elapsed - cycles;
	struct node_totals *node = &profiler->nodes[profiler->node].totals;
	struct frame_cost *frame = &profiler->frames.row.cost;
	struct call_stack *stack = profiler->stack;

	profiler->clock += pass_clocks;
	profiler->cycles = all_cycles;
	if (G_UNLIKELY(!stack || profiler->is_filing)) {
		profiler->frames.row.has_filing |= profiler->is_filing;
		frame->unknown += elapsed;
		node->unknown += elapsed;
		node->frame_busy += elapsed;
		return;
	}
	stack->spent.cycles += pass_cycles;
	stack->spent.stalls += pass_stalls;
	if (profiler->waiting.wait) {
		frame->idle += elapsed;
		node->idle += elapsed;
		if (!profiler->config.counts_everything)
			return;
	} else {
		*(stack->top->handler ? &frame->interrupts : &frame->work) += cycles;
		frame->stalls += stalls;
		node->frame_busy += elapsed;
	}
	if (G_UNLIKELY(profiler->is_entering_handler))
		return;
	node->cycles += cycles;
	node->stalls += stalls;
	stack->spent.busy_cycles += pass_cycles;
	stack->spent.busy_stalls += pass_stalls;
}

void steps_book(struct profiler *profiler, uint32_t clock, uint32_t cycles)
{
	book(profiler, clock, cycles);
}

static void count_inlined_calls(struct profiler *profiler, const struct site *site)
{
	uint32_t node = profiler->node;

	if (site->scope == profiler->site->scope && site->address <= profiler->site->address &&
	    profiler->flow < FLOW_CALL)
		return;
	for (unsigned i = 0; i < site->inlined_calls && node; i++) {
		profiler->nodes[node].totals.calls += profiler->passes;
		profiler->nodes[node].entry->totals.calls += profiler->passes;
		node = profiler->nodes[node].parent;
	}
}

/* Says what the steps to come must differ in, to need a closer look. */
static void set_watch(struct profiler *profiler, struct site *site)
{
	const struct open_call *top = profiler->stack->top;
	const struct known_wait *wait = profiler->waiting.wait;
	bool is_in_loop = wait && wait != profiler->named_wait;
	struct extent extent = { 0, UINT32_MAX };

	if (top->is_tail && !is_in_loop) {
		extent = site_extent(profiler, site);
		/* What lies before a label that was jumped to belongs to the caller. */
		if (top->entry->address - extent.low <= site->address - extent.low) {
			extent.span -= top->entry->address - extent.low;
			extent.low = top->entry->address;
		}
	}
	profiler->extent = extent;
	profiler->watched = is_in_loop ? wait->mark : MARK_ENTRY | MARK_WAIT | MARK_INLINED_CALL;
	profiler->first_turn = is_in_loop ? FLOW_COMPUTED_JUMP : FLOW_SHORT_JUMP;
	profiler->scope = site->scope;
	profiler->node =
		site->scope ? tree_scope_node(profiler, top->node, site->scope) : top->node;
}

/* Follows the step before to where it led. */
static void arrive(struct profiler *profiler, struct site *site, const struct cpu_step *last)
{
	bool is_filing = is_filing_address(profiler, site->address);

	if (!profiler->stack)
		calls_start(profiler, last->code == STEP_RESET && !is_filing ? site : NULL,
			    last->stack);
	else if ((last->code <= STEP_OPCODE || last->code & STEP_TRAPPED) &&
		 !(is_filing && profiler->is_filing))
		calls_arrive(profiler, site, last);
	profiler->is_filing = false;
}

/* Only the ways in and out are followed. The calls that wait for it stay open, but are not whole.
 */
static void take_filing_step(struct profiler *profiler, const struct cpu_step *step)
{
	struct site *site = site_at(profiler, step->address);

	arrive(profiler, site, step - 1);
	wait_end(profiler);
	for (struct open_call *call = profiler->stack->calls; call <= profiler->stack->top; call++)
		call->is_all_seen = false;
	site->flow = (uint8_t)profiler->instructions->flow(step->code & STEP_OPCODE);
	profiler->site = site;
	profiler->node = tree_child(profiler, 0, profiler->filing);
	profiler->is_filing = true;
}

static struct site *take_instruction(struct profiler *profiler, const struct cpu_step *step)
{
	struct site *site = site_at(profiler, step->address);
	uint32_t opcode = step->code & STEP_OPCODE;
	bool is_new = site->code != opcode;

	if (G_UNLIKELY(is_new)) {
		site_take_code(profiler, site, step);
		profiler->frames.has_returned |=
			step->address && step->address == profiler->config.end_address;
	}
	arrive(profiler, site, step - 1);
	if (G_UNLIKELY(step[-1].code == STEP_INTERRUPTED))
		calls_begin_handler(profiler, site);
	waits_arrive(profiler, site, step);
	set_watch(profiler, site);
	if (G_UNLIKELY(is_new))
		site->node = profiler->node;
	if (G_UNLIKELY(site->inlined_calls))
		count_inlined_calls(profiler, site);
	profiler->fault = step->code & STEP_TRAPPED && profiler->instructions->fault
				  ? profiler->instructions->fault(step->read)
				  : NULL;
	return site;
}

static void take_interrupt(struct profiler *profiler, const struct cpu_step *step)
{
	struct site *handler = site_at(profiler, step->address);

	arrive(profiler, site_at(profiler, step->read), step - 1);
	if (step[-1].code == STEP_INTERRUPTED)
		calls_begin_handler(profiler, site_at(profiler, step->read));
	frames_note_interrupt(profiler);
	calls_interrupt(profiler, handler, step[-1].stack);
	profiler->stack->top->site = step->read;
	profiler->is_ever_interrupted = profiler->is_entering_handler = true;
	profiler->node = profiler->stack->top->node;
}

static struct routine_entry *unknown_entry(struct profiler *profiler, uint32_t area_number)
{
	struct routine_entry **entry = &profiler->unknown_by_area[area_number];

	if (area_number && !*entry)
		*entry = entry_new(
			profiler, STEP_NO_ADDRESS,
			arena_printf(profiler->arena, "(unknown, in %s)",
				     profiler->config.machine->areas[area_number - 1].name));
	return area_number ? *entry : profiler->unknown;
}

static void take_other_step(struct profiler *profiler, const struct cpu_step *step)
{
	if (step->code == STEP_INTERRUPTED) {
		take_interrupt(profiler, step);
	} else if (step->code == STEP_UNKNOWN || step->code == STEP_RESET) {
		calls_abandon(profiler);
		profiler->node = tree_child(profiler, 0, unknown_entry(profiler, step->extension));
	} else if (step->code == STEP_HALTED) {
		profiler->halt = profiler->instructions->halt_cause;
	} else if (step->code == STEP_LOCKED_OUT) {
		profiler->halt = "a lock-out by the machine";
	} else if (!profiler->waiting.wait) {
		if (!profiler->stack)
			calls_start(profiler, NULL, step->stack);
		profiler->node = profiler->stack->top->node;
		wait_begin(profiler, profiler->stop);
	}
}

/* Returns the step's site, if it is an instruction. */
static G_GNUC_NO_INLINE struct site *look_closer(struct profiler *profiler,
						 const struct cpu_step *step)
{
	const struct cpu_step *last = step - 1;

	book(profiler, last->clock, last->cycles);
	profiler->is_entering_handler = false;
	profiler->flow = last->code <= STEP_OPCODE   ? profiler->site->flow
			 : last->code & STEP_TRAPPED ? FLOW_CALL
						     : FLOW_NEXT;
	if (G_UNLIKELY(step->code > (STEP_TRAPPED | STEP_OPCODE)))
		take_other_step(profiler, step);
	else if (G_UNLIKELY(is_filing_address(profiler, step->address)))
		take_filing_step(profiler, step);
	else
		return take_instruction(profiler, step);
	note_change(profiler);
	return NULL;
}

static G_GNUC_NO_INLINE void note_write(struct profiler *profiler, const struct cpu_step *step)
{
	for (const struct port *port = profiler->machine->ports; port->kind != PORT_MEMORY;
	     port++) {
		if (port->is_video && step->written >= port->first && step->written <= port->last) {
			/* One source gives that stall to this step, and another to the next. */
			uint32_t clocks =
				MAX(step->clock - step[-1].clock,
				    step->cycles - step[-1].cycles + port->transfer_clocks);

			frames_note_video(profiler, full_clock(profiler, step[-1].clock + clocks));
			return;
		}
	}
}

/* Of the profiler, as steps that need no closer look leave it. Apart, to stay in registers. */
struct watch {
	uint32_t marks;
	struct extent extent;
	const struct scope *scope;
	enum flow first_turn;
	size_t is_idle;
};

SPECIALISED struct watch watch_of(const struct profiler *profiler)
{
	return (struct watch){ profiler->watched, profiler->extent, profiler->scope,
			       profiler->first_turn, profiler->waiting.wait != NULL };
}

SPECIALISED bool is_plain(const struct watch *watch, struct site *site, const struct cpu_step *step)
{
	if (step->address <= step[-1].address)
		site->patience--;
	return site->code == step->code && site->patience && !(site->marks & watch->marks) &&
	       site->scope == watch->scope &&
	       step->address - watch->extent.low < watch->extent.span;
}

/* `sites` has each step's, if it was known beforehand. */
static void take_located_steps(struct profiler *profiler, const struct cpu_step *step,
			       const struct cpu_step *end, struct site *const *sites)
{
	struct watch watch = watch_of(profiler);
	struct site *last_site = profiler->site;
	bool needs_look = profiler->needs_look;
	uint32_t video_start = profiler->video_start, video_size = profiler->video_size;

	for (; step < end; step++) {
		struct site *site = *sites++;

		if (G_UNLIKELY(!site))
			site = site_find(profiler, step->address);
		if (G_UNLIKELY(!site || !is_plain(&watch, site, step) || needs_look)) {
			profiler->site = last_site;
			site = look_closer(profiler, step);
			watch = watch_of(profiler);
			needs_look = true;
			if (!site)
				continue;
		}
		site_add_runs(site, watch.is_idle, step, 1);
		needs_look = site->flow >= watch.first_turn || step->code > STEP_OPCODE;
		last_site = site;
		if (G_UNLIKELY(step->written - video_start < video_size))
			note_write(profiler, step);
	}
	profiler->site = last_site;
	profiler->needs_look = needs_look;
}

/* Finding the sites first spares each step from waiting for the look-up of the one before. */
void steps_take(struct profiler *profiler, const struct cpu_step *step, size_t count)
{
	struct site *sites[MAX_TAKEN_STEPS];

	for (size_t i = 0; i < count; i++)
		sites[i] = site_find(profiler, step[i].address);
	take_located_steps(profiler, step, step + count, sites);
}
