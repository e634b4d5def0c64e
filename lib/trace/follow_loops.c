/* SPDX-License-Identifier: MIT */
/* A pass that leaves the registers as they were need not be followed again while the bus repeats.
 */
#include "lib/trace/follower.h"

#define SLICE_CYCLES 512 /* Between looks for a loop. */
#define LONGEST_PASS_STEPS 48
#define COMPARED_CYCLES 64

struct fast_run {
	struct stream *stream;
	const struct bus_rules *rules;
	struct registers *cpu;
	struct step_log *log;
};

/* Stops before the instruction that cycle `stop` is in, at the latest. */
static unsigned follow_until(const struct fast_run *run, unsigned at, unsigned stop)
{
	uint8_t flags = run->stream->flags[stop];

	run->stream->flags[stop] |= CYCLE_BROKEN;
	at = follow_fast(run->stream, run->rules, run->cpu, at, run->log);
	run->stream->flags[stop] = flags;
	return at;
}

/* How many cycles ago the next instruction last ran, or 0. */
static unsigned find_period(const struct fast_run *run, unsigned at)
{
	const struct trace_step *end = run->log->steps + run->log->count;

	for (unsigned back = 1; back <= MIN(run->log->count, LONGEST_PASS_STEPS); back++) {
		if ((end - back)->address == run->cpu->pc)
			return at - (end - back)->cycle;
	}
	return 0;
}

static bool are_same(const struct registers *one, const struct registers *other)
{
	return one->pc == other->pc && one->stack == other->stack &&
	       one->is_stack_known == other->is_stack_known &&
	       memcmp(&one->values, &other->values, sizeof(one->values)) == 0;
}

/* Of `period` cycles each, from `at` on. An instruction may look at a few cycles after its own. */
static unsigned count_passes(const struct stream *stream, unsigned at, unsigned limit,
			     unsigned period)
{
	unsigned end = at;

	while (end + COMPARED_CYCLES <= limit &&
	       memcmp(stream->data + end, stream->data + end - period, COMPARED_CYCLES) == 0 &&
	       memcmp(stream->flags + end, stream->flags + end - period, COMPARED_CYCLES) == 0)
		end += COMPARED_CYCLES;
	return end > at ? (end - at - LONGEST_INSTRUCTION) / period : 0;
}

/* Logs the steps and the turns from those on again, for each pass. */
static void log_passes(struct step_log *log, unsigned first, unsigned first_turn, unsigned period,
		       unsigned passes)
{
	const size_t steps = log->count - first, turns = log->turn_count - first_turn;
	const struct trace_step time = { .cycle = (uint16_t)period };
	uint64_t added, fields;

	memcpy(&added, &time, sizeof(added));
	for (size_t i = 0; i < steps; i++) {
		struct trace_step *step = &log->steps[first + i];

		memcpy(&fields, step, sizeof(fields));
#pragma GCC unroll 4
		for (unsigned pass = 0; pass < passes; pass++) {
			fields += added;
			memcpy(step += steps, &fields, sizeof(fields));
		}
	}
	for (size_t i = 0; i < turns; i++) {
		uint16_t *turn = &log->turns[first_turn + i], step = *turn;

		for (unsigned pass = 0; pass < passes; pass++)
			*(turn += turns) = step += (uint16_t)steps;
	}
	log->count += (unsigned)steps * passes;
	log->turn_count += (unsigned)turns * passes;
}

static unsigned follow_passes(const struct fast_run *run, unsigned at, unsigned limit)
{
	unsigned period = find_period(run, at), end = at + period;
	unsigned first = run->log->count, first_turn = run->log->turn_count;
	struct registers before = *run->cpu;

	if (!period || end >= limit)
		return at;
	at = follow_until(run, at, end);
	if (at != end || !are_same(&before, run->cpu))
		return at;

	unsigned passes = count_passes(run->stream, at, limit, period);

	log_passes(run->log, first, first_turn, period, passes);
	return at + passes * period;
}

unsigned follow_loops(struct stream *stream, const struct bus_rules *rules, struct registers *cpu,
		      unsigned at, unsigned limit, struct step_log *log)
{
	const struct fast_run run = { stream, rules, cpu, log };

	while (at + SLICE_CYCLES < limit) {
		unsigned stop = at + SLICE_CYCLES;

		at = follow_until(&run, at, stop);
		if (at + LONGEST_INSTRUCTION <= stop)
			return at;
		at = follow_passes(&run, at, limit);
	}
	return follow_until(&run, at, limit);
}
