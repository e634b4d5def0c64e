/* SPDX-License-Identifier: MIT */
/* Bare samples, as from `sigrok-cli -O binary` or fx2pipe. */
#include <stdio.h>

#include "lib/capture/format.h"

struct raw {
	struct byte_source *source;
	unsigned sample_size;
};

static bool raw_open(void *state, struct byte_source *source, struct capture_header *header,
		     struct error *err)
{
	(void)err;
	*(struct raw *)state = (struct raw){ source, header->layout.sample_size };
	for (unsigned i = 0; i < 8 * header->layout.sample_size; i++)
		capture_layout_name(&header->layout, i, "");
	return true;
}

static bool raw_read(void *state, const uint8_t **samples, size_t *count, struct error *err)
{
	struct raw *raw = state;
	struct byte_source *source = raw->source;

	*samples = byte_source_map(source);
	if (*samples) {
		*count = BYTE_SOURCE_WINDOW_SIZE / raw->sample_size;
		return true;
	}
	if (!byte_source_refill(source, err))
		return false;
	*samples = (const uint8_t *)source->next;
	*count = byte_source_size(source) / raw->sample_size;
	source->next += *count * raw->sample_size;
	return *count || !byte_source_size(source) ||
	       error_set(err, ERROR_INPUT,
			 "it ends inside a %u-byte sample, so it is truncated or --format is wrong",
			 raw->sample_size);
}

#define RAW_FORMAT(text, size)                                                           \
	{                                                                                \
		.name = (text), .state_size = sizeof(struct raw), .sample_size = (size), \
		.open = raw_open, .read_samples = raw_read                               \
	}

const struct capture_format format_raw8 = RAW_FORMAT("raw8", 1);
const struct capture_format format_raw16 = RAW_FORMAT("raw16", 2);
const struct capture_format format_raw32 = RAW_FORMAT("raw32", 4);

static bool output_open(void *state, const char *path,
			G_GNUC_UNUSED const struct capture_layout *layout)
{
	FILE **file = state;

	*file = fopen(path, "we");
	return *file != NULL;
}

static bool output_write(void *state, const uint8_t *samples, unsigned sample_size, size_t count)
{
	return fwrite(samples, sample_size, count, *(FILE **)state) == count;
}

static bool output_close(void *state)
{
	FILE **file = state;

	return *file && fclose(*file) == 0;
}

const struct capture_output output_raw = { ".bin", sizeof(FILE *), output_open, output_write,
					   output_close };
