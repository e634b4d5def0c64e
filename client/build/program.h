/* SPDX-License-Identifier: MIT */
#pragma once

/* An experiment whose variants are whole ROMs, with regions marked in them. */

#include "client/experiment.h"
#include "lib/job/plan.h"

struct plan *program_build_plan(const struct experiment *experiment, const struct machine *machine,
				struct error *err);
