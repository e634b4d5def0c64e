/* SPDX-License-Identifier: MIT */
#pragma once

/* The one way to read a whole file that a user names, so that none can exhaust the memory. */

#include "lib/base/error.h"

#define FILE_MAX_SETTINGS_MIB 1 /* A manifest or a rig configuration. */
#define FILE_MAX_RESULTS_MIB 128
#define FILE_MAX_INPUT_MIB 64 /* Anything else. */

/*
 * Reads a file or a pipe. The caller frees the bytes, which are followed by a NUL. `size` may be
 * NULL. A failure is an ERROR_INPUT that names the path.
 */
char *file_read(const char *path, unsigned limit_mib, size_t *size, struct error *err);

/*
 * The path as the disk spells it, for one that was written where letter case does not matter.
 * NULL if nothing matches, or several files do.
 */
char *file_match_case(const char *path);
