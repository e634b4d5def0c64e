/* SPDX-License-Identifier: MIT */
#include "client/asm/front_end.h"

struct object *object_assemble(const struct source *source, bool *has_undefined_names,
			       struct error *err)
{
	struct undefined_names undefined = { 0 };
	struct unit *unit = source->cpu == CPU_68000 ? m68k_assemble(source, &undefined, err)
						     : m6502_assemble(source, &undefined, err);

	if (has_undefined_names)
		*has_undefined_names = undefined.by_name != NULL;
	undefined_clear(&undefined);
	if (unit && unit_finish(unit, err))
		return &unit->object;
	unit_free(unit);
	return NULL;
}

void object_free(struct object *object)
{
	unit_free((struct unit *)object);
}
