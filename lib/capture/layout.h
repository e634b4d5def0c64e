/* SPDX-License-Identifier: MIT */
#pragma once

/* What a capture's samples mean. Channel N is bit N of a little-endian sample. */

#include <stdint.h>

#include "lib/base/error.h"

#define CAPTURE_MAX_CHANNELS 64
#define CAPTURE_NAME_SIZE 64

struct capture_layout {
	uint64_t rate_hz;	/* 0 if unknown. */
	unsigned sample_size;	/* 1 to 8 bytes. */
	bool is_rate_inferred;	/* From the times of changes, so the real rate may be a multiple. */
	unsigned omitted_count; /* Channels of the file for which a sample has no room. */
	char names[CAPTURE_MAX_CHANNELS][CAPTURE_NAME_SIZE]; /* Empty for a bit not recorded. */
};

/* Stores a name that came from a file: trimmed, cut to size, and as valid UTF-8. */
void capture_layout_name(struct capture_layout *layout, unsigned channel, const char *name);
/* The names of the recorded channels, ending with NULL, for g_strfreev(). */
char **capture_layout_names(const struct capture_layout *layout);

static inline uint64_t capture_sample_at(const uint8_t *samples, size_t index, unsigned size)
{
	uint64_t sample = 0;

	for (unsigned i = 0; i < size; i++)
		sample |= (uint64_t)samples[index * size + i] << 8 * i;
	return sample;
}

/* Reads "12M", "12 MHz", "1.5 GHz", "24 MS/s" or "12000000". */
bool capture_rate_parse(const char *text, uint64_t *rate_hz, struct error *err);

/* "12 MHz", exactly, for g_free(). */
char *capture_rate_text(uint64_t rate_hz);
