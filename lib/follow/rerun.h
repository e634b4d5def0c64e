/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Runs our own 68000, on its own copy of memory, along the bus cycles that were seen. The bus
 * decides every branch and every time. The copy only proposes, since it reads 0 from each device.
 * Recent steps can be taken back. Cycles and steps are numbered from the capture's first.
 */

#include "lib/bus/decoder.h"
#include "lib/cpu/m68k.h"
#include "lib/machine/wide_bus.h"

enum {
	RING_CYCLES = 8192,
	RING_STEPS = 256,
	RING_WRITES = 8192,
	ADDRESS_BANKS = 256,
	SKIP_SLOTS = 4096,
};

#define ADDRESS_MASK 0xffffffU
#define NO_LINE UINT_MAX

/* Ways to read a cycle that does not fit as it stands. */
enum cycle_edit {
	EDIT_OTHER_WAY = 1 << 0,    /* The branch that starts here does not go as proposed. */
	EDIT_TARGET = 1 << 1,	    /* A jump's first fetch is from `target`. */
	EDIT_STACK = 1 << 2,	    /* The stack pointer is not as proposed. */
	EDIT_EXTRA = 1 << 3,	    /* It is not the 68000's. */
	EDIT_AFTER_UNSEEN = 1 << 4, /* Another was joined to it, or taken for the Z80's. */
	EDIT_SPOILED = 1 << 5,	    /* Its levels or its start are wrong. */
};

struct followed_cycle {
	uint64_t start;
	uint32_t clocks, target;
	uint16_t levels;
	uint8_t flags, edits;
};

/* All that a step changes, beside the CPU and memory. */
struct rerun_progress {
	uint64_t cycle;
	uint32_t writes;
	uint32_t surprises; /* Operands and times that were not as proposed. */
	uint32_t jumps;
	uint32_t last_known_stack;
	struct device_settings devices;
	/* How much shorter or longer other data could make the idle end of the last step. */
	uint8_t fewer_clocks, more_clocks;
	bool is_stack_known, has_taken_unseen;
};

struct step_findings {
	uint64_t jump_cycle;	/* The first fetch from a target that came from data, or 0. */
	uint64_t beam_clock;	/* When it read a port that tells of the beam, or 0. */
	int32_t earlier_change; /* To the clocks and cycles of the step before. */
	uint32_t moved_stack;	/* The stack before it, if that had to be put right, or 0. */
	uint8_t level;		/* Of an interrupt. */
	bool is_forced, writes_device;
	bool skips_one_word; /* A branch that fetches the same either way, so that only time tells.
			      */
	bool is_timed_by_copy; /* Another bus master hid a time that depends on data. */
	bool is_mended;
};

struct rerun_record {
	uint8_t cpu_before[offsetof(struct m68k, abort)];
	struct rerun_progress before;
	struct cpu_step step;
	struct step_findings found;
};

struct rerun {
	struct rerun_progress now;
	uint64_t cycle_count;
	uint64_t step_count, settled_steps; /* Only the steps between them can be taken back. */

	/* Of the step that is being tried. After a failure, of the way that got furthest. */
	struct step_findings found;
	uint64_t failed_cycle;
	bool has_failed, uses_stack, flips_reads;
	uint8_t kind;
	uint32_t next_fetch, missed_address;

	/* What the beam's ports answer, if not 0. */
	unsigned beam_line;
	bool is_at_line_end;

	const struct wide_bus *bus;
	const struct machine_region *region;
	uint32_t shown_bits; /* The low ones of an address that the wiring has. */
	uint16_t *memory;
	uint8_t *has_run; /* A bit for each word of it. */
	/* By their shown bits: arrays of the addresses at which instructions have run, or NULL. */
	GArray **run_addresses;
	/* By a hash of its address: such a branch that the copy had wrong when it last showed. */
	uint32_t misjudged_skips[SKIP_SLOTS];
	struct access_levels levels[2][ADDRESS_BANKS];
	struct followed_cycle cycles[RING_CYCLES];
	struct rerun_record steps[RING_STEPS];
	struct {
		uint32_t word;
		uint16_t data;
	} overwritten[RING_WRITES];
	uint8_t kinds[STEP_OPCODE + 1];
	struct step_stream stream;
	struct m68k cpu;
};

/* What `kinds` says of an opcode. */
enum opcode_kind {
	KIND_BRANCH = 1 << 0,
	KIND_COUNTS = 1 << 1,
	KIND_USES_STACK = 1 << 2,
	KIND_JUMPS_BY_DATA = 1 << 3,
	KIND_JUMPS_BY_CODE = 1 << 4, /* Which is data too, in RAM. */
	KIND_DIVIDES = 1 << 5,
	KIND_ENDS_BY_DATA = 1 << 6, /* Its data decides how long it idles after its last cycle. */
};

static inline struct followed_cycle *rerun_cycle(struct rerun *rerun, uint64_t number)
{
	return &rerun->cycles[number % RING_CYCLES];
}

static inline struct rerun_record *rerun_past(struct rerun *rerun, uint64_t number)
{
	return &rerun->steps[number % RING_STEPS];
}

static inline uint32_t rerun_shown_address(const struct rerun *rerun, unsigned levels)
{
	return levels >> rerun->bus->a1_signal << 1;
}

/* Whether the lines for more than the low address lines fit an access. */
static inline bool rerun_fits_area(const struct rerun *rerun, unsigned levels, uint32_t address,
				   bool is_write)
{
	const struct access_levels *wanted = &rerun->levels[is_write][address >> 16 & 0xff];

	return !((levels ^ wanted->levels) & (wanted->direction_signals | wanted->area_signals));
}

static inline bool rerun_fits(const struct rerun *rerun, unsigned levels, uint32_t address,
			      bool is_write)
{
	return rerun_shown_address(rerun, levels) == (address & rerun->shown_bits) &&
	       rerun_fits_area(rerun, levels, address, is_write);
}

/* The nearest way from an address to one that has the low lines of `levels`. */
static inline int32_t rerun_distance(const struct rerun *rerun, unsigned levels, uint32_t address)
{
	uint32_t half = rerun->shown_bits / 2 + 1;

	return (int32_t)((rerun_shown_address(rerun, levels) - address + half) &
			 rerun->shown_bits) -
	       (int32_t)half;
}

/* rerun.c */
struct rerun *rerun_new(const struct machine *machine, const struct machine_region *region);
void rerun_free(struct rerun *rerun); /* Accepts NULL. */
/* Returns false, and changes nothing, if no step fits the next cycles. */
bool rerun_step(struct rerun *rerun);
/* Takes the two cycles from `cycle` for a jump there, as a step that is not the program's. */
bool rerun_jump(struct rerun *rerun, uint64_t cycle, uint32_t address);
/* Goes back to just before a step. */
void rerun_rewind(struct rerun *rerun, uint64_t step);

/* rerun_bus.c */
extern const struct m68k_bus rerun_bus;

/* rerun_memory.c */
void rerun_load_rom(struct rerun *rerun, const struct machine *machine, GBytes *rom);
void rerun_load(struct rerun *rerun, uint32_t address, GBytes *bytes);
uint32_t rerun_locate(const struct rerun *rerun, uint32_t address);
uint32_t rerun_peek_long(void *rerun, uint32_t address);
bool rerun_has_run(const struct rerun *rerun, uint32_t address);
void rerun_note_run(struct rerun *rerun, uint32_t address);
