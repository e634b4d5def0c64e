/* SPDX-License-Identifier: MIT */
#pragma once

/* What building needs to know of each CPU and machine. The layouts here are those of firmware/. */

#include "client/builder/device_watch.h"
#include "lib/job/plan.h"

#define PAGE_SIZE_BYTES 256

struct bare_console;
struct loop_state;
struct loop_writer;
struct rehearsal;

struct range {
	uint32_t first, last;
};

/* A register or flag, as the harness keeps it in its workspace. */
struct cpu_register {
	const char *name;
	uint8_t offset, size;
	uint8_t mask; /* The bits of its byte, for flags; 0xff for the rest. */
	bool is_pointer;
};

struct target;

struct target_cpu {
	bool is_big_endian;
	unsigned word_size; /* Instructions and ops are aligned to it. */
	unsigned address_size;
	uint32_t address_mask;
	bool has_zero_page;
	const struct loop_writer *loop_writer;
	uint8_t filler[2]; /* For unused ROM: it crashes when run. */

	const struct cpu_register *registers; /* Ends with one that has no name. */
	unsigned registers_size;
	/* The stack pointer's offset among those, and what its value counts from. */
	unsigned stack_offset, stack_base;
	/* A launch pushes a return address, and overwrites this much more below it. */
	unsigned launch_scratch_size;
	unsigned spare_offset; /* An unused byte among the registers. */

	unsigned end_mark_size;
	uint32_t return_opcode;
	unsigned return_cycles, return_accesses;
	unsigned prefetch_size; /* What is read at an instruction before it starts. */
	uint32_t jump_opcode;	/* A word, to be followed by an address. */

	/* Upper estimates of the harness's own time. */
	unsigned op_clocks, moved_byte_clocks, sent_byte_clocks;

	/* Fills in what the registers hold when nothing sets them. */
	void (*default_registers)(const struct target *target, uint8_t *registers);
	/* Do as the harness does before and after the code, to a rehearsal's CPU and workspace. */
	void (*enter)(struct rehearsal *rehearsal, uint32_t entry, uint32_t return_address);
	void (*leave)(struct rehearsal *rehearsal);
	struct loop_state (*loop_state)(const struct bare_console *console);
};

/* How the harness waits for a place in the frame. */
struct beam_wait {
	unsigned sync_line;	/* It finds the start of this one, */
	bool counts_lines;	/* may follow the beam from there, */
	unsigned delay_clocks;	/* and then runs a loop of this length. */
	unsigned launch_clocks; /* From the start of the last line that it saw to the code. */
};

/* The harness copies four bytes to a 68000's device as one long. */
struct device_setting {
	uint32_t address;
	unsigned size;
	uint32_t value;
};

struct target {
	const struct machine *machine;
	const struct target_cpu *cpu;
	const char *extension;
	const uint8_t *probe; /* The source of the snippet that `doctor` runs. */

	struct range rom;
	uint32_t rom_step; /* A ROM's size is a multiple of this power of two; zero for no ROM. */
	struct range harness;
	struct range system_calls; /* A part of that which it leaves empty, for stubs. */
	uint32_t header_address;
	/* The harness as linked for `linked_workspace`, and for the page after. */
	const uint8_t *firmware, *firmware_end, *moved_firmware;
	const uint8_t
		*shifted_firmware; /* Linked elsewhere in ROM, if it can make way for a game. */
	uint32_t firmware_address;
	struct range firmware_front; /* Vectors and headers, if they lie apart from the harness. */
	uint32_t firmware_back_size; /* The same, at the end of the ROM. */
	uint32_t vectors_in_ram; /* How many bytes from the start of the ROM belong at address 0. */
	uint32_t linked_workspace;
	struct plan_calibration calibration;
	const struct device_watcher *watcher;
	struct beam_wait beam_wait;
	/* Its address, if the harness must send it to prove a pass's time. */
	uint32_t beam_counter;
	struct device_setting
		display[2]; /* What turns on an ordinary one, unless it is always on. */

	bool takes_interrupts; /* A pass starts with them allowed. */
	bool runs_from_ram;
	uint32_t ram_sections;	    /* Where sections go, clear of the places that users favour. */
	uint32_t slow_ram_sections; /* The same in slow RAM, or zero if there is none. */
	uint32_t ram_high_bits;	    /* Added to those addresses, so that short forms reach them. */
	uint32_t workspace;	    /* Where it goes unless the user's code is there. */
	uint32_t stack; /* The word here completes the frame for a return from interrupt. */
	uint32_t scratch, scratch_stride; /* What unset address registers point at. */
	uint32_t c_memory; /* On a 6502: what C's unset pointers point at, and then its stack. */

	/* Makes the ROM into a file. Returns how many bytes it put in front. */
	unsigned (*finish)(GByteArray *rom);
};

extern const struct target_cpu target_m68k, target_m6502;
extern const struct target EACH_MACHINE(target);
extern const struct device_watcher EACH_MACHINE(watcher);

const struct target *target_for(const struct machine *machine);

/* Numbers in the CPU's byte order. */
void target_put(const struct target *target, uint8_t *bytes, unsigned size, uint32_t value);
uint32_t target_get(const struct target *target, const uint8_t *bytes, unsigned size);

/* The fields of the harness's header, which follow its magic, identity and first case. */
enum header_field {
	HEADER_SCRIPT,
	HEADER_RETURNED,
	HEADER_EXITS,
	HEADER_EXIT_SIZE,
	HEADER_EXIT_COUNT,
	HEADER_CALIBRATION,
	HEADER_AXES,
	HEADER_NEXT_START,
	/* For compiled loops. */
	HEADER_CASE_STATE,
	HEADER_LEAVE_TO,
	HEADER_CRC_TABLES,
	HEADER_GO_TO,
	HEADER_DETOURS, /* Only on a 68000: pairs of addresses, from and to, and then a zero. */
};

#define HEADER_IDENTITY_OFFSET 6
#define HEADER_FIRST_CASE_OFFSET 14
#define HEADER_FIELDS_OFFSET 18

uint32_t target_header(const struct target *target, enum header_field field);
const uint8_t *target_firmware_at(const struct target *target, uint32_t address);

/* The register that has them all. */
const struct cpu_register *target_flags(const struct target *target);

/* Gives the usual copy of an address in RAM. Returns false if the bytes are not all in RAM. */
bool target_find_ram(const struct target *target, uint32_t address, uint32_t size, uint32_t *home);

static inline bool range_holds(struct range range, uint32_t address)
{
	return address >= range.first && address <= range.last;
}

static inline bool ranges_overlap(struct range one, struct range other)
{
	return one.first <= other.last && other.first <= one.last;
}
