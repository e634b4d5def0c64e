/* SPDX-License-Identifier: MIT */
#pragma once

/* The text of `set`, `sweep`, `expect` and `same` items (docs/experiments.md). */

#include "client/asm/object.h"
#include "kinds/routines/builder/c_call.h"
#include "lib/job/plan.h"

/* Gives the two sides of the first `separator`, trimmed; the second is NULL if there is none. */
char **item_split(const char *text, const char *separator);

/* A register, a flag, or some bytes of RAM. */
struct location {
	uint32_t address; /* With IN_WORKSPACE for a register. */
	uint32_t size;
	uint8_t mask;
	bool is_range, is_on_stack; /* The latter was named through the stack pointer. */
	const struct cpu_register *cpu_register;
	/* From a type of C. A range is then an array, which also takes a list. */
	uint32_t element_size;
	bool is_signed, is_float;
};

static inline bool location_is_flag(const struct location *location)
{
	return (location->mask & (location->mask - 1)) == 0;
}

static inline bool locations_overlap(const struct location *one, const struct location *other)
{
	return one->mask & other->mask && one->address < other->address + other->size &&
	       other->address < one->address + one->size;
}

static inline bool location_holds(const struct location *whole, const struct location *part)
{
	return !(part->mask & ~whole->mask) && whole->address <= part->address &&
	       part->address + part->size <= whole->address + whole->size;
}

struct item_scope {
	const struct target *target;
	struct symbol_layers symbols;
	const struct c_call *call; /* Gives C's names, unless it is NULL. */
	bool wants_device; /* Locations are a device's, and a list is what one gives in turn. */
	const uint8_t *registers; /* What "4(a0)" is relative to. */
	uint64_t used_pointers;	  /* A bit for the workspace offset of each one that was. */
};

/* Whether the text names a register or flag. */
bool item_is_register(const struct item_scope *scope, const char *text);
bool item_read_location(struct item_scope *scope, const char *text, struct location *location,
			struct error *err);

/* Moves a location to the usual copy of its RAM. */
bool item_find_in_ram(const struct target *target, struct location *location, struct error *err);

/* The bytes that the harness writes to the stack as it starts the code. */
struct location item_launch_frame(const struct item_scope *scope);

/* Makes a location as long as a list of that many values. */
bool item_hold_values(const struct item_scope *scope, struct location *location, unsigned count,
		      struct error *err);

/* The size of each value that it takes. */
static inline uint32_t location_value_size(const struct location *location)
{
	return location->is_range ? MAX(location->element_size, 1) : location->size;
}

/* Writes a value of up to 8 bytes, and fills a range with it. */
void item_put_value(const struct target *target, const struct location *location, uint8_t *bytes,
		    uint64_t value);
/* As a float or a double, by its size. */
uint64_t item_float_bits(double value, uint32_t size);

/* Reads "1,2,3" into the bytes that the location should hold; a list makes it longer. */
GBytes *item_read_values(const struct item_scope *scope, const char *text,
			 struct location *location, struct error *err);

/* Reads "LO..HI" or "LO..HI:STEP", leaving the axis's name alone. */
bool item_read_axis(struct symbol_layers symbols, const char *text, struct sweep_axis *axis,
		    struct error *err);

/* The same, or "random:N", for a location that the values must fit. The name is the seed. */
bool item_read_sweep(struct symbol_layers symbols, const char *text,
		     const struct location *location, struct sweep_axis *axis, struct error *err);
