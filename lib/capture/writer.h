/* SPDX-License-Identifier: MIT */
#pragma once

/* Writes a capture as a stream. The file appears only when it is whole. */

#include "lib/capture/layout.h"

/* The name's ending chooses the format: .sr, .vcd, or .bin for raw samples. */
bool capture_writer_check_path(const char *path, struct error *err);

struct capture_writer *capture_writer_open(const char *path, const struct capture_layout *layout,
					   struct error *err);
bool capture_writer_write(struct capture_writer *writer, const uint8_t *samples, size_t count,
			  struct error *err);
bool capture_writer_finish(struct capture_writer *writer, struct error *err);
/* Removes what was written, unless it is finished. Accepts NULL. */
void capture_writer_close(struct capture_writer *writer);
