/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Runs one of two variants on a rehearsal's console, with values in the inputs that the case leaves
 * open, and notes what it reads and writes. It writes to its places and not to the rehearsal's RAM,
 * so that one run of a setup serves many trials.
 */

#include "kinds/routines/builder/check/boundaries.h"
#include "kinds/routines/builder/check/input_values.h"
#include "kinds/routines/builder/rehearsal.h"

#define MOST_INPUTS 32
#define MOST_CALLS 32
#define KNOWN_INSTRUCTIONS 256
#define DEVICE_COUNTERS 64

enum run_ending {
	ENDING_EXIT,
	ENDING_CRASH,
	ENDING_HANG,
	ENDING_UNKNOWN, /* It used up its instructions. */
};

struct stub_call {
	const char *name;
	uint64_t arguments; /* The registers that were written for it, by their low bytes. */
	uint32_t values[MOST_REGISTERS];
};

struct run_result {
	enum run_ending ending;
	const char *exit;
	uint64_t instructions;
	bool overlaps, is_off_table, starts_blitter, has_new_pointer;
	bool reads_flags, reads_devices;
	bool has_unknown_call;	       /* From C, to a stub whose arguments are not known. */
	bool is_lost;		       /* It jumped out of its code, and to no exit. */
	uint8_t starting_flags, flags; /* Those that were chosen for it; those that it left. */
	struct range dead_stack;

	struct place *inputs[MOST_INPUTS]; /* The first that it read. */
	unsigned input_count;
	uint32_t device_writes, device_digest;
	uint32_t call_count, call_digest;
};

struct known_instruction {
	uint32_t pc;
	uint16_t opcode;
	bool is_known;
	struct instruction_use use;
};

struct watched_run {
	struct rehearsal rehearsal; /* First, since the CPU's context points at it. */
	const struct bare_cpu *plain_cpu;
	struct bare_cpu cpu;

	/* The owner sets these. */
	unsigned side;
	struct places *places;
	const struct input_values *values;
	struct input_values *found; /* Gets its constants, for later trials. */
	struct boundaries *boundaries;
	const struct watched_run *other;
	struct plan_symbol_list stubs; /* By where they are. */

	struct run_result result;
	GPtrArray *written; /* The places in memory. */
	struct stub_call calls[MOST_CALLS];

	/* The rest is its own. */
	enum {
		WATCHING_NOTHING,
		WATCHING_SETUP,
		WATCHING_VARIANT
	} watching;
	uint32_t number;
	struct {
		const uint8_t *bytes;
		uint32_t first, size;
	} rom; /* The part of it in the variant's block. */
	uint64_t most_instructions;
	uint8_t prepared[PAGE_SIZE_BYTES]; /* The workspace. */
	uint64_t written_bytes, read_bytes, unread, stepped, arguments;
	uint32_t lowest_stack;
	bool has_jumped;
	/* What the latest instruction to set the flags wrote. */
	uint64_t flagged_registers;
	struct place *flagged[sizeof(uint32_t)];
	unsigned flagged_count;
	uint8_t device_reads[DEVICE_COUNTERS];

	/* Of the instruction that is running. */
	const struct instruction_use *use;
	uint32_t next_load; /* The address, if that is what tells a load. Else NO_ADDRESS. */
	uint32_t loaded_bytes, loaded_value;
	struct place *loaded[MOST_REGISTERS]; /* The origin of each operand. */
	unsigned loaded_count;		      /* The rest are NULL. */
	struct place *pointer_origin, *stored[sizeof(uint32_t)];
	unsigned stored_count;
	struct known_instruction known[KNOWN_INSTRUCTIONS];
};

struct watched_run *watched_run_new(struct arena *arena, const struct target *target);

/* Starts on a case, as rehearsal_begin() does. */
void watched_run_begin(struct watched_run *run, const struct image *image,
		       const struct linked_variant *linked, const struct case_script *case_script,
		       uint64_t timeout_clocks);
/* Puts in one of the case's own inputs, in rising order. Returns false if the setup fails. */
bool watched_run_prepare(struct watched_run *run, uint32_t input);
/* Both variants must have been prepared. */
void watched_run_try(struct watched_run *run, uint64_t most_instructions);

/* watched_comparison.c */

/* Runs an instruction that `compares`. */
void watched_comparison_step(struct watched_run *run);

/* watched_memory.c */

extern const struct bare_bus watched_bus;
void watched_start_holding(struct watched_run *run, struct place *place);

/* What the variant has in a place now. If it has no such place, what it would start with. */
static inline struct holding *watched_holding(struct watched_run *run, struct place *place)
{
	struct holding *holding = &place->sides[run->side];

	if (holding->run != run->number)
		watched_start_holding(run, place);
	return holding;
}

uint8_t watched_peek_anywhere(struct watched_run *run, uint32_t address);

static inline uint8_t watched_peek(void *context, uint32_t address)
{
	struct watched_run *run = context;
	uint32_t offset = address - run->rom.first;

	return offset < run->rom.size ? run->rom.bytes[offset]
				      : watched_peek_anywhere(run, address);
}

/* The open input that an operand's address starts from, or NULL. */
static inline struct place *watched_base_origin(const struct watched_run *run,
						const struct addressing *way)
{
	struct place *origin = way->base == FROM_MEMORY ? run->pointer_origin
			       : way->base < 0
				       ? NULL
				       : run->places->registers[way->base].sides[run->side].origin;

	/* An argument of C that is a number is no pointer. */
	return origin && origin->set_bits ? NULL : origin;
}

/* Notes the reading of a pointer's bytes, and returns the input that it is a copy of, or NULL. */
struct place *watched_read_pointer(struct watched_run *run);
/* What an input holds in this trial, given what it would hold by default. */
uint32_t watched_input_value(const struct watched_run *run, const struct place *place,
			     uint32_t usual);
void watched_add_input(struct watched_run *run, struct place *place);
/* The value of an index register, or zero. */
uint32_t watched_index(const struct watched_run *run, const struct addressing *way);
