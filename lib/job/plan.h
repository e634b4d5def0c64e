/* SPDX-License-Identifier: MIT */
#pragma once

/* A job as the client hands it over: ROM images, and what their marks should say. It is only data.
 */

#include <jansson.h>

#include "lib/machine/machine.h"

#define PLAN_MAX_ROM_BYTES (4 << 20)
#define PLAN_MAX_TOTAL_ROM_BYTES (48 << 20)

struct plan {
	const char *experiment;
	const struct machine *machine;
	const char *commit;	/* Of the experiment's git checkout, or NULL. */
	bool has_local_changes; /* The checkout differed from that commit. */
	double calls_per_frame; /* Zero when not given. */
	json_t *tools;		/* {"busrig": "0.1.0", "assembler": "..."} */
	GPtrArray *roms;	/* GBytes */
	json_t *json;		/* All but the ROMs, as it is sent and stored. Owns the strings. */
};

/* Checks everything, since a plan comes from outside. Takes its own references to both. */
struct plan *plan_new(json_t *json, GPtrArray *roms, struct error *err);
void plan_free(struct plan *plan); /* Accepts NULL. */
