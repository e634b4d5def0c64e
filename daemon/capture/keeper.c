/* SPDX-License-Identifier: MIT */
#include "daemon/capture/keeper.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "daemon/capture/sample_block.h"
#include "daemon/capture/shelf.h"
#include "daemon/device/attempt.h"
#include "lib/capture/packing.h"
#include "lib/protocol/message.h"

/* Over a second of samples, for a disk that stalls. */
#define MAX_BACKLOG_BYTES (32 << 20)
/* Small reads are gathered, as small blocks compress badly. */
#define BLOCK_SIZE 0x40000

struct keeper {
	struct keeper_setup setup;
	bool is_running;
	uint64_t run_size;
	uint32_t fingerprint;
	GByteArray *block;
	bool has_fallen_behind; /* In this run, which is kept only up to there. */

	GThreadPool *writer; /* One thread, which takes messages with unpacked attachments. */
	atomic_size_t backlog_bytes;
	atomic_bool is_full;
	/* The writer's. */
	FILE *file;
	uint64_t size, max_size;
};

static GBytes *pack(const struct keeper *keeper, const struct message *record, GBytes *plain)
{
	if (message_is(record, "samples"))
		return sample_block_pack(plain,
					 wiring_sample_size(&keeper->setup.bench->machine->wiring));
	return block_pack(g_bytes_get_data(plain, NULL), g_bytes_get_size(plain));
}

static void write_record(void *item, void *context)
{
	struct keeper *keeper = context;
	struct message *record = item;
	struct error ignored;

	for (unsigned i = 0; i < record->attachments->len; i++) {
		g_autoptr(GBytes) plain = record->attachments->pdata[i];

		record->attachments->pdata[i] = pack(keeper, record, plain);
		keeper->backlog_bytes -= g_bytes_get_size(plain);
	}

	g_autoptr(GBytes) frame = message_encode(record, &ignored);
	size_t size = frame ? g_bytes_get_size(frame) : 0;

	message_free(record);
	if (keeper->is_full || !frame || size > keeper->max_size - keeper->size ||
	    fwrite(g_bytes_get_data(frame, NULL), size, 1, keeper->file) != 1)
		keeper->is_full = true;
	else
		keeper->size += size;
}

/* Takes over both. The attachment may be NULL. */
static void add_record(struct keeper *keeper, json_t *json, GBytes *attachment)
{
	struct message *record = message_new(json);

	if (attachment) {
		keeper->backlog_bytes += g_bytes_get_size(attachment);
		g_ptr_array_add(record->attachments, attachment);
	}
	g_thread_pool_push(keeper->writer, record, NULL);
}

static json_t *describe_bench(const struct bench_config *bench)
{
	json_t *pins = json_array();

	for (unsigned i = 0; i < bench->machine->wiring.channel_count; i++)
		json_array_append_new(pins, json_integer(bench->pins[i]));
	return json_pack("{ss ss ss so so*}", "type", "bench", "machine", bench->machine->name,
			 "region", bench->region->name, "pins", pins, "seed",
			 bench->is_virtual ? json_integer((json_int_t)bench->seed) : NULL);
}

/* Each attempt has an equal share, so that a retry never pushes out the fault before it. */
static uint64_t allowed_size(const struct keeper_setup *setup)
{
	uint64_t share =
		MIN(setup->limits->job_bytes, setup->limits->total_bytes) / ATTEMPT_POWER_CYCLE;
	struct statvfs disk;

	/* The results need the disk more. */
	if (statvfs(setup->state_dir, &disk) == 0)
		share = MIN(share, (uint64_t)disk.f_bavail * disk.f_frsize / 4);
	return share;
}

struct keeper *keeper_open(const struct keeper_setup *setup)
{
	g_autofree char *path = shelf_path(setup->state_dir, setup->job, setup->attempt);
	g_autofree char *folder = g_path_get_dirname(path);
	uint64_t max_size = setup->bench->analyzer.driver ? allowed_size(setup) : 0;

	/* An interrupted attempt had the same number, as may one of a database since deleted. */
	unlink(path);

	FILE *file = max_size && g_mkdir_with_parents(folder, 0777) == 0 ? fopen(path, "we") : NULL;

	if (!file) {
		shelf_tidy(setup->state_dir, setup->limits, setup->job, setup->attempt, 0);
		return NULL;
	}

	struct keeper *keeper = g_new0(struct keeper, 1);

	/* Whatever was written then outlasts a worker that is killed. */
	setvbuf(file, NULL, _IONBF, 0);
	keeper->setup = *setup;
	keeper->file = file;
	keeper->max_size = max_size;
	keeper->writer = g_thread_pool_new(write_record, keeper, 1, true, NULL);
	add_record(keeper, describe_bench(setup->bench), NULL);
	return keeper;
}

void keeper_close(struct keeper *keeper)
{
	if (!keeper)
		return;

	const struct keeper_setup *setup = &keeper->setup;

	g_thread_pool_free(keeper->writer, false, true);
	fclose(keeper->file);
	shelf_tidy(setup->state_dir, setup->limits, setup->job, setup->attempt, keeper->size);
	g_free(keeper);
}

static bool is_keeping(const struct keeper *keeper)
{
	return keeper && !keeper->is_full;
}

void keeper_script_reads(struct keeper *keeper, const json_t *reads)
{
	if (is_keeping(keeper) && keeper->setup.bench->is_virtual)
		add_record(keeper,
			   json_pack("{ss so*}", "type", "reads", "reads", json_deep_copy(reads)),
			   NULL);
}

void keeper_load(struct keeper *keeper, const uint8_t *rom, size_t size)
{
	if (is_keeping(keeper) && keeper->setup.bench->is_virtual)
		add_record(keeper, json_pack("{ss}", "type", "load"), g_bytes_new(rom, size));
}

void keeper_start_run(struct keeper *keeper)
{
	if (!is_keeping(keeper))
		return;
	keeper->is_running = true;
	keeper->has_fallen_behind = false;
	keeper->run_size = keeper->fingerprint = 0;
	add_record(keeper, json_pack("{ss}", "type", "start"), NULL);
}

static void flush_block(struct keeper *keeper)
{
	if (!keeper->block)
		return;

	GBytes *block = g_byte_array_free_to_bytes(g_steal_pointer(&keeper->block));

	add_record(keeper,
		   json_pack("{ss sI}", "type", "samples", "size",
			     (json_int_t)g_bytes_get_size(block)),
		   block);
}

void keeper_add_samples(struct keeper *keeper, const uint8_t *samples, size_t size)
{
	if (!is_keeping(keeper) || !keeper->is_running || !size)
		return;
	keeper->run_size += size;
	if (keeper->setup.bench->is_virtual) {
		keeper->fingerprint = shelf_fingerprint(keeper->fingerprint, samples, size);
		return;
	}
	keeper->has_fallen_behind |= keeper->backlog_bytes > MAX_BACKLOG_BYTES;
	if (keeper->has_fallen_behind)
		return;
	if (!keeper->block)
		keeper->block = g_byte_array_sized_new(BLOCK_SIZE);
	if (g_byte_array_append(keeper->block, samples, (guint)size)->len >= BLOCK_SIZE)
		flush_block(keeper);
}

void keeper_stop_run(struct keeper *keeper)
{
	if (!keeper || !keeper->is_running)
		return;
	keeper->is_running = false;
	flush_block(keeper);
	add_record(keeper,
		   json_pack("{ss sI sI}", "type", "stop", "size", (json_int_t)keeper->run_size,
			     "fingerprint", (json_int_t)keeper->fingerprint),
		   NULL);
}
