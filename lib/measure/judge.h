/* SPDX-License-Identifier: MIT */
#pragma once

#include "lib/measure/tally.h"

/* Once everything is measured, sets each outcome against its expectations and budgets. */
void judge_tally(struct tally *tally);
