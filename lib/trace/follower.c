/* SPDX-License-Identifier: MIT */
#include "lib/trace/follower.h"

enum {
	/* A fault can take this long to show, so these cycles are taken back after one. */
	SUSPECT_CYCLES = 128,
	/* Steps are handed over this late: the suspect ones, and the recent code before them. */
	KEPT_CYCLES = SUSPECT_CYCLES + 256,
	/* After a longer skip, the program may be in another loop with the same bytes. */
	RECALL_CLOCKS = 1024,
	RESET_LEAD_CLOCKS = 16,
	LONG_AGO = -(1 << 20),
};

static struct bus_rules make_rules(const struct trace_config *config)
{
	const uint16_t *pins = config->pins;
	struct bus_rules rules = {
		.opcodes = trace_opcodes(config),
		.is_cmos = config->cpu == TRACE_65C02,
		.has_decimal_mode = config->cpu != TRACE_2A03,
		.has_dmc = config->cpu == TRACE_2A03,
		.wired = (pins[TRACE_A0] ? CYCLE_A0 : 0) | (pins[TRACE_RW] ? CYCLE_WRITE : 0) |
			 (pins[TRACE_SYNC] ? CYCLE_SYNC : 0),
		.shows_guesses = pins[TRACE_SYNC] && pins[TRACE_RW] && config->cpu != TRACE_65C02,
		.rom = config->rom.bytes ? &config->rom : NULL,
	};

	for (unsigned length = 1; length <= LONGEST_INSTRUCTION; length++) {
		uint64_t own = EVERY_CYCLE(0xff ^ CYCLE_A0) & first_cycles(length);
		/* A write in place of the next fetch means that this was an interrupt. */
		uint64_t next = EVERY_CYCLE(CYCLE_SYNC | CYCLE_WRITE) & some_cycles(length, 1);

		rules.compared[length] =
			(CYCLE_A0 | own | next) &
			EVERY_CYCLE(rules.wired | CYCLE_HELD | CYCLE_BROKEN | CYCLE_DMC);
	}
	if (config->cpu == TRACE_2A03) {
		/* The APU's status never leaves the chip. */
		rules.odd_first = 0x4015;
		rules.odd_count = 1;
	} else if (rules.is_cmos && config->has_slow_devices && !pins[TRACE_RDY]) {
		rules.odd_first = 0xfc00;
		rules.odd_count = 0x300;
		rules.odd_is_slow = true;
	}
	return rules;
}

void follower_init(struct follower *follower, const struct trace_config *config,
		   struct stream *stream, const struct trace_sink *sink)
{
	follower->stream = stream;
	follower->sink = *sink;
	follower->searcher = (struct searcher){ .config = config,
						.stream = stream,
						.rules = make_rules(config),
						.hold_end = LONG_AGO };
}

static void emit(const struct follower *follower, const struct trace_event *event)
{
	if (follower->sink.on_event)
		follower->sink.on_event(follower->sink.context, event);
}

static struct trace_step next_step(const struct follower *follower)
{
	return step_at(follower->at, &follower->cpu);
}

/* Gives each stall of the log's first steps to the step that it is in. */
static size_t assign_stalls(struct follower *follower, unsigned step_count)
{
	const struct stream *stream = follower->stream;
	const struct trace_step *steps = follower->log.steps;
	size_t count = 0;
	uint32_t step = 0;

	for (unsigned i = 0; i < stream->stall_count; i++) {
		const struct stream_stall *stall = &stream->stalls[i];

		if (stall->cycle < steps[0].cycle)
			continue;
		if (stall->cycle >= steps[step_count].cycle)
			break;
		while (step + 8 < step_count && steps[step + 8].cycle <= stall->cycle)
			step += 8;
		while (steps[step + 1].cycle <= stall->cycle)
			step++;
		follower->stalls[count++] = (struct trace_stall){ step, stall->clocks };
	}
	return count;
}

static unsigned turns_before(const struct step_log *log, unsigned step)
{
	unsigned count = log->turn_count;

	while (count > 0 && log->turns[count - 1] >= step)
		count--;
	return count;
}

/* Hands over the log's first steps. The step after them must be in place. */
static void publish(struct follower *follower, unsigned count, bool has_addresses)
{
	struct step_log *log = &follower->log;
	unsigned turns = turns_before(log, count);

	if (count == 0)
		return;

	struct trace_batch batch = {
		.steps = log->steps,
		.count = count,
		.turns = log->turns,
		.turn_count = turns,
		.stalls = follower->stalls,
		.stall_count = assign_stalls(follower, count),
		.data = follower->stream->data,
		.opcodes = follower->searcher.rules.opcodes,
		.clock = stream_clock(follower->stream, log->steps[0].cycle),
		.has_addresses = has_addresses,
	};

	*(has_addresses ? &follower->totals.steps : &follower->totals.unplaced_steps) += count;
	if (follower->sink.on_batch)
		follower->sink.on_batch(follower->sink.context, &batch);

	log->count -= count;
	log->turn_count -= turns;
	memmove(log->steps, log->steps + count, (log->count + 1) * sizeof(*log->steps));
	for (unsigned i = 0; i < log->turn_count; i++)
		log->turns[i] = (uint16_t)(log->turns[turns + i] - count);
}

static bool is_placed(const struct follower *follower)
{
	return !(follower->cpu.pc & UNKNOWN);
}

/* The first of the logged steps that start within that many cycles of the present one. */
static unsigned first_step_within(const struct follower *follower, unsigned cycles)
{
	unsigned step = follower->log.count;

	while (step > 0 && follower->log.steps[step - 1].cycle + cycles >= follower->at)
		step--;
	return step;
}

/* The steps that a contradiction leaves standing. One that pushed its own address is sure. */
static unsigned trusted_steps(const struct follower *follower)
{
	unsigned oldest = first_step_within(follower, SUSPECT_CYCLES), step = follower->log.count;

	while (step > oldest && follower->log.steps[step - 1].kind != STEP_CALL &&
	       follower->log.steps[step - 1].kind != STEP_INTERRUPT)
		step--;
	return step;
}

static void remember_code(struct follower *follower, unsigned end)
{
	struct recent_code *recent = &follower->searcher.recent;

	recent->count = 0;
	for (unsigned i = first_step_within(follower, KEPT_CYCLES);
	     i < end && is_placed(follower) && recent->count < RECENT_INSTRUCTIONS; i++) {
		const struct trace_step *step = &follower->log.steps[i];

		recent->instructions[recent->count].address = step->address;
		recent->instructions[recent->count++].bytes = trace_instruction_bytes(
			follower->searcher.rules.opcodes, follower->stream->data + step->cycle);
	}
}

/* Hands over that many steps, and drops the rest. */
static void stop_following(struct follower *follower, unsigned count)
{
	struct step_log *log = &follower->log;

	log->steps[log->count] = next_step(follower);
	remember_code(follower, count);
	follower->gap_clock = stream_clock(follower->stream, log->steps[count].cycle);
	publish(follower, count, is_placed(follower));
	log->count = log->turn_count = 0;
	follower->is_following = false;
	follower->is_held = false;
}

static void contradict(struct follower *follower, const char *cause)
{
	struct trace_event event = {
		.kind = TRACE_CONTRADICTION,
		.clock = stream_clock(follower->stream, follower->at),
		.address = is_placed(follower) ? (int32_t)follower->cpu.pc : -1,
		.cause = cause,
	};

	stop_following(follower, trusted_steps(follower));
	follower->totals.contradictions++;
	emit(follower, &event);
}

static void accept(struct follower *follower, const struct step_reading *reading)
{
	struct step_log *log = &follower->log;
	bool was_placed = is_placed(follower);

	log->steps[log->count] = next_step(follower);
	log->steps[log->count].kind = (uint16_t)reading->kind;
	if (reading->kind != STEP_PLAIN)
		log->turns[log->turn_count++] = (uint16_t)log->count;
	log->count++;

	follower->cpu = reading->cpu;
	if (reading->cut) {
		unsigned first = follower->at + reading->cut_at;

		stream_cut(follower->stream, first, reading->cut, first);
		follower->cpu.slow_phase ^= reading->cut % 2;
	}
	follower->at += reading->cycles;
	if (!was_placed && is_placed(follower)) {
		log->steps[log->count] = next_step(follower);
		publish(follower, log->count, false);
	}
}

static bool is_hold_near(const struct follower *follower)
{
	const uint8_t *flags = follower->stream->flags + follower->at;

	return (eight_cycles(flags) | eight_cycles(flags + 1)) & EVERY_CYCLE(CYCLE_HELD);
}

static void follow_carefully(struct follower *follower)
{
	struct stream *stream = follower->stream;
	struct step_reading reading;
	const char *mismatch;
	enum reading_outcome outcome =
		reading_choose(stream, &follower->searcher.rules, &follower->cpu, follower->at,
			       &reading, &mismatch);

	if (outcome == READING_FOUND) {
		accept(follower, &reading);
	} else if (outcome == READING_NONE && reading_meets_end(stream, follower->at)) {
		stop_following(follower, follower->log.count);
		follower->at = stream->count;
		follower->gap_clock = stream_clock(stream, stream->count);
	} else {
		if (outcome == READING_DOUBTFUL || is_hold_near(follower))
			stop_following(follower, follower->log.count);
		else
			contradict(follower, mismatch);
		follower->at++;
	}
}

static void follow(struct follower *follower, unsigned limit)
{
	if (is_placed(follower))
		follower->at = follow_loops(follower->stream, &follower->searcher.rules,
					    &follower->cpu, follower->at, limit, &follower->log);
	if (follower->at < limit)
		follow_carefully(follower);
}

/* Reports the cycles from the gap's start to the present one. */
static void end_gap(struct follower *follower, enum trace_event_kind kind, int32_t address)
{
	uint64_t now = stream_clock(follower->stream, follower->at);
	struct trace_event event = { .kind = kind,
				     .clock = follower->gap_clock,
				     .clocks = now - follower->gap_clock,
				     .address = address };

	*(kind == TRACE_SKIP ? &follower->totals.skipped_clocks : &follower->totals.held_clocks) +=
		event.clocks;
	follower->gap_clock = now;
	if (event.clocks || kind == TRACE_RESET)
		emit(follower, &event);
}

static uint64_t gap_length(const struct follower *follower)
{
	return stream_clock(follower->stream, follower->at) - follower->gap_clock;
}

static void start_following(struct follower *follower, const struct trace_start *place)
{
	follower->at = place->at;
	if (place->is_reset && gap_length(follower) > RESET_LEAD_CLOCKS) {
		follower->at -= INTERRUPT_CYCLES;
		end_gap(follower, TRACE_SKIP, -1);
		follower->at = place->at;
	}
	follower->cpu = registers_at(
		place->is_reset || gap_length(follower) <= RECALL_CLOCKS ? place->pc : UNKNOWN);
	follower->totals.resets += place->is_reset;
	end_gap(follower, place->is_reset ? TRACE_RESET : TRACE_SKIP,
		place->is_reset ? (int32_t)place->pc : -1);
	follower->searcher.hold_end = LONG_AGO;
	follower->is_following = true;
}

static unsigned end_of_hold(const uint8_t *flags, unsigned at, unsigned limit)
{
	while (at + 8 <= limit && !(~eight_cycles(flags + at) & EVERY_CYCLE(CYCLE_HELD)))
		at += 8;
	while (at < limit && flags[at] & CYCLE_HELD)
		at++;
	return at;
}

static void search(struct follower *follower, unsigned limit)
{
	const uint8_t *flags = follower->stream->flags;
	bool is_held = flags[follower->at] & CYCLE_HELD;
	struct trace_start place;

	/* A switch's bounce is part of the hold. */
	if (is_held != follower->is_held && (!is_held || gap_length(follower) > RESET_LEAD_CLOCKS))
		end_gap(follower, follower->is_held ? TRACE_HOLD : TRACE_SKIP, -1);
	follower->is_held = is_held;
	if (is_held) {
		follower->at = end_of_hold(flags, follower->at, limit);
		follower->searcher.hold_end = (int)follower->at;
		follower->searcher.recent.count = 0;
	} else if (searcher_try(&follower->searcher, follower->at, &place)) {
		start_following(follower, &place);
	} else {
		follower->at++;
	}
}

/* Drops an even number of cycles, which keeps the phase of the 1 MHz clock. */
static void drop_cycles(struct follower *follower)
{
	struct step_log *log = &follower->log;
	unsigned first = follower->at;

	if (follower->is_following) {
		log->steps[log->count] = next_step(follower);
		publish(follower, first_step_within(follower, KEPT_CYCLES), is_placed(follower));
		first = log->steps[0].cycle;
	}
	first = (MAX(first, SEARCH_BEHIND) - SEARCH_BEHIND) / 2 * 2;
	stream_drop(follower->stream, first);
	follower->at -= first;
	follower->searcher.hold_end = MAX(follower->searcher.hold_end - (int)first, LONG_AGO);
	for (unsigned i = 0; i < log->count; i++)
		log->steps[i].cycle = (uint16_t)(log->steps[i].cycle - first);
}

static void finish(struct follower *follower)
{
	if (follower->is_following) {
		stop_following(follower, follower->log.count);
	} else {
		follower->at = follower->stream->count;
		end_gap(follower, follower->is_held ? TRACE_HOLD : TRACE_SKIP, -1);
	}
	follower->totals.clocks = stream_clock(follower->stream, follower->stream->count);
}

void follower_run(struct follower *follower)
{
	const struct stream *stream = follower->stream;
	unsigned margin = stream->has_ended ? 0 : SEARCH_AHEAD;

	/* The stream shrinks as stalls are cut out of it. */
	while (follower->at + margin < stream->settled)
		if (follower->is_following)
			follow(follower, stream->settled - margin);
		else
			search(follower, stream->settled - margin);
	if (stream->has_ended)
		finish(follower);
	else
		drop_cycles(follower);
}
