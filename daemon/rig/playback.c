/* SPDX-License-Identifier: MIT */
#include "daemon/rig/playback.h"

#include <errno.h>
#include <stdio.h>

#include "daemon/capture/sample_block.h"
#include "daemon/capture/shelf.h"
#include "daemon/rig/bench.h"
#include "lib/capture/packing.h"
#include "lib/protocol/reply.h"

struct kept_run {
	uint64_t size, kept_size; /* The first is 0 if the file ends inside the run. */
	uint32_t fingerprint;
};

struct playback {
	FILE *file;
	int64_t job;
	unsigned attempt, wanted_run;
	struct bench_config config;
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
	config->is_virtual = seed != NULL;
	config->seed = (uint64_t)json_integer_value(seed);
	config->loader.driver = config->analyzer.driver = (char *)"virtual";
	for (size_t i = 0; i < WIRING_MAX_CHANNELS; i++)
		config->pins[i] = (uint8_t)json_integer_value(json_array_get(pins, i));
	return config->region != NULL;
}

static struct kept_run *run_at(const struct playback *playback, unsigned number)
{
	return &g_array_index(playback->runs, struct kept_run, number - 1);
}

static void index_record(struct playback *playback, const struct message *record)
{
	if (message_is(record, "start"))
		g_array_set_size(playback->runs, playback->runs->len + 1);
	if (!playback->runs->len)
		return;

	struct kept_run *run = run_at(playback, playback->runs->len);

	if (message_is(record, "samples"))
		run->kept_size += (uint64_t)integer(record, "size");
	if (!message_is(record, "stop"))
		return;
	run->size = (uint64_t)integer(record, "size");
	run->fingerprint = (uint32_t)integer(record, "fingerprint");
	if (playback->config.is_virtual)
		run->kept_size = run->size;
}

static void index_file(struct playback *playback)
{
	struct message *record = read_record(playback->file);
	bool has_bench = record && read_bench(&playback->config, record->json);

	message_free(record);
	while (has_bench && (record = read_record(playback->file))) {
		index_record(playback, record);
		message_free(record);
	}
	rewind(playback->file);
}

static bool choose_run(struct playback *playback, unsigned run, struct error *err)
{
	unsigned last = playback->runs->len;

	while (last && !run_at(playback, last)->kept_size)
		last--;
	if (!last)
		return error_set(err, ERROR_INPUT,
				 "it has no samples: it ended before the analyzer gave any, or "
				 "`job-size` in the rig's `captures` is too small");
	if (run > last || (run && !run_at(playback, run)->kept_size))
		return error_set(err, ERROR_INPUT,
				 "it has no samples of run %u; the last kept is %u", run, last);
	playback->wanted_run = run ? run : last;
	return true;
}

static bool prepare(struct playback *playback, const char *state_dir, unsigned run,
		    struct error *err)
{
	g_autofree char *path = shelf_path(state_dir, playback->job, playback->attempt);

	playback->file = fopen(path, "re");
	if (!playback->file && errno != ENOENT)
		return error_set(err, ERROR_SYSTEM, "%s: %s", path, g_strerror(errno));
	if (!playback->file)
		return error_set(err, ERROR_INPUT,
				 "its capture has expired, or none was kept; `captures` in the rig "
				 "configuration sets the limits, and a bench needs an analyzer");
	index_file(playback);
	if (!choose_run(playback, run, err))
		return false;
	if (playback->config.is_virtual)
		playback->bench = bench_open(&playback->config, state_dir, playback->attempt, err);
	return playback->bench || !playback->config.is_virtual;
}

struct playback *playback_open(const char *state_dir, int64_t job, unsigned attempt, unsigned run,
			       struct error *err)
{
	struct playback *playback = g_new0(struct playback, 1);

	playback->job = job;
	playback->attempt = attempt;
	playback->runs = g_array_new(false, true, sizeof(struct kept_run));
	if (prepare(playback, state_dir, run, err))
		return playback;
	error_prefix(err, "job %lld, attempt %u", (long long)job, attempt);
	playback_close(playback);
	return NULL;
}

void playback_close(struct playback *playback)
{
	if (!playback)
		return;
	if (playback->file)
		fclose(playback->file);
	bench_close(playback->bench);
	g_array_unref(playback->runs);
	g_free(playback);
}

json_t *playback_describe(const struct playback *playback)
{
	const struct wiring *wiring = &playback->config.machine->wiring;
	const struct kept_run *run = run_at(playback, playback->wanted_run);
	json_t *channels = json_array();

	for (unsigned channel = 0; channel < wiring->channel_count; channel++)
		for (unsigned signal = 0; signal < wiring->channel_count; signal++)
			if (playback->config.pins[signal] == channel)
				json_array_append_new(channels,
						      json_string(wiring->channels[signal]));
	return json_pack("{sI si si si ss ss si so sI sb sb}", "job", (json_int_t)playback->job,
			 "attempt", playback->attempt, "run", playback->wanted_run, "runs",
			 playback->runs->len, "machine", playback->config.machine->name, "region",
			 playback->config.region->name, "rate_hz", wiring->sample_rate_hz,
			 "channels", channels, "samples",
			 (json_int_t)(run->kept_size / wiring_sample_size(wiring)), "whole",
			 run->kept_size == run->size, "regenerated", playback->config.is_virtual);
}

static struct message *samples_reply(const uint8_t *samples, size_t size)
{
	struct message *reply = reply_new("samples", NULL);

	g_ptr_array_add(reply->attachments, block_pack(samples, size));
	return reply;
}

static bool load(struct playback *playback, GBytes *packed_rom, struct error *err)
{
	g_autoptr(GBytes) rom =
		block_unpack(g_bytes_get_data(packed_rom, NULL), g_bytes_get_size(packed_rom), err);

	playback->is_loaded = rom && bench_load(playback->bench, g_bytes_get_data(rom, NULL),
						g_bytes_get_size(rom), err);
	return playback->is_loaded;
}

static bool start(struct playback *playback, struct error *err)
{
	if (!playback->is_loaded)
		return error_set(err, ERROR_SYSTEM,
				 "the kept capture is damaged: a ROM is missing");
	playback->is_loaded = false;
	playback->size_left = run_at(playback, playback->run)->size;
	playback->fingerprint = 0;
	return bench_start(playback->bench, err);
}

static bool regenerate(struct playback *playback, struct message **reply, struct error *err)
{
	const uint8_t *samples;
	size_t size;

	if (!bench_read(playback->bench, &samples, &size, err))
		return false;
	playback->fingerprint = shelf_fingerprint(playback->fingerprint, samples, size);
	playback->size_left -= MIN(size, playback->size_left);
	if (!playback->size_left &&
	    playback->fingerprint != run_at(playback, playback->run)->fingerprint)
		return error_set(
			err, ERROR_INPUT,
			"the virtual %s has changed since job %lld ran, and no longer gives "
			"its samples; run the job again",
			playback->config.machine->title, (long long)playback->job);
	*reply = playback->run == playback->wanted_run ? samples_reply(samples, size)
						       : reply_new("seeking", NULL);
	return true;
}

static bool recall(const struct playback *playback, GBytes *packed, struct message **reply,
		   struct error *err)
{
	g_autoptr(GBytes) samples = sample_block_unpack(
		packed, wiring_sample_size(&playback->config.machine->wiring), err);

	if (samples)
		*reply = samples_reply(g_bytes_get_data(samples, NULL), g_bytes_get_size(samples));
	return samples;
}

static bool follow_record(struct playback *playback, const struct message *record,
			  struct message **reply, struct error *err)
{
	GBytes *attachment = record->attachments->len ? record->attachments->pdata[0] : NULL;

	playback->run += message_is(record, "start");
	if (playback->run > playback->wanted_run)
		return true;
	if (playback->bench && message_is(record, "reads"))
		bench_script_reads(playback->bench, json_object_get(record->json, "reads"));
	if (playback->bench && attachment && message_is(record, "load"))
		return load(playback, attachment, err);
	if (playback->bench && message_is(record, "start"))
		return start(playback, err);
	if (attachment && playback->run == playback->wanted_run && message_is(record, "samples"))
		return recall(playback, attachment, reply, err);
	return true;
}

bool playback_next(struct playback *playback, struct message **reply, struct error *err)
{
	bool is_well = true;

	for (*reply = NULL; is_well && !*reply && playback->run <= playback->wanted_run;) {
		if (playback->size_left)
			return regenerate(playback, reply, err);

		struct message *record = read_record(playback->file);

		if (!record)
			break;
		is_well = follow_record(playback, record, reply, err);
		message_free(record);
	}
	return is_well;
}
