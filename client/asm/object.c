/* SPDX-License-Identifier: MIT */
#include "client/asm/front_end.h"

struct object *object_assemble(const struct source *source, bool *has_undefined_names,
			       struct error *err)
{
	struct undefined_names undefined = { 0 };
	struct unit *unit = NULL;

	if (source->cpu == CPU_68000)
		unit = m68k_assemble(source, &undefined, err);
	else
		error_set(err, ERROR_INPUT, "6502 sources are not supported");
	if (has_undefined_names)
		*has_undefined_names = !undefined_check(&undefined, &(struct error){ 0 });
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
