/* SPDX-License-Identifier: MIT */
#include "kinds/programs/view/trace/decoding.h"

#include <inttypes.h>

#include "kinds/programs/view/trace/outputs.h"
#include "kinds/programs/view/trace/printer.h"
#include "lib/capture/signals.h"
#include "lib/profile/trace_feed.h"
#include "lib/trace/sink_thread.h"

#define LISTED_CONTRADICTIONS 10
#define DATA_NAMES "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7"
#define DATA_BITS 0x00ff

struct tracing {
	const struct decoding_request *request;
	struct trace_config config;
	struct arena *arena;
	struct signal_reader *signals;
	struct tracer *tracer;
	GArray *contradictions;

	/* NULL where not asked for. */
	struct printer *printer;
	struct trace_feed *feed;
	struct profile_outputs outputs;
};

static void take_batch(void *context, const struct trace_batch *batch)
{
	struct tracing *tracing = context;

	if (tracing->printer)
		printer_add(tracing->printer, batch);
	if (tracing->feed)
		trace_feed_add_batch(tracing->feed, batch);
}

static void take_event(void *context, const struct trace_event *event)
{
	struct tracing *tracing = context;

	if (tracing->feed)
		trace_feed_add_event(tracing->feed, event);
	if (tracing->printer)
		printer_add_event(tracing->printer, event);
	if (tracing->outputs.chrome)
		chrome_trace_add_event(tracing->outputs.chrome, event);
	if (event->kind == TRACE_CONTRADICTION &&
	    tracing->contradictions->len < LISTED_CONTRADICTIONS)
		g_array_append_vals(tracing->contradictions, event, 1);
}

static const struct signal_request *wanted_signals(const struct machine *machine)
{
	static const struct signal_request acorn = { { DATA_NAMES, "rw", "sync", "rdy", "a0",
						       "reset", "clock" },
						     .required = DATA_BITS },
					   nes = { { DATA_NAMES, "rw", "romsel", "a0", "sync",
						     "reset", "a13", "a14", "clock" },
						   .required = DATA_BITS };

	return machine->cpu == CPU_2A03 ? &nes : &acorn;
}

static bool find_signals(struct tracing *tracing, struct capture_reader *reader, struct error *err)
{
	const struct decoding_request *request = tracing->request;
	struct signal_request wanted = *wanted_signals(request->machine);

	wanted.pins = request->pins;
	tracing->signals = signal_reader_new(reader, &wanted, err);
	if (!tracing->signals)
		return false;
	for (unsigned signal = 0; signal < G_N_ELEMENTS(wanted.names); signal++) {
		int bit = signal_reader_bit(tracing->signals, signal);

		if (bit != CHANNEL_NONE)
			trace_config_wire(&tracing->config, wanted.names[signal], (unsigned)bit);
	}
	if (!tracing->config.pins[TRACE_CLOCK])
		return true;
	if (!capture_reader_layout(reader)->rate_hz)
		return error_set(err, ERROR_INPUT,
				 "%s does not say its sample rate, which a capture with a clock "
				 "needs; give it, as in --rate 12M",
				 capture_reader_path(reader));
	tracing->config.clock_samples =
		(double)capture_reader_layout(reader)->rate_hz / request->region->clock_hz;
	return capture_rate_check(reader, request->machine, request->region, err);
}

static bool open_outputs(struct tracing *tracing, struct error *err)
{
	const struct decoding_request *request = tracing->request;
	struct profile_outputs *outputs = &tracing->outputs;

	if (!profile_outputs_open(
		    outputs, tracing->arena, request,
		    tracing->config.cpu == TRACE_65C02 ? &m65c02_instruction_set : NULL, err))
		return false;
	if (request->prints_trace)
		tracing->printer = printer_new(tracing->arena, request->names, request->is_json);
	if (outputs->profiler)
		tracing->feed = trace_feed_new(tracing->arena, outputs->profiler, &outputs->config);
	return true;
}

static void take_samples(void *tracer, const uint16_t *samples, size_t count)
{
	tracer_feed(tracer, samples, count);
}

static bool trace_capture(struct tracing *tracing, const struct capture_reader *reader,
			  struct error *err)
{
	struct trace_sink sink = { take_batch, take_event, tracing };
	struct trace_sink front = sink_thread_start(&sink);

	tracing->tracer = tracer_new(&tracing->config, &front);

	/* For plain samples, a thread costs as much as the reading that it hides. */
	bool is_light = capture_reader_is_plain(reader);
	bool is_traced = (is_light ? signal_reader_read_all : read_ahead)(
				 tracing->signals, take_samples, tracing->tracer, err) &&
			 tracer_finish(tracing->tracer, err);

	sink_thread_finish(&front);
	return is_traced;
}

static const char *likely_causes(const struct trace_config *config)
{
	if (config->cpu == TRACE_NMOS)
		return "check --pins, and give --cpu 65c02 for a Master or another CMOS machine";
	return "check --pins and the processor";
}

static bool check_progress(const struct tracing *tracing, struct error *err)
{
	const struct trace_totals *totals = tracer_totals(tracing->tracer);

	if (totals->clocks == 0)
		return error_set(err, ERROR_INPUT, "the capture is empty");
	if (totals->steps || (tracing->request->prints_trace && totals->unplaced_steps))
		return true;
	if (totals->held_clocks == totals->clocks)
		return error_set(err, ERROR_INPUT,
				 "the CPU is in reset or stands still throughout; check --pins");
	if (totals->unplaced_steps && totals->skipped_clocks < totals->clocks / 2)
		return error_set(err, ERROR_INPUT,
				 "the program never jumps, calls or returns, so its addresses are "
				 "unknown; capture for longer, or use --trace");
	return error_set(err, ERROR_INPUT, "no instructions were found in %" PRIu64 " clocks; %s",
			 totals->clocks, likely_causes(&tracing->config));
}

static void complain(const struct tracing *tracing)
{
	const struct trace_totals *totals = tracer_totals(tracing->tracer);

	FOR_EACH_IN_ARRAY (const struct trace_event, event, tracing->contradictions) {
		g_autofree char *text = trace_event_text(event);

		text_complain("clock %" PRIu64 ": %s", event->clock, text);
	}
	if (totals->contradictions > LISTED_CONTRADICTIONS)
		text_complain("%" PRIu64 " contradictions in all suggest a wrong setting; %s",
			      totals->contradictions, likely_causes(&tracing->config));
	if (totals->skipped_clocks)
		text_complain("skipped %" PRIu64 " of %" PRIu64
			      " clocks to find where instructions start",
			      totals->skipped_clocks, totals->clocks);
	if (totals->unplaced_steps && !tracing->request->prints_trace)
		text_complain("left out %" PRIu64
			      " instruction%s that ran before a jump showed the address",
			      totals->unplaced_steps, totals->unplaced_steps == 1 ? "" : "s");
	if (totals->resets && !tracing->config.pins[TRACE_NOT_RESET] &&
	    !tracing->config.reset_address)
		text_complain("with no reset pin, the reset was recognised by its look on the bus");
}

static char *disassemble(const void *opcodes, const struct address_cost *cost)
{
	return g_strdup(trace_disassemble(opcodes, cost->bytes, (uint16_t)cost->address).text);
}

static void finish_profile(struct tracing *tracing)
{
	struct program_profile profile;

	profiler_finish(tracing->outputs.profiler, tracing->arena, &profile);
	profile_outputs_write(&tracing->outputs,
			      (struct profile_report){
				      .totals = tracer_totals(tracing->tracer),
				      .profile = &profile,
				      .interrupts = trace_feed_interrupts(tracing->feed),
				      .contradictions = tracing->contradictions,
				      .disassemble = disassemble,
				      .context = trace_opcodes(&tracing->config),
			      });
}

bool decoding_run(const struct decoding_request *request, struct capture_reader *reader,
		  struct error *err)
{
	g_autoptr(arena_t) arena = arena_new();
	g_autoptr(GArray) contradictions = g_array_new(false, false, sizeof(struct trace_event));
	struct tracing tracing = { request, request->config, arena,
				   .contradictions = contradictions };
	bool is_done = find_signals(&tracing, reader, err) && open_outputs(&tracing, err) &&
		       trace_capture(&tracing, reader, err) && check_progress(&tracing, err);

	printer_finish(tracing.printer);
	if (is_done && tracing.feed)
		finish_profile(&tracing);
	fflush(stdout);
	if (is_done)
		complain(&tracing);
	is_done = profile_outputs_close(&tracing.outputs, is_done, err);
	tracer_free(tracing.tracer);
	signal_reader_free(tracing.signals);
	return is_done;
}
