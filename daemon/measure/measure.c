/* SPDX-License-Identifier: MIT */
#include "daemon/measure/measure.h"

#include "daemon/measure/judge.h"
#include "daemon/measure/summary.h"
#include "daemon/rig/bench.h"

#define MAX_HANGS_PER_VARIANT 3

struct attempt {
	const struct measure_request *request;
	struct bench *bench;
	struct tally *tally;
	unsigned *hangs; /* For each variant. */
	uint32_t next_case;
	uint64_t earlier_cases, total_cases;
};

static unsigned *hangs_of(const struct attempt *attempt, const struct plan_segment *segment)
{
	return &attempt->hangs[segment->series->variant - attempt->request->plan->variants];
}

static bool take_record(void *context, const struct record *record, struct error *err)
{
	struct attempt *attempt = context;

	attempt->next_case = record->number + 1;
	if (record->ending == ENDING_HANG)
		++*hangs_of(attempt, record->segment);
	return tally_add(attempt->tally, record, err);
}

static void report_progress(void *context)
{
	const struct attempt *attempt = context;

	attempt->request->on_progress(attempt->request->context,
				      attempt->earlier_cases + attempt->next_case,
				      attempt->total_cases);
}

static enum reader_state capture(struct attempt *attempt, struct reader *reader, struct error *err)
{
	const struct bench_config *bench = attempt->request->bench;
	const struct wiring *wiring = &bench->machine->wiring;
	struct decoder_config config = {
		.machine = bench->machine,
		.region = bench->region,
		.launch_accesses = bench->machine->launch_accesses,
		.on_mark = reader_take_mark,
		.context = reader,
	};

	memcpy(config.pins, bench->pins, sizeof(config.pins));

	struct decoder *decoder = decoder_new(&config);
	uint64_t decoder_lag = wiring->sample_rate_hz / 1000, position = 0;
	enum reader_state state = READER_READING;

	while (state == READER_READING) {
		const uint8_t *samples;
		size_t size;

		if (!bench_read(attempt->bench, &samples, &size, err)) {
			state = READER_FAILED;
			break;
		}
		decoder_feed(decoder, samples, size);
		position += size / wiring_sample_size(wiring);
		state = reader_advance(reader, position - MIN(position, decoder_lag));
		report_progress(attempt);
	}
	decoder_free(decoder);
	return state;
}

/* Runs the ROM once, from `attempt->next_case` until it ends or hangs. */
static enum reader_state run(struct attempt *attempt, const struct plan_image *image,
			     struct error *err)
{
	size_t size = g_bytes_get_size(image->rom);
	g_autofree uint8_t *rom = g_memdup2(g_bytes_get_data(image->rom, NULL), size);
	uint32_t first_case = GUINT32_TO_BE(attempt->next_case);

	memcpy(rom + image->first_case_offset, &first_case, sizeof(first_case));
	if (!bench_load(attempt->bench, rom, size, err) || !bench_start(attempt->bench, err))
		return READER_FAILED;

	struct reader_config config = {
		.image = image,
		.first_case = attempt->next_case,
		.sample_rate_hz = attempt->request->bench->machine->wiring.sample_rate_hz,
		.on_record = take_record,
		.context = attempt,
	};
	struct reader *reader = reader_new(&config, err);
	enum reader_state state = capture(attempt, reader, err);

	bench_stop(attempt->bench);
	reader_free(reader);
	return state;
}

static void skip_hopeless_variants(struct attempt *attempt, const struct plan_image *image)
{
	for (size_t i = 0; i < image->segment_count; i++) {
		const struct plan_segment *segment = &image->segments[i];

		if (attempt->next_case - segment->first_case < segment->input_count &&
		    *hangs_of(attempt, segment) >= MAX_HANGS_PER_VARIANT)
			attempt->next_case = segment->first_case + (uint32_t)segment->input_count;
	}
}

/* A ROM is run again after a hang even with no case left, so that a calibration closes it. */
static bool measure_image(struct attempt *attempt, const struct plan_image *image,
			  struct error *err)
{
	enum reader_state state;

	attempt->next_case = 0;
	do {
		skip_hopeless_variants(attempt, image);
		state = run(attempt, image, err);
	} while (state == READER_HUNG);
	attempt->earlier_cases += image->case_count;
	return state == READER_FINISHED;
}

json_t *measure_job(const struct measure_request *request, struct error *err)
{
	const struct plan *plan = request->plan;
	struct attempt attempt = { .request = request };
	json_t *results = NULL;
	bool is_measured = true;

	attempt.bench = bench_open(request->bench, request->state_dir, request->attempt, err);
	if (!attempt.bench)
		return NULL;
	bench_on_wait(attempt.bench, report_progress, &attempt);
	attempt.tally = tally_new(plan, request->bench->is_simulated);
	attempt.hangs = g_new0(unsigned, plan->variant_count);
	for (size_t i = 0; i < plan->roms->len; i++)
		attempt.total_cases += plan->images[i].case_count;

	for (size_t i = 0; i < plan->roms->len && is_measured; i++)
		is_measured = measure_image(&attempt, &plan->images[i], err);
	bench_close(attempt.bench);
	if (is_measured) {
		judge_tally(attempt.tally);
		results = summary_of(attempt.tally);
	}
	g_free(attempt.hangs);
	tally_free(attempt.tally);
	return results;
}
