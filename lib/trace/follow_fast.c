/* SPDX-License-Identifier: MIT */
#include "lib/trace/follower.h"

#include "lib/cpu/m6502/opcode_table.h"

/* Apart from the log, so that the compiler keeps it in registers. */
struct fast_cursor {
	size_t at;
	struct trace_step *step;
	uint16_t *turn;
};

PER_OPCODE struct fit_attempt begin_step(const struct fast_cursor *cursor,
					 const struct stream *stream, const struct bus_rules *rules,
					 const struct registers *cpu, bool is_cmos)
{
	*cursor->step = step_at((unsigned)cursor->at, cpu);
	return (struct fit_attempt){ .data = stream->data + cursor->at,
				     .flags = stream->flags + cursor->at,
				     .rules = rules,
				     .is_cmos = is_cmos };
}

/* Returns where the table sends the next opcode. */
PER_OPCODE const void *end_step(struct fast_cursor *cursor, const struct stream *stream,
				const struct fit_attempt *attempt, const struct step_log *log,
				const void *const *table)
{
	if (attempt->kind != STEP_PLAIN) {
		cursor->step->kind = (uint16_t)attempt->kind;
		*cursor->turn++ = (uint16_t)(cursor->step - log->steps);
	}
	cursor->step++;
	cursor->at += attempt->cycles;
	return table[stream->data[cursor->at]];
}

/* clang-format off */

/* Each opcode has its own jump to the next, which takes a quarter less time than one switch. */
#define FOLLOW(code, operation, mode, kind)                                              \
opcode_##code:                                                                           \
	attempt = begin_step(&cursor, stream, &rules, &cpu, is_cmos);                    \
	if (!follow_##kind(&attempt, &cpu, code, M6502_##operation, M6502_##mode))       \
		goto stopped;                                                            \
	goto *end_step(&cursor, stream, &attempt, log, next);

#define TO_OPCODE(code, ...) [code] = &&opcode_##code,
#define TO_STOP(code, ...) [code] = &&stopped,

/* The rarest opcodes are left to the careful way, which keeps this loop small. */
#define DEFINE_FOLLOW_FAST(name, cmos, OWN_OPCODES, RARE_OPCODES)                             \
static unsigned name(const struct stream *stream, struct bus_rules rules,                \
		     struct registers *registers, unsigned at, struct step_log *log)     \
{                                                                                        \
	static const void *const opcodes[256] = {                                        \
		M6502_COMMON_OPCODES(TO_OPCODE) OWN_OPCODES(TO_OPCODE) RARE_OPCODES(TO_STOP) \
	};                                                                               \
	static const void *const without_rw[256] = { [0 ... 255] = &&rule_out_interrupt }; \
	const void *const *next = rules.wired & CYCLE_WRITE ? opcodes : without_rw;      \
	const bool is_cmos = cmos;                                                       \
	struct fast_cursor cursor = { at, log->steps + log->count, log->turns + log->turn_count }; \
	struct registers cpu = *registers;                                               \
	struct fit_attempt attempt;                                                          \
											 \
	goto *next[stream->data[cursor.at]];                                             \
	M6502_COMMON_OPCODES(FOLLOW)                                                     \
	OWN_OPCODES(FOLLOW)                                                              \
rule_out_interrupt:                                                                      \
	if (!resembles_interrupt(stream->data + cursor.at, cpu.pc))                      \
		goto *opcodes[stream->data[cursor.at]];                                  \
stopped:                                                                                 \
	*registers = cpu;                                                                \
	log->count = (unsigned)(cursor.step - log->steps);                               \
	log->turn_count = (unsigned)(cursor.turn - log->turns);                          \
	return (unsigned)cursor.at;                                                      \
}

#define NO_OPCODES(ROW)

DEFINE_FOLLOW_FAST(follow_fast_nmos, false, NO_OPCODES, M6502_UNDOCUMENTED_OPCODES)
DEFINE_FOLLOW_FAST(follow_fast_cmos, true, M65C02_ADDED_OPCODES, M65C02_SPARE_OPCODES)

/* clang-format on */

unsigned follow_fast(const struct stream *stream, const struct bus_rules *rules,
		     struct registers *cpu, unsigned at, struct step_log *log)
{
	if (rules->is_cmos)
		return follow_fast_cmos(stream, *rules, cpu, at, log);
	return follow_fast_nmos(stream, *rules, cpu, at, log);
}
