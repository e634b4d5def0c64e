/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Tries every input of a case on a bare console, to learn what no wiring shows: which RAM must
 * be restored between passes, where the harness is out of the way, and which devices the code
 * touches. No figure comes from here.
 */

#include "kinds/routines/bare_console.h"
#include "kinds/routines/builder/case_script.h"
#include "kinds/routines/builder/loop_watch.h"
#include "lib/base/hash.h"
#include "lib/job/scripted_reads.h"

enum flagged_kind {
	FLAGGED_RESERVED,
	FLAGGED_COVERED, /* Bytes that lie under the stub of an exit. */
	FLAGGED_VECTOR,	 /* A game has other bytes there. */
	FLAGGED_MAPPER,
	FLAGGED_ABSENT, /* What a scene's machine had, and a bare one has not. */
	FLAGGED_OWN_ROM_WRITE,
	FLAGGED_ROM_WRITE,
	FLAGGED_FOREIGN_ROM_READ,
	FLAGGED_DEVICE_READ,
	FLAGGED_DEVICE_WRITE,
	FLAGGED_STOP,
	FLAGGED_POLL,
	FLAGGED_BUS_MASTER,
	FLAGGED_LOCKED_CYCLE,
	FLAGGED_KINDS,
};

/* The first time that something was seen. */
struct flagged_access {
	bool is_seen;
	uint32_t pc, address;
};

struct rehearsal_result {
	struct flagged_access flagged[FLAGGED_KINDS];
	bool is_untimed;       /* The timed code touched an AREA_UNTIMED. */
	bool is_steered;       /* What an unmodelled device answers changes the path. */
	bool reads_devices;    /* So the real passes may use RAM that these did not. */
	bool blits;	       /* So RAM changes that the CPU did not write. */
	bool reads_frame_word; /* While it was not zero. */
	bool lacks_frame_word; /* It returned from an interrupt while that was zero. */
	bool went_astray;      /* It crashed or hung, and the same holds. */
	bool needs_script; /* A compiled loop could not take its stack, or the mode that it leaves.
			    */
	unsigned setup_effects, code_effects; /* Sets of enum device_effect. */
	bool is_varying; /* Its passes need not agree, since it goes by a device's own time. */
	const struct cpu_register
		*moved_pointer;		    /* One that was not as the case's script expected. */
	uint8_t registers[PAGE_SIZE_BYTES]; /* As the variant first found them. */
	uint64_t clocks;		    /* Of one pass of each input that ends. */
	uint64_t slowest_clocks;	    /* Without the setup. */
	uint32_t slowest_input;
	struct number_list input_clocks;	 /* For each input; NAN if it reaches no exit. */
	struct stub_count_list stub_calls;	 /* The most in one pass. */
	uint32_t *write_digests;		 /* One for each input. */
	struct device_writes_list device_writes; /* If the case compares them. */
	struct plan_failure_list failures;
	struct integer_list game_pages; /* Of ROM, in the order of their first use. */
};

/* A page of plain memory that this pass has used, so that the next access needs no search. */
struct shortcut {
	uint8_t *bytes;
	uint8_t *uses; /* NULL for ROM. */
};

#define SHORTCUT_BITS 7
#define DEVICE_NOISE (-1)

struct rehearsal {
	struct arena *arena; /* Of the latest run. */
	const struct target *target;
	const struct image *image;
	const struct linked_variant *linked;
	const struct case_script *case_script;
	struct rehearsal_result result;
	struct ram *ram;
	uint8_t workspace[PAGE_SIZE_BYTES];

	const struct placement *running;
	uint32_t return_address;
	uint32_t pc; /* Of the instruction that is running, or that ran last. */
	int64_t *pass_stub_calls;
	uint64_t timeout_clocks;
	struct loop_watch loop;
	enum {
		RUN_EXITED,
		RUN_CRASHED,
		RUN_HUNG
	} ending;
	int device_value; /* What unmodelled devices answer, or DEVICE_NOISE. */
	struct scripted_reads *reads;
	struct device_watch watch;
	/* While variation is sought, the reads that change with time give this, and then noise. */
	struct {
		bool is_on, has_tried_all;
		uint8_t answer;
		unsigned answers, answers_left;
	} probe;
	uint8_t last_device_byte;
	bool is_writing_word;
	uint32_t write_digest, path_digest;
	struct device_writes writes; /* Of this pass. Its list has room for all that may be kept. */
	size_t kept_writes;
	struct {
		uint32_t pc;
		uint64_t clocks;
	} last_read; /* Of a device, since the launch. */
	bool *has_game_page;
	struct flagged_access vector_read, return_read; /* Since the launch. */
	uint64_t stuck_clocks;				/* When a hang was found. */
	struct post_mortem *post_mortem;	    /* NULL but in a pass that is run for one. */
	uint32_t shortcut_ends[1 << SHORTCUT_BITS]; /* Each page's last address, or else zero. */
	struct shortcut shortcuts[1 << SHORTCUT_BITS];
	struct bare_console console;
};

struct rehearsal *rehearsal_new(struct arena *arena, const struct target *target);

/* Fills in the result. Returns false as soon as the clocks are set to pass `most_clocks`. */
bool rehearsal_run(struct rehearsal *rehearsal, const struct image *image,
		   const struct linked_variant *linked, const struct case_script *case_script,
		   uint64_t timeout_clocks, uint64_t most_clocks);

/* The same in steps: start on a case, do all that comes before the variant, and run that. */
void rehearsal_begin(struct rehearsal *rehearsal, const struct image *image,
		     const struct linked_variant *linked, const struct case_script *case_script,
		     uint64_t timeout_clocks);
bool rehearsal_prepare(struct rehearsal *rehearsal, uint32_t input); /* False if a setup fails. */
void rehearsal_launch(struct rehearsal *rehearsal);

/* Runs one pass of the present input, and returns its clocks. */
uint64_t rehearsal_try_pass(struct rehearsal *rehearsal, int device_value, uint32_t seed);

/* rehearsal_devices.c */
void rehearsal_watch_write(struct rehearsal *rehearsal, uint32_t address, uint8_t value);
/* Returns true if it has answered the read. */
bool rehearsal_watch_read(struct rehearsal *rehearsal, uint32_t address, uint8_t *value);
void rehearsal_seek_variation(struct rehearsal *rehearsal);

/* rehearsal_bus.c */
extern const struct bare_bus rehearsal_bus;
uint8_t rehearsal_read(struct rehearsal *rehearsal, uint32_t address);
void rehearsal_write(struct rehearsal *rehearsal, uint32_t address, uint8_t value);

/* rehearsal_game.c, for an image that has a game's ROM. */
void rehearsal_note_game_rom(struct rehearsal *rehearsal, uint32_t address);
void rehearsal_note_game_ending(struct rehearsal *rehearsal);
