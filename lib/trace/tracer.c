/* SPDX-License-Identifier: MIT */
#include "lib/trace/tracer.h"

#include <string.h>

#include "lib/trace/feeder.h"
#include "lib/trace/follower.h"

void trace_config_init(struct trace_config *config, const struct machine *machine)
{
	static const enum trace_cpu cpus[] = { [CPU_6502] = TRACE_NMOS, [CPU_2A03] = TRACE_2A03 };

	*config = (struct trace_config){
		.cpu = cpus[machine->cpu],
		.clock_stretches = machine->has_slow_devices,
		.skew = { .read = machine->has_late_reads ? 0 : -1, .write = -1 },
		.has_slow_devices = machine->has_slow_devices,
	};
}

void trace_config_wire(struct trace_config *config, const char *signal, unsigned channel)
{
	static const struct {
		const char *name;
		enum trace_signal signal;
	} names[] = {
		{ "rw", TRACE_RW },	    { "sync", TRACE_SYNC },
		{ "rdy", TRACE_RDY },	    { "reset", TRACE_NOT_RESET },
		{ "rst", TRACE_NOT_RESET }, { "clock", TRACE_CLOCK },
		{ "m2", TRACE_CLOCK },	    { "2mhze", TRACE_CLOCK },
		{ "a0", TRACE_A0 },	    { "a13", TRACE_A13 },
		{ "a14", TRACE_A14 },	    { "romsel", TRACE_NOT_ROMSEL },
	};
	uint16_t bit = (uint16_t)(1U << channel);

	if (signal[0] == 'd' && signal[1] >= '0' && signal[1] <= '7' && !signal[2])
		config->pins[TRACE_D0 + signal[1] - '0'] = bit;
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		if (strcmp(names[i].name, signal) == 0)
			config->pins[names[i].signal] = bit;
	}
}

enum {
	TRIAL_SAMPLES = 32768,
	PROVING_CLOCKS = 8 * READING_HORIZON,
	CONTRADICTION_STEPS = 100, /* What one costs in a trial. */
	CHANGE_STEPS = 32, /* And another skew: in a short trial, a few steps fit by chance. */
	/* In a real capture of a machine with a stretched clock, far more are one period long. */
	LEAST_PERCENT_ON_TIME = 5,
};

/* One way through the samples. A trial of a skew has its own. */
struct tracer_stages {
	struct trace_config config;
	struct feeder feeder;
	struct stream stream;
	struct follower follower;
};

struct tracer {
	struct tracer_stages main;
	bool is_skew_proven;
	uint64_t contradictions; /* When it was. */
	uint64_t skew_clock;	 /* Since which it has been as it is. */
	uint64_t samples;
};

static void stages_init(struct tracer_stages *stages, const struct trace_config *config,
			const struct trace_sink *sink)
{
	stages->config = *config;
	feeder_init(&stages->feeder, &stages->config, &stages->stream);
	follower_init(&stages->follower, &stages->config, &stages->stream, sink);
}

static void stages_feed(struct tracer_stages *stages, const uint16_t *samples, size_t count)
{
	for (size_t first = 0; first < count;) {
		first = feeder_feed(&stages->feeder, samples, first, count);
		if (stages->stream.count > STREAM_CYCLES - BLOCK_SAMPLES) {
			feeder_settle(&stages->feeder);
			follower_run(&stages->follower);
		}
	}
}

static void stages_finish(struct tracer_stages *stages)
{
	feeder_finish(&stages->feeder);
	follower_run(&stages->follower);
}

struct tracer *tracer_new(const struct trace_config *config, const struct trace_sink *sink)
{
	struct tracer *tracer = g_new0(struct tracer, 1);

	stages_init(&tracer->main, config, sink);
	return tracer;
}

void tracer_free(struct tracer *tracer)
{
	g_free(tracer);
}

static struct trace_totals try_skew(const struct tracer *tracer, struct skew skew,
				    const uint16_t *samples, size_t count)
{
	struct trace_config config = tracer->main.config;
	g_autofree struct tracer_stages *trial = g_new0(struct tracer_stages, 1);

	config.skew = skew;
	stages_init(trial, &config, &(struct trace_sink){ 0 });
	stages_feed(trial, samples, count);
	stages_finish(trial);
	return trial->follower.totals;
}

/* When data is valid depends on the machine, its memory and the leads, so each skew is tried. */
static void choose_skew(struct tracer *tracer, const uint16_t *samples, size_t count)
{
	const struct skew skews[] = {
		tracer->main.config.skew, { -1, -1, false }, { 0, -1, false }, { -1, -1, true },
		{ -1, -2, false },	  { -2, -2, false }, { 0, 0, false },
	};
	const struct stream *stream = &tracer->main.stream;
	int64_t best = 0;

	tracer->is_skew_proven = false;
	tracer->contradictions = tracer->main.follower.totals.contradictions;
	for (size_t i = 0; i < G_N_ELEMENTS(skews) && !tracer->is_skew_proven; i++) {
		struct trace_totals totals = try_skew(tracer, skews[i], samples, count);
		int64_t score = (int64_t)(totals.steps + totals.unplaced_steps) -
				(int64_t)totals.contradictions * CONTRADICTION_STEPS -
				(i > 0 ? CHANGE_STEPS : 0);

		if (totals.held_clocks == totals.clocks)
			return;
		if (score <= best)
			continue;
		best = score;
		tracer->main.config.skew = skews[i];
		if (i > 0)
			tracer->skew_clock = stream_clock(stream, stream->count);

		uint64_t running = totals.clocks - totals.held_clocks;

		tracer->is_skew_proven = !totals.contradictions && running > PROVING_CLOCKS &&
					 totals.skipped_clocks < running / 8;
	}
}

/* A trial starts with no registers, and may find no place in a loop that is being followed well. */
static bool is_followed_well(const struct tracer *tracer)
{
	const struct follower *follower = &tracer->main.follower;

	return follower->is_following &&
	       stream_clock(follower->stream, follower->at) >
		       MAX(follower->gap_clock, tracer->skew_clock) + PROVING_CLOCKS;
}

static bool doubts_skew(const struct tracer *tracer)
{
	const struct trace_config *config = &tracer->main.config;

	return config->pins[TRACE_CLOCK] && !config->is_skew_fixed &&
	       ((!tracer->is_skew_proven && !is_followed_well(tracer)) ||
		tracer->main.follower.totals.contradictions > tracer->contradictions);
}

void tracer_feed(struct tracer *tracer, const uint16_t *samples, size_t count)
{
	tracer->samples += count;
	for (size_t first = 0; first < count; first += TRIAL_SAMPLES) {
		size_t slice = MIN(count - first, TRIAL_SAMPLES);

		if (doubts_skew(tracer))
			choose_skew(tracer, samples + first, slice);
		stages_feed(&tracer->main, samples + first, slice);
	}
}

bool tracer_finish(struct tracer *tracer, struct error *err)
{
	const struct trace_config *config = &tracer->main.config;
	const struct latch *latch = &tracer->main.feeder.latch;

	stages_finish(&tracer->main);
	if (!config->pins[TRACE_CLOCK] || tracer->samples == 0)
		return true;
	if (latch->falls == 0)
		return error_set(err, ERROR_INPUT,
				 "the clock never falls; check which channel it is on");
	if ((latch->falls - latch->odd_falls) * 100 < latch->falls * LEAST_PERCENT_ON_TIME ||
	    latch->early_falls * 4 > latch->falls)
		return error_set(err, ERROR_INPUT,
				 "the clock falls every %.1f samples, where this machine at this "
				 "rate has %.1f; check the rate, and which channel the clock is on",
				 (double)tracer->samples / (double)latch->falls,
				 config->clock_samples);
	return true;
}

const struct trace_totals *tracer_totals(const struct tracer *tracer)
{
	return &tracer->main.follower.totals;
}

bool tracer_is_bus_still(const struct tracer *tracer)
{
	const struct stream *stream = &tracer->main.stream;
	const uint8_t *end = stream->data + stream->count;

	return stream->count >= READING_HORIZON &&
	       memcmp(end - READING_HORIZON, end - READING_HORIZON + 1, READING_HORIZON - 1) == 0;
}

uint64_t tracer_idle_samples(const struct tracer *tracer)
{
	return (uint64_t)-tracer->main.feeder.latch.last_fall;
}
