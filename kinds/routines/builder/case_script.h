/* SPDX-License-Identifier: MIT */
#pragma once

/* One case of a linked variant, as the ops that prepare, run and report a pass. */

#include "kinds/routines/builder/formula.h"
#include "kinds/routines/builder/linked_variant.h"

/* A return from interrupt takes one more word than the return address, where an argument lies. */
enum frame_word {
	FRAME_WORD_FIXED, /* A scene has the real one. */
	FRAME_WORD_RETURN,
	FRAME_WORD_ZERO,
};

struct case_script {
	GArray *loads;	/* Fills and copies that put RAM in its starting state. */
	GArray *pass;	/* Takes its inputs from the axes in the workspace. */
	GArray *report; /* Sends the outputs. */

	/* The counters, as they are copied to the workspace. Offsets are swept by the caller. */
	uint8_t axes[PLAN_MAX_AXES * AXIS_SIZE];
	GBytes *tables[PLAN_MAX_AXES]; /* The values of a random axis, or NULL. */
	uint32_t units[PLAN_MAX_AXES]; /* What a value is multiplied by: a flag's bit, or 1. */
	uint32_t input_count;
	enum frame_word frame_word;

	uint8_t registers[PAGE_SIZE_BYTES]; /* As the variant is expected to find them. */
	uint64_t used_pointers;		    /* Those that it relied on, as in struct item_scope. */

	/* What it was made from. The case has the variant's `set` too. */
	struct test_case test_case;
	struct symbol_layers symbols;
	GArray *given; /* struct given_input */

	/* These are in the plan's arena. */
	struct sweep_axis_list swept;
	struct plan_output_list outputs;
	struct scripted_read_list reads;
	size_t output_size;
	bool compares_writes;
};

/* `registers` is what a setup was seen to leave, or NULL to go by the case alone. */
struct case_script *case_script_new(struct plan *plan, const struct sources *sources,
				    const struct linked_variant *linked,
				    const struct test_case *test_case, const uint8_t *registers,
				    struct error *err);

/* It starts as FRAME_WORD_RETURN, unless it is fixed. */
void case_script_set_frame_word(struct case_script *case_script, const struct target *target,
				enum frame_word use);

/* Adds the loop over inputs and passes. Each pass has `before`, which may be NULL, and `after`. */
void case_script_add_case(const struct case_script *case_script, const struct target *target,
			  unsigned passes, const GArray *before, const GArray *after,
			  GArray *script);

/* Puts one input's values into a copy of the counters. */
void case_script_choose_input(const struct case_script *case_script, const struct target *target,
			      uint32_t input, uint8_t *axes);

/* Whether a sweep moves the code, which takes a new link for each value. */
bool case_script_is_offset(const char *name);
