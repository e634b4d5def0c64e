/* SPDX-License-Identifier: MIT */
#include "kinds/programs/program_build.h"

#include "lib/record/deflated.h"

static int64_t plan_attach(struct plan *plan, GBytes *bytes)
{
	unsigned place = plan->roms->len;

	if (!g_ptr_array_find_with_equal_func(plan->roms, bytes, g_bytes_equal, &place))
		g_ptr_array_add(plan->roms, g_bytes_ref(bytes));
	return place;
}

int64_t plan_attach_record(struct plan *plan, const struct record_type *type, const void *record)
{
	g_autoptr(GBytes) bytes = record_deflate(type, record);

	return plan_attach(plan, bytes);
}

struct program_build program_build_attach(struct plan *plan, const struct program_files *program,
					  const struct program_map *map)
{
	struct program_build build = { 0 };

	FOR_EACH (file, *program)
		LIST_ADD(plan->arena, build.files,
			 (struct build_file){ file->role, arena_text(plan->arena, file->name),
					      plan_attach(plan, file->bytes) });
	build.map = plan_attach_record(plan, program_map_type(), map);
	return build;
}

bool program_build_is_sound(const struct plan *plan, const struct program_build *build)
{
	FOR_EACH (file, build->files)
		if (!plan_has_attached(plan, file->rom) ||
		    (file->role == FILE_MAIN) != (file == build->files.items) ||
		    (file->role == FILE_DATA && !file->name))
			return false;
	return build->files.count > 0 && plan_has_attached(plan, build->map);
}

struct program_files program_build_files(struct arena *arena, const struct plan *plan,
					 const struct program_build *build)
{
	struct program_files program = { 0 };

	FOR_EACH (file, build->files)
		LIST_ADD(arena, program,
			 (struct program_file){ file->role, file->name,
						plan->roms->pdata[file->rom] });
	return program;
}

static bool is_sound(const struct program_map *map)
{
	FOR_EACH (label, map->labels)
		if (!label->name)
			return false;
	FOR_EACH (stretch, map->inlines)
		if (!stretch->name)
			return false;
	FOR_EACH (line, map->lines)
		if ((uint64_t)line->file >= map->files.count)
			return false;
	return true;
}

bool plan_read_map(struct arena *arena, const struct plan *plan, int64_t place,
		   struct program_map *map, struct error *err)
{
	return record_inflate(arena, program_map_type(), map, plan->roms->pdata[place], err) &&
	       plan_require(is_sound(map), "map", err);
}

bool plan_read_script(struct arena *arena, const struct plan *plan, int64_t place,
		      struct input_script *script, struct error *err)
{
	return record_inflate(arena, input_script_type(), script, plan->roms->pdata[place], err) &&
	       input_script_check(script, err);
}
