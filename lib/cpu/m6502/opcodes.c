/* SPDX-License-Identifier: MIT */

#include "lib/cpu/m6502/opcodes.h"

#include "lib/cpu/m6502/opcode_table.h"

#define FIELDS(name, mode, kind) #name, M6502_##name, M6502_##mode, M6502_##kind
#define DOCUMENTED(code, name, mode, kind) [code] = { FIELDS(name, mode, kind), true },
#define UNDOCUMENTED(code, name, mode, kind) [code] = { FIELDS(name, mode, kind), false },

/* clang-format off */
const struct m6502_opcode m6502_opcodes[256] = {
	M6502_COMMON_OPCODES(DOCUMENTED)
	M6502_UNDOCUMENTED_OPCODES(UNDOCUMENTED)
};

const struct m6502_opcode m65c02_opcodes[256] = {
	M6502_COMMON_OPCODES(DOCUMENTED)
	M65C02_ADDED_OPCODES(DOCUMENTED)
	M65C02_SPARE_OPCODES(UNDOCUMENTED)
};
/* clang-format on */
