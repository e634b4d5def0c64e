/* SPDX-License-Identifier: MIT */
#pragma once

/* What the next instruction reads and writes, which the bus alone does not show. */

#include "client/builder/target.h"
#include "kinds/routines/bare_console.h"

/* Registers are numbered as in the workspace. A set of their bytes has four bits for each. */
#define MOST_REGISTERS 16
#define LOW_BYTES UINT64_C(0x1111111111111111)

static inline uint64_t register_bytes(unsigned number, unsigned size)
{
	return ((UINT64_C(1) << size) - 1) << 4 * number;
}

/* In place of a register's number. */
enum {
	FROM_NOWHERE = -1,
	FROM_MEMORY = -2,
	FROM_ITSELF = -3, /* A value is only stepped. */
};

/* How an operand in memory is found. */
struct addressing {
	int base; /* The register that points at it, or FROM_MEMORY, or FROM_NOWHERE. */
	int index;
	unsigned index_size;
};

struct instruction_use {
	uint64_t reads, writes;
	uint64_t steps;	    /* Written only by moving on, as in (a0)+. */
	uint64_t addresses; /* Read to make an address. */
	int copies;	    /* Where what it writes comes from, if an address would survive that. */
	bool reads_flags, sets_flags, tests_result;
	bool tests_bits; /* Its flags may owe nothing to most of what it reads. */
	bool jumps;	 /* To an address that it works out, on a 68000. */
	bool has_constant;
	uint32_t constant;
	bool compares;	 /* Or subtracts, which may be for the flags. */
	int compared[2]; /* Registers, FROM_MEMORY, or FROM_NOWHERE for the constant. */

	struct addressing load, store;
	unsigned size;	    /* Of an operand: 1, 2 or 4. */
	unsigned load_size; /* How many of the bytes that it reads are not thrown away. */
	/* Set where the bus does not tell an operand from a fetch or a dummy read. */
	bool has_load_address;
	uint32_t load_address;
	/* The bytes of an address that is in memory, such as a pointer in zero page. */
	uint32_t pointer_low, pointer_high;
};

/* Reads code or a pointer, and has no effect. */
typedef uint8_t memory_peeker(void *context, uint32_t address);

struct cpu_uses {
	unsigned register_count, register_size;
	unsigned first_pointer; /* Registers from this one can hold an address. */
	unsigned stack_pointer;
	uint32_t stack_base; /* Is added to that to give the last byte that was pushed. */
	unsigned flags_offset;
	uint8_t input_flags; /* Those that a caller leaves to chance. */
	void (*describe)(const struct bare_console *console, memory_peeker *peek, void *context,
			 struct instruction_use *use);
	/*
	 * Brings up to date what describe() gave for another instruction with this opcode.
	 * NULL if a use depends only on the instruction's own bytes.
	 */
	void (*find_operands)(const struct bare_console *console, memory_peeker *peek,
			      void *context, unsigned opcode, struct instruction_use *use);
	uint32_t (*register_value)(const struct bare_console *console, unsigned number);
};

extern const struct cpu_uses m68k_uses, m6502_uses;

static inline struct instruction_use instruction_use_none(void)
{
	struct addressing none = { .base = FROM_NOWHERE, .index = FROM_NOWHERE };

	return (struct instruction_use){ .copies = FROM_NOWHERE, .load = none, .store = none };
}
