/* SPDX-License-Identifier: MIT */
#pragma once

/* The experiment that `busrig time` makes of bare source files: a variant each, and one case. */

#include "client/experiment/experiment.h"

/* Options as they were typed. Each may be NULL, and the lists end with NULL. */
struct snippet_options {
	const char *machine, *needs, *name, *calls_per_frame;
	const char *entry, *end, *falls_to, *dialect, *place, *data_place, *origin;
	const char *setup, *exit, *passes, *timeout;
	const char *frames, *skipped_frames;
	bool is_varying, is_binary, is_rom;
	char **defines, **include_dirs, **symbol_files, **stubs, **offset;
	char **set, **sweep, **expect, **same, **reads;
};

/* There must be at least one file. */
struct experiment *snippets_experiment(char *const *files, const struct snippet_options *options,
				       struct error *err);
