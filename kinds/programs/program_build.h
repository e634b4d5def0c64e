/* SPDX-License-Identifier: MIT */
#pragma once

/* How a plan carries a whole program. Each number is the place of one of the plan's "ROMs". */

#include "lib/job/input_script.h"
#include "lib/job/plan.h"
#include "lib/profile/program_map.h"
#include "lib/rom/program.h"

#define BUILD_FILE_FIELDS(FIELD)               \
	FIELD(CHOICE(file_role), role)         \
	FIELD(TEXT, name, .is_optional = true) \
	FIELD(INTEGER, rom, .is_required = true)
RECORD(build_file, BUILD_FILE_FIELDS)

#define PROGRAM_BUILD_FIELDS(FIELD)                         \
	FIELD(LIST(build_file), files, .is_required = true) \
	FIELD(INTEGER, map, .is_required = true)
RECORD(program_build, PROGRAM_BUILD_FIELDS)

/* Gives the place. What the plan already has is not added again. */
int64_t plan_attach_record(struct plan *plan, const struct record_type *type, const void *record);

static inline bool plan_has_attached(const struct plan *plan, int64_t place)
{
	return (uint64_t)place < plan->roms->len;
}

struct program_build program_build_attach(struct plan *plan, const struct program_files *program,
					  const struct program_map *map);
bool program_build_is_sound(const struct plan *plan, const struct program_build *build);

/* These borrow from the plan, which has been checked. */
struct program_files program_build_files(struct arena *arena, const struct plan *plan,
					 const struct program_build *build);
bool plan_read_map(struct arena *arena, const struct plan *plan, int64_t place,
		   struct program_map *map, struct error *err);
bool plan_read_script(struct arena *arena, const struct plan *plan, int64_t place,
		      struct input_script *script, struct error *err);
