/* SPDX-License-Identifier: MIT */
#pragma once

#include "client/asm/undefined.h"
#include "client/asm/unit.h"

/*
 * Each returns a unit that is ready for unit_store_constants(). If it fails for want of names, they
 * are in `undefined`.
 */
struct unit *m68k_assemble(const struct source *source, struct undefined_names *undefined,
			   struct error *err);
struct unit *m6502_assemble(const struct source *source, struct undefined_names *undefined,
			    struct error *err);
