/* SPDX-License-Identifier: MIT */
#include "lib/profile/trace_feed.h"

#include "lib/base/speed.h"
#include "lib/machine/ports.h"
#include "lib/profile/blank_clock.h"

#define CONVERTED_STEPS 64 /* Between looks for a loop. */
#define COMPARED_STEPS 32
#define LONGEST_STEP (1U << 30)
/* An interrupt waits for the instruction that is running. */
#define INTERRUPT_DELAY 8
/* A loop that only waits for the blank comes round sooner. */
#define POLL_CLOCKS 24

struct opcode_form {
	uint16_t operand_mask;
	uint8_t high_cycle; /* That shows its last byte. */
	uint32_t no_store;  /* All ones, unless it stores to its operand. */
};

struct trace_feed {
	struct profiler *profiler;
	struct step_stream *stream;
	struct step_editor editor;
	struct blank_clock blanks;
	uint64_t clear_flag_clock; /* When the blank's flag was read, if it was clear. */
	uint64_t start_clock, enable_clock;
	const struct machine_ports *machine;
	double line_clocks;
	struct opcode_form forms[256];
	uint64_t clock, interrupt_clock, interrupts;
	uint32_t cycles, stack;
	bool is_following;
};

static void add_gap(struct trace_feed *feed, uint32_t code, uint64_t end)
{
	do {
		feed->clock += end > feed->clock ? MIN(end - feed->clock, LONGEST_STEP) : 0;
		*feed->stream->next = (struct cpu_step){ .code = code,
							 .clock = (uint32_t)feed->clock,
							 .cycles = feed->cycles,
							 .stack = feed->stack };
		step_stream_add(feed->stream);
	} while (feed->clock < end);
	feed->is_following = false;
}

struct trace_feed *trace_feed_new(struct arena *arena, struct profiler *profiler,
				  const struct profiler_config *config)
{
	struct trace_feed *feed = arena_alloc(arena, sizeof(*feed));

	feed->profiler = profiler;
	feed->stream = profiler_start(profiler, 0, 0, 0);
	feed->machine = machine_ports_of(config->machine);
	feed->blanks =
		(struct blank_clock){ profiler, .frame_clocks = config->region->frame_clocks };
	feed->line_clocks = config->region->frame_clocks / config->region->lines;
	for (size_t i = 0; i < G_N_ELEMENTS(feed->forms); i++) {
		const struct m6502_opcode *opcode =
			&(config->instructions ? config->instructions : feed->machine->instructions)
				 ->opcodes[i];

		feed->forms[i] = (struct opcode_form){
			.operand_mask =
				(uint16_t)((1U << 8 * (m6502_mode_size(opcode->mode) - 1)) - 1),
			.high_cycle = opcode->operation == M6502_JSR		 ? 5
				      : opcode->mode == M6502_ZERO_PAGE_RELATIVE ? 4
										 : 2,
			.no_store = m6502_written(opcode, 0),
		};
	}
	add_gap(feed, STEP_UNKNOWN, 0);
	return feed;
}

static void note_blank(struct trace_feed *feed, uint64_t clock)
{
	blank_clock_note_sign(&feed->blanks,
			      (double)clock -
				      feed->machine->blank_sign.lines_before * feed->line_clocks,
			      feed->clock);
}

/* One that was only waiting to be enabled says nothing of when the blank began. */
static void note_interrupt(struct trace_feed *feed, uint64_t clock)
{
	feed->interrupts++;
	if (feed->enable_clock && clock - feed->enable_clock <= INTERRUPT_DELAY)
		return;
	feed->interrupt_clock = clock;
	if (feed->machine->blank_sign.interrupts_first && !feed->blanks.is_locked)
		note_blank(feed, clock - INTERRUPT_DELAY);
}

/* A step that names one of the sign's ports, and ends at `clock` with `data` on the bus. */
static void note_access(struct trace_feed *feed, const struct cpu_step *step, uint8_t data,
			uint64_t clock)
{
	const struct blank_sign *sign = &feed->machine->blank_sign;

	if (step->written == sign->port && (data & sign->mask) == sign->value) {
		if (feed->interrupt_clock &&
		    (double)(clock - feed->interrupt_clock) <
			    feed->machine->blank_lines[0] * feed->line_clocks)
			note_blank(feed, feed->interrupt_clock - INTERRUPT_DELAY);
		else
			blank_clock_guess(&feed->blanks, (double)clock, feed->clock);
	} else if (step->written == sign->enable_port) {
		feed->enable_clock = clock;
	} else if (step->read == sign->flag_port && step->written == STEP_NO_ADDRESS) {
		if (data & sign->flag && clock - feed->clear_flag_clock < POLL_CLOCKS)
			note_blank(feed, feed->clear_flag_clock);
		feed->clear_flag_clock = data & sign->flag ? 0 : clock;
	}
}

/* Steps that have no stalls but the last, and fit in the stream. */
struct traced_run {
	const uint8_t *bus;
	/* What to add to a step's `cycle`. */
	uint64_t clock;
	uint32_t cycles;
};

/* Returns how many at the end are no interrupt, and name none of the sign's ports. */
static size_t convert(struct trace_feed *feed, struct traced_run run, const struct trace_step *step,
		      size_t count, struct cpu_step *made)
{
	const struct trace_step *end = step + count, *plain = step;
	const struct blank_sign sign = feed->machine->blank_sign;

	for (; step < end; step++, made++) {
		const uint8_t *data = run.bus + step->cycle;
		struct opcode_form form = feed->forms[data[0]];
		uint32_t operand =
			(data[1] | (uint32_t)data[form.high_cycle] << 8) & form.operand_mask;

		made->address = step->address;
		made->code = data[0];
		made->clock = (uint32_t)run.clock + step[1].cycle;
		made->cycles = run.cycles + step[1].cycle;
		made->stack = (uint32_t)(int16_t)step[1].stack;
		made->read = operand;
		made->written = operand | form.no_store;
		if (G_UNLIKELY(step->kind == STEP_INTERRUPT)) {
			made->code = STEP_INTERRUPTED;
			made->address = step[1].address;
			made->read = step->address;
			made->written = STEP_NO_ADDRESS;
			note_interrupt(feed, run.clock + step->cycle);
			plain = step + 1;
		} else if (G_UNLIKELY(operand == sign.port || operand == sign.flag_port ||
				      operand == sign.enable_port)) {
			note_access(feed, made, run.bus[step[1].cycle - 1],
				    run.clock + step[1].cycle);
			plain = step + 1;
		}
	}
	return (size_t)(end - plain);
}

/* How many of `count` steps are those of `period` before, on the bus too. It may fall short. */
VECTORISED static size_t count_traced_again(const struct trace_step *steps, size_t count,
					    size_t period, const uint8_t *bus)
{
	const struct trace_step *before = steps - period;
	const struct trace_step time = { .cycle = (uint16_t)(steps->cycle - before->cycle) };
	uint64_t added, now, then;
	size_t first = 0;

	memcpy(&added, &time, sizeof(added));
	for (; first + COMPARED_STEPS <= count; first += COMPARED_STEPS) {
		const uint8_t *data = bus + steps[first].cycle;
		uint64_t differences = 0;

		/* A step's length and its stack are in the next. */
		for (size_t i = 0; i < COMPARED_STEPS; i++) {
			memcpy(&now, steps + first + 1 + i, sizeof(now));
			memcpy(&then, before + first + 1 + i, sizeof(then));
			differences |= (now - then) ^ added;
		}
		if (differences || steps->kind != before->kind ||
		    steps->address != before->address ||
		    memcmp(data, data - time.cycle,
			   (size_t)(steps[first + COMPARED_STEPS].cycle - steps[first].cycle)) != 0)
			break;
	}
	return first;
}

/* A loop's steps are quicker to copy than to convert. */
static void add_run(struct trace_feed *feed, const struct trace_batch *batch, size_t first,
		    size_t end)
{
	const struct trace_step *steps = batch->steps + first;
	const struct traced_run run = { batch->data, feed->clock - steps->cycle,
					feed->cycles - steps->cycle };
	struct cpu_step *made = feed->stream->next;
	size_t total = end - first;

	for (size_t done = 0; done < total;) {
		size_t count = MIN(total - done, CONVERTED_STEPS);
		size_t plain = convert(feed, run, steps + done, count, made + done);

		done += count;

		size_t period = plain ? steps_find_period(made + done - 1, plain - 1) : 0;

		count = period ? count_traced_again(steps + done, total - done, period, run.bus)
			       : 0;
		if (count)
			steps_repeat(made + done, count, period);
		done += count;
	}
	if (feed->editor.edit)
		feed->editor.edit(feed->editor.context, batch, first, end, made);
	feed->stream->next += total;
	feed->stack = made[total - 1].stack;
	feed->clock = run.clock + steps[total].cycle;
	feed->cycles = run.cycles + steps[total].cycle;
}

/* Returns the step after the first that loses the stack, or SIZE_MAX. */
static size_t find_lost_stack(const struct trace_batch *batch, size_t first)
{
	for (size_t i = 0; i < batch->turn_count; i++) {
		size_t turn = batch->turns[i];

		if (turn >= first && batch->steps[turn].kind == STEP_STACK_LOST)
			return turn + 1;
	}
	return SIZE_MAX;
}

static void add_steps(struct trace_feed *feed, const struct trace_batch *batch, size_t first)
{
	struct step_stream *stream = feed->stream;
	const struct trace_stall *stall = batch->stalls, *last_stall = stall + batch->stall_count;

	if (!feed->is_following) {
		feed->stack = (uint32_t)(int16_t)batch->steps[first].stack;
		add_gap(feed, stream->next[-1].code, trace_batch_clock(batch, first));
	}
	while (stall < last_stall && stall->step < first)
		stall++;
	for (size_t lost = find_lost_stack(batch, first); first < batch->count;) {
		size_t end =
			MIN(MIN(lost, batch->count), first + (size_t)(stream->end - stream->next));

		end = stall < last_stall ? MIN(end, stall->step + 1U) : end;
		add_run(feed, batch, first, end);
		for (; stall < last_stall && stall->step < end; stall++)
			feed->clock += stall->clocks;
		stream->next[-1].clock = (uint32_t)feed->clock;
		if (stream->next == stream->end)
			stream->drain(stream);
		blank_clock_advance(&feed->blanks, feed->clock);
		if (end == lost) {
			if (!profiler_is_outside_calls(feed->profiler))
				add_gap(feed, STEP_UNKNOWN, 0);
			lost = find_lost_stack(batch, end);
		}
		first = end;
	}
	feed->is_following = true;
}

void trace_feed_add_batch(struct trace_feed *feed, const struct trace_batch *batch)
{
	if (batch->has_addresses)
		add_steps(feed, batch, 0);
	else
		add_gap(feed, STEP_UNKNOWN, trace_batch_clock(batch, batch->count));
	/* The frames of a program that never heeds the blank may start anywhere. */
	if (feed->start_clock && !feed->blanks.period &&
	    (double)(feed->clock - feed->start_clock) >
		    feed->machine->longest_start_up_frames * feed->blanks.frame_clocks)
		blank_clock_guess(&feed->blanks, (double)feed->clock, feed->clock);
}

void trace_feed_start_program(struct trace_feed *feed, const struct trace_batch *batch,
			      size_t first, struct step_editor editor)
{
	feed->editor = editor;
	feed->start_clock = trace_batch_clock(batch, first) + 1;
	add_gap(feed, STEP_RESET, 0);
	add_steps(feed, batch, first);
}

void trace_feed_add_event(struct trace_feed *feed, const struct trace_event *event)
{
	bool takes_time = event->kind != TRACE_CONTRADICTION;

	add_gap(feed, event->kind == TRACE_RESET ? STEP_RESET : STEP_UNKNOWN,
		takes_time ? event->clock + event->clocks : 0);
}

uint64_t trace_feed_interrupts(const struct trace_feed *feed)
{
	return feed->interrupts;
}
