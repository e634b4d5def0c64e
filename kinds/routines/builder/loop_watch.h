/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Proves a loop endless long before its timeout: the CPU comes back to a state that it was in, and
 * nothing outside it has changed. The state is noted each time the clocks double (Brent's method).
 */

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* All that decides what a CPU does next, but for its program counter. */
struct loop_state {
	uint32_t registers[16], others[4];
};

struct loop_watch {
	uint64_t next_clocks;
	uint32_t pc;
	struct loop_state state;
	bool is_steady; /* Its owner clears this when RAM changes, or a device might. */
};

static inline struct loop_watch loop_watch_start(void)
{
	return (struct loop_watch){ .next_clocks = 1024 };
}

/* Whether to call loop_watch_repeats() before this instruction. */
static inline bool loop_watch_is_due(const struct loop_watch *watch, uint32_t pc, uint64_t clocks)
{
	return clocks >= watch->next_clocks || (watch->is_steady && pc == watch->pc);
}

static inline bool loop_watch_repeats(struct loop_watch *watch, uint32_t pc, uint64_t clocks,
				      const struct loop_state *state)
{
	if (clocks < watch->next_clocks) {
		/* A counter nearly always differs, which is found sooner than by a call. */
		for (size_t i = 0; i < sizeof(state->registers) / sizeof(*state->registers); i++)
			if (state->registers[i] != watch->state.registers[i])
				return false;
		return memcmp(state->others, watch->state.others, sizeof(state->others)) == 0;
	}
	*watch = (struct loop_watch){
		.next_clocks = 2 * clocks, .pc = pc, .state = *state, .is_steady = true
	};
	return false;
}
