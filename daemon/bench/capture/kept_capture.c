/* SPDX-License-Identifier: MIT */
#include "daemon/bench/capture/kept_capture.h"

#include <errno.h>
#include <stdio.h>

#include "daemon/bench/bench.h"
#include "daemon/bench/capture/retention.h"
#include "daemon/bench/virtual/console.h"
#include "lib/capture/packing.h"
#include "lib/protocol/reply.h"
#include "lib/record/json.h"

struct kept_run {
	uint64_t size, kept_size; /* The first is 0 if the file ends inside the run. */
	uint32_t fingerprint;
	bool has_fingerprint;
};

struct kept_capture {
	FILE *file;
	int64_t job;
	unsigned attempt, wanted_run;
	struct bench_config config;
	json_int_t model_version;
	GArray *runs;

	unsigned run; /* That the file is at. */
	/* A console carries state from run to run, so a virtual bench repeats the earlier ones. */
	struct bench *bench;
	bool is_loaded;
	uint64_t size_left;
	uint32_t fingerprint;
};

static json_int_t integer(const struct message *record, const char *key)
{
	return json_integer_value(json_object_get(record->json, key));
}

/* NULL where the file ends or stops making sense. */
static struct message *read_record(FILE *file)
{
	uint8_t header[FRAME_HEADER_BYTES];
	struct error ignored;
	size_t size = fread(header, sizeof(header), 1, file) ? frame_size(header, &ignored) : 0;

	if (!size)
		return NULL;

	uint8_t *bytes = g_malloc(size);
	g_autoptr(GBytes) frame = g_bytes_new_take(bytes, size);

	memcpy(bytes, header, sizeof(header));
	if (fread(bytes + sizeof(header), size - sizeof(header), 1, file) != 1)
		return NULL;
	return message_decode(frame, &ignored);
}

static bool read_bench(struct bench_config *config, json_t *json)
{
	const char *machine, *region;
	json_t *pins, *seed = NULL;
	struct error ignored;

	if (json_unpack(json, "{ss ss so s?o}", "machine", &machine, "region", &region, "pins",
			&pins, "seed", &seed))
		return false;
	config->machine = machine_find(machine, &ignored);
	config->region =
		config->machine ? machine_find_region(config->machine, region, &ignored) : NULL;
	config->has_wide_wiring =
		config->machine && machine_find_wiring(config->machine, json_array_size(pins)) ==
					   &config->machine->wide_wiring;
	config->is_virtual = seed != NULL;
	config->seed = (uint64_t)json_integer_value(seed);
	config->loader.driver = config->analyzer.driver = (char *)"virtual";
	for (size_t i = 0; i < WIRING_MAX_CHANNELS; i++)
		config->pins[i] = (uint8_t)json_integer_value(json_array_get(pins, i));
	return config->region != NULL;
}

static struct kept_run *run_at(const struct kept_capture *kept, unsigned number)
{
	return &g_array_index(kept->runs, struct kept_run, number - 1);
}

static void index_record(struct kept_capture *kept, const struct message *record)
{
	if (message_is(record, "start"))
		g_array_set_size(kept->runs, kept->runs->len + 1);
	if (!kept->runs->len)
		return;

	struct kept_run *run = run_at(kept, kept->runs->len);

	if (message_is(record, "samples"))
		run->kept_size += (uint64_t)integer(record, "size");
	if (!message_is(record, "stop"))
		return;
	run->size = (uint64_t)integer(record, "size");
	run->fingerprint = (uint32_t)integer(record, "fingerprint");
	run->has_fingerprint = json_object_get(record->json, "fingerprint");
	if (kept->config.is_virtual)
		run->kept_size = run->size;
}

static void index_file(struct kept_capture *kept)
{
	struct message *record = read_record(kept->file);
	bool has_bench = record && read_bench(&kept->config, record->json);

	kept->model_version = has_bench ? MAX(integer(record, "model"), 1) : 0;
	message_free(record);
	while (has_bench && (record = read_record(kept->file))) {
		index_record(kept, record);
		message_free(record);
	}
	rewind(kept->file);
}

static bool choose_run(struct kept_capture *kept, unsigned run, struct error *err)
{
	unsigned last = kept->runs->len;

	while (last && !run_at(kept, last)->kept_size)
		last--;
	if (!last && kept->config.is_virtual)
		return error_set(
			err, ERROR_INPUT,
			"it has no samples, since a virtual bench profiles a program without them");
	if (!last)
		return error_set(err, ERROR_INPUT,
				 "it has no samples: it ended before the analyzer gave any, or "
				 "`job-size` in the rig's `captures` is too small");
	if (run > last || (run && !run_at(kept, run)->kept_size))
		return error_set(err, ERROR_INPUT,
				 "it has no samples of run %u; the last kept is %u", run, last);
	kept->wanted_run = run ? run : last;
	return true;
}

static bool prepare(struct kept_capture *kept, const char *state_dir, unsigned run,
		    struct error *err)
{
	g_autofree char *path = retention_path(state_dir, kept->job, kept->attempt);

	kept->file = fopen(path, "re");
	if (!kept->file && errno != ENOENT)
		return error_set(err, ERROR_SYSTEM, "%s: %s", path, g_strerror(errno));
	if (!kept->file)
		return error_set(err, ERROR_INPUT,
				 "its capture has expired, or none was kept; `captures` in the rig "
				 "configuration sets the limits, and a bench needs an analyzer");
	index_file(kept);
	if (!choose_run(kept, run, err))
		return false;
	if (kept->config.is_virtual)
		kept->bench = bench_open(&kept->config, state_dir, kept->attempt, err);
	return kept->bench || !kept->config.is_virtual;
}

struct kept_capture *kept_capture_open(const char *state_dir, int64_t job, unsigned attempt,
				       unsigned run, struct error *err)
{
	struct kept_capture *kept = g_new0(struct kept_capture, 1);

	kept->job = job;
	kept->attempt = attempt;
	kept->runs = g_array_new(false, true, sizeof(struct kept_run));
	if (prepare(kept, state_dir, run, err))
		return kept;
	error_prefix(err, "job %lld, attempt %u", (long long)job, attempt);
	kept_capture_close(kept);
	return NULL;
}

void kept_capture_close(struct kept_capture *kept)
{
	if (!kept)
		return;
	if (kept->file)
		fclose(kept->file);
	bench_close(kept->bench);
	g_array_unref(kept->runs);
	g_free(kept);
}

struct capture_origin *kept_capture_describe(const struct kept_capture *kept, struct arena *arena)
{
	const struct wiring *wiring = bench_wiring(&kept->config);
	const struct kept_run *run = run_at(kept, kept->wanted_run);
	struct capture_origin origin = {
		.job = kept->job,
		.attempt = kept->attempt,
		.run = kept->wanted_run,
		.runs = kept->runs->len,
		.machine = kept->config.machine->name,
		.region = kept->config.region->name,
		.rate_hz = wiring->sample_rate_hz,
		.samples = (int64_t)(run->kept_size / wiring_sample_size(wiring)),
		.whole = run->kept_size == run->size,
		.regenerated = kept->config.is_virtual,
	};

	for (unsigned channel = 0; channel < wiring->channel_count; channel++)
		for (unsigned signal = 0; signal < wiring->channel_count; signal++)
			if (kept->config.pins[signal] == channel)
				LIST_ADD(arena, origin.channels, wiring->channels[signal]);
	return arena_copy(arena, &origin, sizeof(origin));
}

static struct message *samples_reply(const uint8_t *samples, size_t size)
{
	struct message *reply = reply_of_type("samples");

	g_ptr_array_add(reply->attachments, block_pack(samples, size));
	return reply;
}

static bool load(struct kept_capture *kept, GBytes *packed_rom, struct error *err)
{
	g_autoptr(GBytes) rom =
		block_unpack(g_bytes_get_data(packed_rom, NULL), g_bytes_get_size(packed_rom), err);

	kept->is_loaded = rom && bench_load(kept->bench, g_bytes_get_data(rom, NULL),
					    g_bytes_get_size(rom), err);
	return kept->is_loaded;
}

static bool script_reads(struct kept_capture *kept, const struct message *record, struct error *err)
{
	g_autoptr(arena_t) arena = arena_new();
	struct scripted_read_list reads;

	if (!list_read_json(arena, scripted_read_type(), &reads,
			    json_object_get(record->json, "reads"), err))
		return false;
	bench_script_reads(kept->bench, reads);
	return true;
}

static bool start(struct kept_capture *kept, struct error *err)
{
	if (!kept->is_loaded)
		return error_set(err, ERROR_SYSTEM,
				 "the kept capture is damaged: a ROM is missing");
	kept->is_loaded = false;
	kept->size_left = run_at(kept, kept->run)->size;
	kept->fingerprint = 0;
	return bench_start(kept->bench, err);
}

static bool refuse_changed(const struct kept_capture *kept, struct error *err)
{
	return error_set(
		err, ERROR_INPUT,
		"the virtual %s has changed since job %lld ran (model %lld then, %d now), and "
		"no longer gives its samples; run the job again",
		kept->config.machine->title, (long long)kept->job, (long long)kept->model_version,
		console_model_version(kept->config.machine));
}

static bool is_as_it_was(const struct kept_capture *kept)
{
	const struct kept_run *run = run_at(kept, kept->run);

	return run->has_fingerprint
		       ? kept->fingerprint == run->fingerprint
		       : kept->model_version == console_model_version(kept->config.machine);
}

static bool regenerate(struct kept_capture *kept, struct message **reply, struct error *err)
{
	const uint8_t *samples;
	size_t size;

	if (!bench_read(kept->bench, &samples, &size, err))
		return false;
	size = MIN(size, kept->size_left);
	kept->fingerprint = retention_fingerprint(kept->fingerprint, samples, size);
	kept->size_left -= size;
	if (!kept->size_left && !is_as_it_was(kept))
		return refuse_changed(kept, err);
	*reply = kept->run == kept->wanted_run ? samples_reply(samples, size)
					       : reply_of_type("seeking");
	return true;
}

static bool recall(const struct kept_capture *kept, GBytes *packed, struct message **reply,
		   struct error *err)
{
	g_autoptr(GBytes) samples =
		sample_block_unpack(packed, wiring_sample_size(bench_wiring(&kept->config)), err);

	if (samples)
		*reply = samples_reply(g_bytes_get_data(samples, NULL), g_bytes_get_size(samples));
	return samples;
}

static bool follow_record(struct kept_capture *kept, const struct message *record,
			  struct message **reply, struct error *err)
{
	GBytes *attachment = record->attachments->len ? record->attachments->pdata[0] : NULL;

	kept->run += message_is(record, "start");
	if (kept->run > kept->wanted_run)
		return true;
	if (kept->bench && message_is(record, "reads"))
		return script_reads(kept, record, err);
	if (kept->bench && attachment && message_is(record, "load"))
		return load(kept, attachment, err);
	if (kept->bench && message_is(record, "start"))
		return start(kept, err);
	if (attachment && kept->run == kept->wanted_run && message_is(record, "samples"))
		return recall(kept, attachment, reply, err);
	return true;
}

static bool read_next(struct kept_capture *kept, struct message **reply, struct error *err)
{
	bool is_well = true;

	for (*reply = NULL; is_well && !*reply && kept->run <= kept->wanted_run;) {
		if (kept->size_left)
			return regenerate(kept, reply, err);

		struct message *record = read_record(kept->file);

		if (!record)
			break;
		is_well = follow_record(kept, record, reply, err);
		message_free(record);
	}
	return is_well;
}

/* Another model may well give the same samples. If it fails in any way, the change is why. */
bool kept_capture_next(struct kept_capture *kept, struct message **reply, struct error *err)
{
	return read_next(kept, reply, err) ||
	       (kept->bench && kept->model_version != console_model_version(kept->config.machine) &&
		refuse_changed(kept, err));
}
