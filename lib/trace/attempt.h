/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Checks one instruction against the bus's data and control lines. A fast attempt fails at anything
 * unusual, and is then repeated as a careful one, which makes every check and names the mismatch.
 */

#include "lib/cpu/m6502/operations.h"
#include "lib/trace/known_rom.h"
#include "lib/trace/stream.h"

/* What the bus has shown of the CPU's state, and what more it can show. */

struct registers {
	unsigned pc;
	struct m6502_values values;
	uint16_t stack; /* Its changes are always known, but its base may not be. */
	bool is_stack_known;
	/* Whether slow devices add cycles, and the 1 MHz clock's phase against the even cycles. */
	unsigned slow_waits, slow_phase;
};

/* All else is unknown, and `pc` may be too. */
static inline struct registers registers_at(unsigned pc)
{
	return (struct registers){
		.pc = pc,
		.values = { UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN,
			    UNKNOWN },
		.slow_waits = UNKNOWN,
		.slow_phase = UNKNOWN,
	};
}

SPECIALISED unsigned address_of(unsigned value)
{
	return value & (UNKNOWN | 0xffff);
}

SPECIALISED bool may_equal(unsigned value, unsigned seen)
{
	return value == seen || value & UNKNOWN;
}

SPECIALISED bool status_may_be(const struct m6502_values *values, unsigned status)
{
	return may_equal(negative_flag(values), !!(status & FLAG_N)) &&
	       may_equal(values->v, !!(status & FLAG_V)) &&
	       may_equal(values->d, !!(status & FLAG_D)) &&
	       may_equal(zero_flag(values), !!(status & FLAG_Z)) &&
	       may_equal(values->c, status & FLAG_C);
}

/* Returns whether the operation can write `seen`, and if so learns from it. */
SPECIALISED bool check_stored(struct m6502_values *values, enum m6502_operation operation,
			      unsigned seen)
{
	if (operation == M6502_PHP)
		return seen & FLAG_B && status_may_be(values, seen) &&
		       (set_status(values, seen), true);
	if (!is_unstable_store(operation) && !may_equal(stored(values, operation), seen))
		return false;
	if (operation == M6502_STA || operation == M6502_PHA)
		values->a = seen;
	else if (operation == M6502_STX || operation == M6502_PHX)
		values->x = seen;
	else if (operation == M6502_STY || operation == M6502_PHY)
		values->y = seen;
	return true;
}

/* The opposite of branch_flag(). */
SPECIALISED void learn_branch_flag(struct m6502_values *values, unsigned code, bool flag)
{
	switch (code >> 6) {
	case 0:
		values->n = flag ? FLAG_N : 0;
		break;
	case 1:
		values->v = flag;
		break;
	case 2:
		values->c = flag;
		break;
	default:
		values->z = !flag;
	}
}

struct bus_rules {
	const struct m6502_opcode *opcodes;
	bool is_cmos, has_decimal_mode, has_dmc;
	uint8_t wired;	    /* Which of CYCLE_A0, CYCLE_WRITE and CYCLE_SYNC mean anything. */
	bool shows_guesses; /* Each gives another length, and SYNC says which is right. */
	/* For an instruction of each length, the flags that a fast attempt compares. */
	uint64_t compared[LONGEST_INSTRUCTION + 1];
	/* The addresses that need care: a 2A03's $4015, or a Master's devices. */
	unsigned odd_first, odd_count;
	bool odd_is_slow;
	const struct known_rom *rom; /* May be NULL. */
};

struct fit_attempt {
	const uint8_t *data, *flags; /* From the opcode's fetch on. */
	const struct bus_rules *rules;
	bool is_cmos; /* As in the rules, but where the compiler can see it. */
	bool is_careful;
	/* Careful only: a bit for each thing that the registers leave open, and how many were. */
	unsigned guesses, guess_count;
	unsigned parity; /* Of the first cycle's index. */

	unsigned cycles;
	enum step_kind kind;
	unsigned waits, waits_at; /* Cycles besides `cycles`, in which a slow device held RDY. */
	const char *mismatch;
};

SPECIALISED bool mismatch(struct fit_attempt *attempt, const char *cause)
{
	attempt->mismatch = attempt->mismatch ? attempt->mismatch : cause;
	return false;
}

/* `value` holds if nothing in `sources` is unknown. */
SPECIALISED bool decide(struct fit_attempt *attempt, unsigned sources, bool value)
{
	if (__builtin_expect(!(sources & UNKNOWN), true))
		return value;
	if (!attempt->is_careful)
		return mismatch(attempt, "");
	return attempt->guesses >> attempt->guess_count++ & 1;
}

SPECIALISED unsigned word_at(const struct fit_attempt *attempt, unsigned cycle)
{
	return attempt->data[cycle] | (unsigned)attempt->data[cycle + 1] << 8;
}

/* Checks the control lines of an instruction of this length, whose writes come in one run. */
bool attempt_fits_carefully(struct fit_attempt *attempt, unsigned pc, unsigned first_write,
			    unsigned writes);

SPECIALISED uint64_t first_cycles(unsigned count)
{
	return count >= 8 ? UINT64_MAX : (UINT64_C(1) << 8 * count) - 1;
}

SPECIALISED uint64_t some_cycles(unsigned first, unsigned count)
{
	return first_cycles(first + count) & ~first_cycles(first);
}

/* What is wrong or unusual in the flags of an instruction with no waits. */
SPECIALISED uint64_t odd_flags(const struct fit_attempt *attempt, unsigned pc, unsigned first_write,
			       unsigned writes)
{
	uint64_t expected = CYCLE_SYNC |
			    (EVERY_CYCLE(CYCLE_SYNC) & some_cycles(attempt->cycles, 1)) |
			    (EVERY_CYCLE(CYCLE_WRITE) & some_cycles(first_write, writes));

	return (eight_cycles(attempt->flags) ^ expected ^ (pc & CYCLE_A0)) &
	       attempt->rules->compared[attempt->cycles];
}

SPECIALISED bool fits(struct fit_attempt *attempt, const struct registers *cpu, unsigned cycles,
		      unsigned first_write, unsigned writes)
{
	attempt->cycles = cycles;
	if (attempt->is_careful)
		return attempt_fits_carefully(attempt, cpu->pc, first_write, writes);
	return G_LIKELY(!attempt->mismatch && !odd_flags(attempt, cpu->pc, first_write, writes));
}

SPECIALISED bool fits_reads(struct fit_attempt *attempt, const struct registers *cpu,
			    unsigned cycles)
{
	return fits(attempt, cpu, cycles, 0, 0);
}
