/* SPDX-License-Identifier: MIT */
#include "lib/trace/registers.h"

static bool is_bcd(unsigned value)
{
	return (value & 0x0f) < 0x0a && value < 0xa0;
}

void registers_operate_on_core(struct registers *cpu, enum m6502_operation operation,
			       unsigned value, bool has_decimal_mode, bool is_cmos)
{
	bool adds = operation == M6502_ADC || operation == M6502_SBC || operation == M6502_ARR;
	bool is_unstable =
		operation == M6502_ANE || operation == M6502_LXA || operation == M6502_LAS;
	bool sets_x = operation == M6502_SBX || operation == M6502_LXA || operation == M6502_LAS;
	unsigned inputs = cpu->a | value | (operation == M6502_SBX ? cpu->x : 0) |
			  (adds ? cpu->c | (has_decimal_mode ? cpu->d : 0) : 0);
	/* The core is an NMOS chip, and the 65C02 corrects digits above 9 differently. */
	bool is_unknown =
		inputs & UNKNOWN || is_unstable || (is_cmos && !(is_bcd(cpu->a) && is_bcd(value)));
	unsigned unknown = is_unknown ? UNKNOWN : 0;
	struct m6502 core = {
		.a = (uint8_t)cpu->a,
		.x = (uint8_t)cpu->x,
		.p = (uint8_t)((cpu->c & 1 ? FLAG_C : 0) | (cpu->d & 1 ? FLAG_D : 0)),
		.has_decimal_mode = has_decimal_mode,
	};

	m6502_operate_read(&core, operation, (uint8_t)value);
	if (operation != M6502_SBX)
		cpu->a = core.a | unknown;
	if (sets_x)
		cpu->x = core.x | unknown;
	cpu->n = (is_cmos ? core.a : core.p) | unknown;
	cpu->z = (is_cmos ? core.a : ~(unsigned)core.p & FLAG_Z) | unknown;
	if (!is_unstable)
		cpu->c = (core.p & FLAG_C) | unknown;
	if (adds)
		cpu->v = (core.p & FLAG_V ? 1 : 0) | unknown;
}
