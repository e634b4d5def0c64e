/* SPDX-License-Identifier: MIT */
#pragma once

#include "client/asm/m6502/ca65_file.h"
#include "client/asm/unit.h"

/* Adds the file's symbols as Scope::name, and also as the plain name where no other has it. */
void ca65_symbols_read(struct ca65_file *file, struct unit *unit);
