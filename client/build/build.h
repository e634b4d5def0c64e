/* SPDX-License-Identifier: MIT */
#pragma once

#include "client/experiment.h"
#include "lib/job/plan.h"

/*
 * Assembles the variants and packs them with the harness into as few ROMs as hold them, unless the
 * cache has that very plan.
 */
struct plan *build_plan(const struct experiment *experiment, const struct machine *machine,
			struct error *err);

/* The usual ending of the plan's ROM files, with no dot. */
const char *build_rom_extension(const struct plan *plan);
