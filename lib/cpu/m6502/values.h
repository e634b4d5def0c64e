/* SPDX-License-Identifier: MIT */
#pragma once

/* The registers that operations work on. The core knows them all, and the tracer only some. */

#include <stdbool.h>

#include "lib/base/speed.h"

/* Set in a value that is not known, and so in every value that comes of it. */
#define UNKNOWN 0x100000U

struct m6502_values {
	unsigned a, x, y;
	unsigned n, z; /* The results that last set them. */
	unsigned c, v, d;
};

enum flag {
	FLAG_C = 0x01,
	FLAG_Z = 0x02,
	FLAG_I = 0x04,
	FLAG_D = 0x08,
	FLAG_B = 0x10, /* Exists only on the stack, where it tells BRK from IRQ. */
	FLAG_ONE = 0x20,
	FLAG_V = 0x40,
	FLAG_N = 0x80,
};

SPECIALISED unsigned byte_of(unsigned value)
{
	return value & (UNKNOWN | 0xff);
}

SPECIALISED unsigned set_nz(struct m6502_values *values, unsigned value)
{
	return values->n = values->z = byte_of(value);
}

/* The flags come as 0 or 1, perhaps with UNKNOWN. */
SPECIALISED unsigned bit_of(unsigned value, unsigned bit)
{
	return (value >> bit & 1) | (value & UNKNOWN);
}

SPECIALISED unsigned negative_flag(const struct m6502_values *values)
{
	return bit_of(values->n, 7);
}

SPECIALISED unsigned zero_flag(const struct m6502_values *values)
{
	return (values->z == 0) | (values->z & UNKNOWN);
}

SPECIALISED void set_status(struct m6502_values *values, unsigned status)
{
	values->n = status;
	values->z = ~status & FLAG_Z;
	values->c = status & FLAG_C;
	values->v = !!(status & FLAG_V);
	values->d = !!(status & FLAG_D);
}

/* Bits 6 and 7 of a branch's opcode choose its flag. */
SPECIALISED unsigned branch_flag(const struct m6502_values *values, unsigned code)
{
	switch (code >> 6) {
	case 0:
		return negative_flag(values);
	case 1:
		return values->v;
	case 2:
		return values->c;
	default:
		return zero_flag(values);
	}
}

SPECIALISED bool takes_branch(unsigned code, bool flag)
{
	return flag == (code >> 5 & 1);
}
