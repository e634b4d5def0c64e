/* SPDX-License-Identifier: MIT */
#pragma once

/* What lies between the compiler of a sweep's loop and each CPU's instructions. */

#include "kinds/routines/builder/sweep/sweep_loop.h"

#define NUMBER_SIZE 3
#define VALUE_SIZE 4

/* An axis in the workspace. */
enum {
	AXIS_VALUE,
	AXIS_FIRST = 4,
	AXIS_STEP = 8,
	AXIS_LAST = 12
};

struct stored_byte {
	bool is_constant;
	uint32_t value; /* Or else an address, as an op has it. */
};

/* A byte's store that is put off until the launch, since a later op may replace it. */
struct late_store {
	uint32_t address;
	struct stored_byte source;
};

struct loop_axis {
	uint32_t address, table;
	uint32_t first, step, last;
};

struct compiler {
	const struct sweep_loop *loop;
	const struct target *target;
	const struct sweep_loop_places *places;
	GByteArray *bytes;
	GArray *stores;
	uint32_t state; /* The address of HEADER_CASE_STATE. */
	bool has_setup;
	uint32_t next_case, next_pass;
	void *own; /* The writer's, and zero at first. */
};

/* In the order of the code. */
struct loop_writer {
	size_t own_size;
	void (*write_shared)(const struct target *target, GByteArray *bytes); /* May be NULL. */

	void (*add_opening)(struct compiler *compiler);
	/* Sends the case's number, counts it, and sets how many passes are left. */
	void (*add_case)(struct compiler *compiler);
	void (*add_merge)(struct compiler *compiler, const struct op *op);
	/* Makes the late stores, runs the code, and keeps the registers that a setup leaves. */
	void (*add_launch)(struct compiler *compiler, const struct op *op);
	/* Sends the exit. Goes to the next pass, or else keeps the registers that are reported. */
	void (*add_pass_end)(struct compiler *compiler);
	void (*add_copy)(struct compiler *compiler, uint32_t to, uint32_t from);
	void (*add_output)(struct compiler *compiler, uint32_t address);
	void (*add_crc)(struct compiler *compiler);
	/* Goes to the next case, or else winds the axis back and goes on. */
	void (*add_step)(struct compiler *compiler, const struct loop_axis *axis);
	/* Goes back to the script. */
	void (*add_closing)(struct compiler *compiler);
};

extern const struct loop_writer loop_writer_m6502, loop_writer_m68k;

static inline uint32_t compiler_here(const struct compiler *compiler)
{
	return compiler->places->code + compiler->bytes->len;
}

uint32_t compiler_resolve(const struct compiler *compiler, uint32_t address);

/* What that byte will hold, once the late stores have been made. */
struct stored_byte compiler_source_of(const struct compiler *compiler, uint32_t address);
void compiler_drop_store(struct compiler *compiler, uint32_t address);

/* Whether the report reads any of those bytes. */
bool compiler_reports(const struct compiler *compiler, uint32_t first, uint32_t size);
