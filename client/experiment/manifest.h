/* SPDX-License-Identifier: MIT */
#pragma once

/* experiment.conf, as docs/manifest.md describes it. */

#include "client/experiment/experiment.h"

#define MANIFEST_NAME "experiment.conf"

struct experiment *manifest_read(const char *path, struct error *err);

/*
 * Reads every manifest under each folder, sorted within it. A path may also be a manifest itself.
 * Gives an array that owns its experiments. A folder that has none is an error.
 */
GPtrArray *manifest_read_all(char *const *paths, struct error *err);
/* Adds the paths of those manifests, for one folder, and does not read them. */
bool manifest_find_all(char *path, GPtrArray *paths, struct error *err);
