/* SPDX-License-Identifier: MIT */
#pragma once

/* A window that slides over a file's bytes, with gzip or zstd undone. */

#include <stdint.h>

#include "lib/base/error.h"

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

/* Moves what is left to the window's aligned start, and fills the rest. */
bool byte_source_refill(struct byte_source *source, struct error *err);

static inline size_t byte_source_size(const struct byte_source *source)
{
	return (size_t)(source->end - source->next);
}
