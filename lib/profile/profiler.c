/* SPDX-License-Identifier: MIT */
/* A profiler's life, and the cutting of its stream into frames. */
#include "lib/profile/state.h"

/* A fault whose handler has not returned in so many frames is a crash. */
#define CRASH_FRAMES 3

static void drain(struct step_stream *stream);

static void find_video_ports(struct profiler *profiler)
{
	uint32_t last = 0;

	profiler->video_start = UINT32_MAX;
	for (const struct port *port = profiler->machine->ports; port->kind != PORT_MEMORY;
	     port++) {
		if (port->is_video) {
			profiler->video_start = MIN(profiler->video_start, port->first);
			last = MAX(last, port->last);
		}
	}
	profiler->video_size = last + 1 - profiler->video_start;
}

struct profiler *profiler_new(const struct profiler_config *config)
{
	struct profiler *profiler = g_new0(struct profiler, 1);
	struct arena *arena = profiler->arena = arena_new();
	struct frames *frames = &profiler->frames;

	profiler->config = *config;
	profiler->machine = machine_ports_of(config->machine);
	profiler->instructions =
		config->instructions ? config->instructions : profiler->machine->instructions;
	profiler->address_mask = (1U << profiler->instructions->address_bits) - 1;
	profiler->map =
		code_map_new(arena, &profiler->config, profiler->instructions->address_bits);
	profiler->nodes = g_new0(struct node, 1);
	profiler->node_count = profiler->passes = 1;
	profiler->parked =
		ARENA_ADOPT(arena, g_ptr_array_new_with_free_func(g_free), g_ptr_array_unref);
	profiler->waits = ARENA_ADOPT(arena, g_ptr_array_new(), g_ptr_array_unref);
	profiler->stop = wait_new(profiler, PORT_MEMORY);
	profiler->named_wait = wait_new(profiler, PORT_MEMORY);
	profiler->stop->ends_turns = profiler->named_wait->ends_turns = true;
	frames->rows = ARENA_ADOPT(arena, g_array_new(false, false, sizeof(struct frame_row)),
				   g_array_unref);
	frames->node_costs = ARENA_ADOPT(arena, g_array_new(false, false, sizeof(struct node_cost)),
					 g_array_unref);
	frames->costs = node_costs_writer_new();
	sites_start(profiler);
	find_video_ports(profiler);
	return profiler;
}

void profiler_free(struct profiler *profiler)
{
	if (!profiler)
		return;
	if (profiler->frames.costs)
		node_costs_finish(profiler->frames.costs, profiler->arena);
	arena_free(profiler->report_arena);
	arena_free(profiler->arena);
	g_free(profiler->stack);
	g_free(profiler->nodes);
	g_free(profiler);
}

struct step_stream *profiler_start(struct profiler *profiler, uint64_t clock, uint32_t cycles,
				   uint32_t stack)
{
	struct step_stream *stream = &profiler->stream;

	profiler->clock = clock;
	profiler->cycles = cycles;
	profiler->needs_look = true;
	for (size_t i = 0; i < KEPT_STEPS; i++)
		profiler->steps[i] =
			(struct cpu_step){ 0, STEP_RESET, (uint32_t)clock, cycles, .stack = stack };
	stream->next = profiler->taken = profiler->steps + KEPT_STEPS;
	stream->end = stream->next + BATCH_STEPS;
	stream->drain = drain;
	memset(stream->pauses, 0xff, sizeof(stream->pauses));
	frames_start(profiler);
	return stream;
}

static bool is_done(const struct profiler *profiler)
{
	const struct frames *frames = &profiler->frames;

	return frames->is_closed && !frames->pace_deadline && !frames->is_last_in_doubt;
}

/* The first step that lasts until the frame's end, or `end`. */
static const struct cpu_step *find_frame_end(const struct profiler *profiler,
					     const struct cpu_step *step,
					     const struct cpu_step *end)
{
	if (full_clock(profiler, end[-1].clock) < profiler->frames.end)
		return end;
	while (full_clock(profiler, step->clock) < profiler->frames.end)
		step++;
	return step;
}

/* A frame's end cuts a step in two. Its own cycles are taken to come before its stalls. */
static void end_frames(struct profiler *profiler, const struct cpu_step *step)
{
	steps_book(profiler, step[-1].clock, step[-1].cycles);
	while (full_clock(profiler, step->clock) >= profiler->frames.end && !is_done(profiler)) {
		uint32_t part = (uint32_t)(profiler->frames.end - profiler->clock);

		steps_book(profiler, (uint32_t)profiler->frames.end,
			   profiler->cycles + MIN(part, step->cycles - profiler->cycles));
		frames_end_frame(profiler);
	}
}

static void drain(struct step_stream *stream)
{
	struct profiler *profiler = (struct profiler *)stream;
	const struct cpu_step *step = profiler->taken, *end = stream->next;

	while (step < end && !is_done(profiler)) {
		const struct cpu_step *last = find_frame_end(profiler, step, end);

		repeats_take(profiler, step, last + (last < end));
		if (last < end)
			end_frames(profiler, last);
		else
			steps_book(profiler, end[-1].clock, end[-1].cycles);
		step = last + (last < end);
	}
	if (stream->next == stream->end) {
		memcpy(profiler->steps, end - KEPT_STEPS, KEPT_STEPS * sizeof(*end));
		stream->next = profiler->steps + KEPT_STEPS;
	}
	profiler->taken = stream->next;
}

void profiler_expect_blank(struct profiler *profiler, uint64_t clock)
{
	drain(&profiler->stream);
	if (clock > full_clock(profiler, profiler->taken[-1].clock))
		frames_expect_end(&profiler->frames, (double)clock);
}

static void find_crash(const struct profiler *profiler, struct profiler_status *status)
{
	const struct call_stack *stack = profiler->stack;
	double patience = CRASH_FRAMES * profiler->config.region->frame_clocks;

	for (size_t i = 0; stack && &stack->calls[i] <= stack->top; i++) {
		const struct open_call *call = &stack->calls[i];

		if (call->fault &&
		    (profiler->halt || (double)(profiler->clock - call->clock) > patience)) {
			status->crash = call->fault;
			status->crash_address = call->site;
			return;
		}
	}
	if (profiler->halt) {
		status->crash = profiler->halt;
		status->crash_address = status->address;
	}
}

struct profiler_status profiler_status(struct profiler *profiler)
{
	drain(&profiler->stream);

	struct profiler_status status = {
		.frame = profiler->frames.number,
		.is_done = is_done(profiler),
		.has_returned = profiler->frames.has_returned,
		.has_waited = frames_have_wait(profiler),
		.waits_for_input =
			profiler->waiting.wait && profiler->waiting.wait->port == PORT_INPUT,
		.address = profiler->site->address,
	};

	find_crash(profiler, &status);
	return status;
}

bool profiler_is_outside_calls(struct profiler *profiler)
{
	drain(&profiler->stream);

	const struct call_stack *stack = profiler->stack;

	for (size_t i = 1; stack && &stack->calls[i] <= stack->top; i++) {
		if (!stack->calls[i].is_tail)
			return false;
	}
	return true;
}

uint32_t profiler_address_of(const struct profiler *profiler, const struct map_place *place)
{
	return code_map_address(profiler->map, place);
}

void profiler_finish(struct profiler *profiler, struct arena *arena,
		     struct program_profile *profile)
{
	drain(&profiler->stream);
	if (!profiler->frames.is_closed)
		steps_book(profiler, profiler->taken[-1].clock, profiler->taken[-1].cycles);
	frames_close(profiler);
	if (profiler->config.on_call)
		calls_abandon(profiler);
	report_add_frames(profiler);
	ARENA_ADOPT(arena, g_steal_pointer(&profiler->report_arena), arena_free);
	*profile = profiler->report;
}
