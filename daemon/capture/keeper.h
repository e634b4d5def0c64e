/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Keeps what an attempt's analyzer saw. Real samples are compressed and written on another thread.
 * A virtual bench's follow from its seed and inputs, so those are kept instead. No call waits for
 * the disk or fails: when keeping cannot go on, it stops, and the job does not notice.
 */

#include <jansson.h>

#include "daemon/device/config.h"

struct keeper_setup {
	const struct bench_config *bench;
	const struct capture_limits *limits;
	const char *state_dir;
	int64_t job;
	unsigned attempt;
};

/* Borrows what the setup points to. Returns NULL if nothing is to be kept, which all calls take. */
struct keeper *keeper_open(const struct keeper_setup *setup);
/* Waits for the writing, and expires old captures. */
void keeper_close(struct keeper *keeper);

void keeper_script_reads(struct keeper *keeper, const json_t *reads);
void keeper_load(struct keeper *keeper, const uint8_t *rom, size_t size);
void keeper_start_run(struct keeper *keeper);
void keeper_add_samples(struct keeper *keeper, const uint8_t *samples, size_t size);
void keeper_stop_run(struct keeper *keeper);
