/* SPDX-License-Identifier: MIT */
#include "lib/trace/sprint.h"

#include "lib/cpu/m6502/opcode_table.h"

/* Logging a turn inside its case leaves the others without a test for one. */
#define CASE(code, operation, mode, kind_name)                                                  \
	case code:                                                                              \
		if (!follow_##kind_name(&attempt, &cpu, code, M6502_##operation, M6502_##mode)) \
			goto stopped;                                                           \
		if (attempt.kind != STEP_PLAIN) {                                               \
			step->kind = (uint16_t)attempt.kind;                                    \
			log->turns[log->turn_count++] = (uint16_t)(step - log->steps);          \
		}                                                                               \
		break;

/* The rarest opcodes are left to the careful way, which keeps this loop small. */
#define DEFINE_SPRINT(name, cmos, OWN_OPCODES)                                                  \
	static unsigned name(const struct stream *stream, struct bus_rules rules,               \
			     struct registers *registers, size_t at, struct step_log *log)      \
	{                                                                                       \
		struct registers cpu = *registers;                                              \
		struct trace_step *step = log->steps + log->count;                              \
                                                                                                \
		rules.is_cmos = cmos;                                                           \
		for (;; step++) {                                                               \
			struct attempt attempt = { stream->data + at, stream->flags + at,       \
						   .rules = rules };                            \
                                                                                                \
			if (!(rules.wired & CYCLE_WRITE) &&                                     \
			    resembles_interrupt(attempt.data, cpu.pc))                          \
				break;                                                          \
			*step = (struct trace_step){ (uint16_t)cpu.pc, (uint16_t)at, cpu.stack, \
						     STEP_PLAIN };                              \
			switch (attempt.data[0]) {                                              \
				M6502_COMMON_OPCODES(CASE)                                      \
				OWN_OPCODES(CASE)                                               \
			default:                                                                \
				goto stopped;                                                   \
			}                                                                       \
			at += attempt.cycles;                                                   \
		}                                                                               \
stopped:                                                                                        \
		*registers = cpu;                                                               \
		log->count = (unsigned)(step - log->steps);                                     \
		return (unsigned)at;                                                            \
	}

#define NO_OPCODES(ROW)

DEFINE_SPRINT(sprint_nmos, false, NO_OPCODES)
DEFINE_SPRINT(sprint_cmos, true, M65C02_ADDED_OPCODES)

unsigned sprint(const struct stream *stream, const struct bus_rules *rules, struct registers *cpu,
		unsigned at, struct step_log *log)
{
	return (rules->is_cmos ? sprint_cmos : sprint_nmos)(stream, *rules, cpu, at, log);
}
