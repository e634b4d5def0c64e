/* SPDX-License-Identifier: MIT */
#pragma once

/* What writer.c asks of a file format. A call that returns false leaves the cause in errno. */

#include "lib/capture/layout.h"

struct capture_output {
	const char *ending;
	size_t state_size;
	/* `state` starts zeroed. The layout outlives it. */
	bool (*open)(void *state, const char *path, const struct capture_layout *layout);
	bool (*write)(void *state, const uint8_t *samples, size_t count);
	bool (*close)(void *state); /* Also follows a failure of either. */
};

extern const struct capture_output output_sr, output_vcd, output_raw;
