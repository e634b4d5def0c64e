/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * The registers and bytes of two variants that are being compared. A place is the same one in both
 * if it has the same name, or else the same address outside their own memory. Side 0 is the variant
 * that the other is held against.
 */

#include "kinds/routines/builder/check/instruction_use.h"
#include "kinds/routines/builder/check/variables.h"

#define NO_ADDRESS UINT32_MAX

/* How far a trial's inputs look like those that the code was written for. */
enum trust {
	TRUST_SOUND,
	TRUST_OVERLAPPING, /* A pointer or an index reached what is also reached another way. */
	TRUST_OFF_TABLE,   /* Both read past the end of their own data. */
	TRUSTS,
};

enum input_role {
	INPUT_DATA,
	INPUT_SMALL, /* A count or an index, or its low byte. */
	INPUT_ZERO,  /* Its other bytes. */
	INPUT_POINTER,
};

/* What one variant does with a place. */
struct holding {
	uint32_t address; /* NO_ADDRESS if it has no such place. */

	/* In the run that has this number. */
	uint32_t run;
	uint32_t start, value;
	bool is_varied, is_written, is_input;
	bool is_unread;	      /* Since it was last written. */
	struct place *origin; /* The input that the value is a copy of. */
	const void *way;      /* How it was reached. */

	/* In any trial. */
	bool is_read_back, is_touched;
	bool is_read_first;	 /* Before it was written. */
	unsigned changed_trusts; /* A bit for each degree of trust with which it was changed. */
};

struct place_difference {
	uint32_t trial;
	uint32_t values[2];
	const char *inputs; /* In words. NULL if there was no difference. */
};

struct place {
	struct holding sides[2];
	int number;	  /* Of a register, or else negative. */
	const char *name; /* Of the variable, if it is in one. */
	uint32_t offset;
	const struct variable *variable; /* NULL outside their own memory. */
	/* An open argument of C has no address here, but is one number for both. */
	const struct c_value *arguments[2];
	int64_t argument_value;

	uint32_t set_bits; /* Those that the case gives. */
	bool is_constant;  /* It is code, a table, or one variant's alone. */
	enum input_role role;
	unsigned width;	      /* Of the input that starts here. */
	unsigned wide_period; /* A small input has any value once in so many trials. */
	uint32_t pointer;     /* Its share of the address. */

	uint32_t compared_trial;
	bool is_output; /* It is a register, or has been written and was not dead stack. */
	bool is_written_by_both;
	uint32_t differing_bits[TRUSTS];
	struct place_difference first[TRUSTS];
};

struct places {
	struct arena *arena;
	const struct target *target;
	const struct cpu_uses *uses;
	const struct linked_variant *linked[2];
	struct variable_list variables[2];
	struct place registers[MOST_REGISTERS];
	struct place ***pages[2];	 /* By page, and then by address within it. */
	struct place *spare, *spare_end; /* They are made in batches, since there may be many. */
	uint8_t set_flags;		 /* Those that the case gives. */
	uint32_t last_area;		 /* That was given to a pointer. */

	/* For C. */
	struct {
		struct place *items;
		size_t count;
	} arguments;
	GHashTable *timed_pages[2];
};

/* `survey` may be NULL. Else what was touched there tells which equates name variables. */
struct places *places_new(struct arena *arena, const struct linked_variant *const linked[2],
			  const struct places *survey);
/* Whether the variants give an equate different values, so that a survey is worth making. */
bool places_may_have_moved_equates(const struct places *places);

/* Addresses are RAM's usual copies. */
static inline struct place *places_find(const struct places *places, unsigned side,
					uint32_t address)
{
	struct place **page = places->pages[side][address / PAGE_SIZE_BYTES];

	return page ? page[address % PAGE_SIZE_BYTES] : NULL;
}

struct place *places_at(struct places *places, unsigned side, uint32_t address);

/* The byte that lies `offset` after a place in memory. */
struct place *places_after(struct places *places, const struct place *place, uint32_t offset);

/* Both apply to all of an input's bytes. A pointer gets an area of its own. */
void places_make_pointer(struct places *places, struct place *input);
void places_set_role(struct places *places, struct place *input, enum input_role role,
		     unsigned wide_period);

static inline bool places_are_of_c(const struct places *places)
{
	return places->linked[0]->call;
}

static inline unsigned place_owner(const struct place *place)
{
	return place->sides[0].address == NO_ADDRESS;
}

static inline uint32_t place_address(const struct place *place)
{
	return place->sides[place_owner(place)].address;
}
