/* SPDX-License-Identifier: MIT */

/*
 * The 6502 and the 2A03 against SingleStepTests/65x02: the registers, and the address, data and
 * direction of every cycle. No case is excluded.
 */

#include "lib/cpu/m6502.h"
#include "tests/unit/vector_corpus.h"

#include <stdlib.h>

struct bench {
	bool has_decimal_mode;
	uint8_t ram[0x10000];
	struct vector_reader *reader; /* At the next expected cycle. */
	uint32_t cycle_count;
	char *difference; /* The first. */
};

static uint32_t take_case_count(struct vector_reader *reader)
{
	return vector_take(reader, 2);
}

static struct m6502 take_registers(struct vector_reader *reader)
{
	struct m6502 cpu = { .pc = (uint16_t)vector_take(reader, 2) };

	cpu.a = (uint8_t)vector_take(reader, 1);
	cpu.x = (uint8_t)vector_take(reader, 1);
	cpu.y = (uint8_t)vector_take(reader, 1);
	cpu.s = (uint8_t)vector_take(reader, 1);
	cpu.p = (uint8_t)vector_take(reader, 1);
	return cpu;
}

static void check_cycle(struct m6502 *cpu, uint16_t address, uint8_t data, unsigned char direction)
{
	struct bench *bench = cpu->context;

	if (cpu->cycles >= bench->cycle_count)
		return;

	uint32_t expected_address = vector_take(bench->reader, 2);
	uint32_t expected_data = vector_take(bench->reader, 1);
	uint32_t expected_direction = vector_take(bench->reader, 1);

	if (address == expected_address && data == expected_data && direction == expected_direction)
		return;
	if (!bench->difference)
		bench->difference =
			g_strdup_printf("cycle %u is %c $%04X $%02X, not %c $%04X $%02X",
					(unsigned)cpu->cycles, direction, address, data,
					expected_direction, expected_address, expected_data);
}

static uint8_t bench_read(struct m6502 *cpu, uint16_t address)
{
	struct bench *bench = cpu->context;

	check_cycle(cpu, address, bench->ram[address], 'r');
	return bench->ram[address];
}

static void bench_write(struct m6502 *cpu, uint16_t address, uint8_t data)
{
	struct bench *bench = cpu->context;

	check_cycle(cpu, address, data, 'w');
	bench->ram[address] = data;
}

static char *compare_ends(const struct m6502 *got, const struct m6502 *expected)
{
	if (got->cycles != expected->cycles)
		return g_strdup_printf("%u cycles, not %u", (unsigned)got->cycles,
				       (unsigned)expected->cycles);
	if (got->pc == expected->pc && got->a == expected->a && got->x == expected->x &&
	    got->y == expected->y && got->s == expected->s && got->p == expected->p)
		return NULL;
	return g_strdup_printf("PC A X Y S P are %04X %02X %02X %02X %02X %02X, "
			       "not %04X %02X %02X %02X %02X %02X",
			       got->pc, got->a, got->x, got->y, got->s, got->p, expected->pc,
			       expected->a, expected->x, expected->y, expected->s, expected->p);
}

static char *run_case(struct vector_reader *reader, void *context)
{
	struct bench *bench = context;
	struct m6502 cpu = take_registers(reader);
	struct m6502 final = take_registers(reader);

	for (uint32_t left = vector_take(reader, 1); left; left--) {
		uint32_t address = vector_take(reader, 2);

		bench->ram[address] = (uint8_t)vector_take(reader, 1);
	}
	final.cycles = bench->cycle_count = vector_take(reader, 1);
	bench->reader = reader;
	cpu.has_decimal_mode = bench->has_decimal_mode;
	cpu.bus = (struct m6502_bus){ bench_read, bench_write };
	cpu.context = bench;

	m6502_step(&cpu);
	/* A jam never ends, so its vectors stop at an arbitrary cycle. */
	if (cpu.jammed)
		m6502_run(&cpu, final.cycles);
	for (uint64_t missing = cpu.cycles; missing < final.cycles; missing++)
		vector_take(reader, 4);
	return bench->difference ? g_steal_pointer(&bench->difference) : compare_ends(&cpu, &final);
}

static int run_set(const char *archive_pattern, bool has_decimal_mode)
{
	g_autofree struct bench *bench = g_new0(struct bench, 1);
	struct vector_set set = { archive_pattern, 256, take_case_count, run_case, bench };

	bench->has_decimal_mode = has_decimal_mode;
	return vector_set_run(&set);
}

int main(void)
{
	int status = run_set("mos6502-*.tar*", true);

	return status == EXIT_SUCCESS ? run_set("nes6502-*.tar*", false) : status;
}
