/* SPDX-License-Identifier: MIT */
#pragma once

/* Reads a saved capture of any format, from first sample to last, in constant memory. */

#include "lib/capture/layout.h"

/* What the user said about the file, as typed. Any member may be NULL. */
struct capture_options {
	const char *format;	/* "raw8", "raw16" or "raw32". Other formats are told by content. */
	const char *rate;	/* Such as "12M". It overrides the file's. */
	const char *raw_format; /* Taken if there is no `format`, and the content tells none. */
};

/* The path "-" is standard input. gzip and zstd are undone. */
struct capture_reader *capture_reader_open(const char *path, const struct capture_options *options,
					   struct error *err);
void capture_reader_close(struct capture_reader *reader); /* Accepts NULL. */

const struct capture_layout *capture_reader_layout(const struct capture_reader *reader);
const char *capture_reader_format(const struct capture_reader *reader);
const char *capture_reader_path(const struct capture_reader *reader);
/* Whether it is a file of raw samples, with nothing to unpack or parse. */
bool capture_reader_is_plain(const struct capture_reader *reader);

/*
 * Before the first read. A VCD that names no rate has a sample for each step of its timescale. This
 * lowers the rate to the least that still puts every change on a sample.
 */
void capture_reader_coarsen(struct capture_reader *reader);

/*
 * Gives the next samples, which are aligned and valid until the next call. The count is 0 at the
 * end. Damage is found as the file is read, so samples may come before the error.
 */
bool capture_reader_read(struct capture_reader *reader, const uint8_t **samples, size_t *count,
			 struct error *err);

/* Reads to the end, and counts the samples. */
bool capture_reader_count(struct capture_reader *reader, uint64_t *count, struct error *err);
