/* SPDX-License-Identifier: MIT */
#pragma once

#include <jansson.h>

#include "client/experiment.h"

/* Adds "commit" and "has_local_changes" to a plan, if the experiment is from a git checkout. */
void checkout_describe(const struct experiment *experiment, json_t *plan);
/* Takes out what it said of a folder. */
void checkout_forget(json_t *plan);
