/* SPDX-License-Identifier: MIT */
#pragma once

#include <jansson.h>

/* Adds "commit" and "has_local_changes" to a plan, if the folder is in a git checkout. */
void checkout_describe(const char *folder, json_t *plan);
