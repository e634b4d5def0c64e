/* SPDX-License-Identifier: MIT */
#pragma once

/* What reader.c asks of a file format. A format stores either samples or changes. */

#include "lib/capture/layout.h"

/* A window that slides over a file's bytes, with gzip or zstd undone. */

#define BYTE_SOURCE_WINDOW_SIZE 0x40000

struct byte_source {
	/* The bytes not yet taken; a parser advances `next`. `end` points at a NUL. */
	char *next, *end;
	bool is_at_end; /* Nothing follows `end`. */
	/* The path, if it names a regular file that is not compressed; else NULL. */
	const char *seekable_path;
	struct byte_file *file;
};

/* The path "-" is standard input, and is borrowed. The window starts full. */
bool byte_source_open(struct byte_source *source, const char *path, struct error *err);
void byte_source_close(struct byte_source *source); /* Also after a failed open. */

/* Starts again, with all that is left turned from UTF-16 to UTF-8. */
bool byte_source_narrow(struct byte_source *source, struct error *err);

/* Moves what is left to the window's aligned start, and fills the rest. */
bool byte_source_refill(struct byte_source *source, struct error *err);

/*
 * In place of a refill, gives a window's worth of bytes without copying them, until the next call.
 * NULL unless the window is empty and a plain file has so many more.
 */
const void *byte_source_map(struct byte_source *source);

static inline size_t byte_source_size(const struct byte_source *source)
{
	return (size_t)(source->end - source->next);
}

/* Turns a list of changes back into samples, and finds the rate at which they were taken. */

struct level_change {
	int64_t tick;
	uint64_t levels; /* Of every channel, from this tick on. */
};

/* Gives up to `capacity` changes, never backwards in time, and fewer only at the end. */
typedef bool change_source(void *context, struct level_change *changes, size_t capacity,
			   size_t *count, struct error *err);

struct timebase {
	double ticks_per_s;	/* 0 if a tick is a sample. */
	bool is_tick_arbitrary; /* The file has no unit of its own, so a rate must be found. */
	bool has_last_sample;	/* The last change is a sample, and not only the end. */
};

/* For g_free(). Settles the rate in `layout`, which it borrows. `forced_rate_hz` may be 0. */
struct timeline *timeline_new(change_source *source, void *context, const struct timebase *timebase,
			      struct capture_layout *layout, uint64_t forced_rate_hz,
			      struct error *err);

/* As the capture_reader calls of the same names. */
void timeline_coarsen(struct timeline *timeline);
bool timeline_read(struct timeline *timeline, const uint8_t **samples, size_t *count,
		   struct error *err);
bool timeline_count(struct timeline *timeline, uint64_t *count, struct error *err);

/* What a format learns before the first sample. */
struct capture_header {
	struct capture_layout layout; /* With the rate that the file states, if it does. */
	struct timebase timebase;     /* Of a format that stores changes. */
};

struct capture_format {
	const char *name;
	size_t state_size;
	unsigned sample_size; /* Of a raw format, which is in the layout before open(). */

	/* `state` starts zeroed. The source outlives it. */
	bool (*open)(void *state, struct byte_source *source, struct capture_header *header,
		     struct error *err);
	void (*clear)(void *state); /* Also follows a failed open(). May be NULL. */

	/* One of these is NULL. The first is as capture_reader_read(). */
	bool (*read_samples)(void *state, const uint8_t **samples, size_t *count,
			     struct error *err);
	change_source *read_changes;
};

extern const struct capture_format format_sr, format_vcd, format_csv, format_raw8, format_raw16,
	format_raw32;

/* What writer.c asks of a file format. A call that returns false leaves the cause in errno. */

struct capture_output {
	const char *ending;
	size_t state_size;
	/* `state` starts zeroed. */
	bool (*open)(void *state, const char *path, const struct capture_layout *layout);
	bool (*write)(void *state, const uint8_t *samples, unsigned sample_size, size_t count);
	bool (*close)(void *state); /* Also follows a failure of either. */
};

extern const struct capture_output output_sr, output_vcd, output_raw;
