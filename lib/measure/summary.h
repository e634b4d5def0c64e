/* SPDX-License-Identifier: MIT */
#pragma once

#include "lib/measure/tally.h"

/* Gives a judged tally in the form of lib/job/result.h. */
json_t *summary_of(const struct tally *tally);

/* An INPUT of lib/job/result.h. */
json_t *input_json(const struct plan_series *series, size_t input);
