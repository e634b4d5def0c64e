/* SPDX-License-Identifier: MIT */

/*
 * The 6502 by example, with the interrupt timing of the NESdev wiki's "CPU interrupts".
 * The public vectors have no interrupt or reset.
 */

#include "lib/cpu/m6502.h"
#include "lib/cpu/m6502/opcodes.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

enum {
	CODE = 0x02F0,
	IRQ_HANDLER = 0x8000,
	NMI_HANDLER = 0x9000
};
enum {
	CARRY = 0x01,
	MASKED = 0x04,
	DECIMAL = 0x08,
	BREAK = 0x10,
	ONE = 0x20
};
enum {
	BRK = 0x00,
	PLP = 0x28,
	RTI = 0x40,
	CLI = 0x58,
	SEI = 0x78,
	BNE = 0xD0,
	NOP = 0xEA
};

struct board {
	struct m6502 cpu;
	uint8_t ram[0x10000];
	uint64_t irq_cycle, nmi_cycle; /* In which the pin is asserted, counting from 1. */
	char log[128];		       /* Of the last step. */
};

static void run_cycle(struct board *board, char direction, uint16_t address)
{
	size_t length = strlen(board->log);

	g_snprintf(board->log + length, sizeof(board->log) - length, "%s%c%04X", length ? " " : "",
		   direction, address);
	board->cpu.irq |= board->cpu.cycles + 1 == board->irq_cycle;
	board->cpu.nmi |= board->cpu.cycles + 1 == board->nmi_cycle;
}

static uint8_t board_read(struct m6502 *cpu, uint16_t address)
{
	struct board *board = cpu->context;

	run_cycle(board, 'r', address);
	return board->ram[address];
}

static void board_write(struct m6502 *cpu, uint16_t address, uint8_t data)
{
	struct board *board = cpu->context;

	run_cycle(board, 'w', address);
	board->ram[address] = data;
}

/* About to run `code` at cycle 0, with interrupts enabled. All other memory holds NOPs. */
static struct board *board_new(const uint8_t *code, size_t size)
{
	static const uint8_t vectors[] = { 0, NMI_HANDLER >> 8, CODE & 0xFF, CODE >> 8,
					   0, IRQ_HANDLER >> 8 };
	struct board *board = g_new0(struct board, 1);

	memset(board->ram, NOP, sizeof(board->ram));
	memcpy(board->ram + CODE, code, size);
	memcpy(board->ram + 0xFFFA, vectors, sizeof(vectors));
	board->cpu.bus = (struct m6502_bus){ board_read, board_write };
	board->cpu.context = board;
	m6502_reset(&board->cpu);
	board->cpu.cycles = 0;
	m6502_set_status(&board->cpu, ONE);
	return board;
}

#define RUNNING(...) \
	board_new((const uint8_t[]){ __VA_ARGS__ }, sizeof((const uint8_t[]){ __VA_ARGS__ }))

static const char *step(struct board *board)
{
	*board->log = '\0';
	m6502_step(&board->cpu);
	return board->log;
}

/* Returns how many instructions ran before the interrupt. */
static unsigned steps_before(struct board *board, uint16_t handler)
{
	unsigned steps = 0;

	for (step(board); board->cpu.pc != handler && steps < 10; step(board))
		steps++;
	return steps;
}

static uint8_t stacked_flags(const struct board *board)
{
	return board->ram[0x101 + board->cpu.s];
}

static void test_reset_reads_where_an_interrupt_would_push(void **state)
{
	g_autofree struct board *board = RUNNING(NOP);

	(void)state;
	assert_string_equal(board->log, "r0000 r0000 r0100 r01FF r01FE rFFFC rFFFD");
	m6502_reset(&board->cpu);
	assert_int_equal(board->cpu.cycles, 7);
	assert_int_equal(board->cpu.pc, CODE);
	assert_int_equal(m6502_status(&board->cpu), ONE | MASKED);
}

static void test_instructions_make_their_dummy_accesses(void **state)
{
	static const struct {
		uint8_t code[3];
		const char *bus;
	} examples[] = {
		{ { 0x4A }, "r02F0 r02F1" },					 /* lsr a */
		{ { 0xB5, 0xF0 }, "r02F0 r02F1 r00F0 r0010" },			 /* lda $F0,x */
		{ { 0xBD, 0x00, 0x40 }, "r02F0 r02F1 r02F2 r4020" },		 /* lda $4000,x */
		{ { 0xBD, 0xF0, 0x40 }, "r02F0 r02F1 r02F2 r4010 r4110" },	 /* lda $40F0,x */
		{ { 0x9D, 0x00, 0x40 }, "r02F0 r02F1 r02F2 r4020 w4020" },	 /* sta $4000,x */
		{ { 0xE6, 0x10 }, "r02F0 r02F1 r0010 w0010 w0010" },		 /* inc $10 */
		{ { 0xB1, 0xFF }, "r02F0 r02F1 r00FF r0000 rEAEA" },		 /* lda ($FF),y */
		{ { 0x6C, 0xFF, 0x40 }, "r02F0 r02F1 r02F2 r40FF r4000" },	 /* jmp ($40FF) */
		{ { 0x20, 0x00, 0x40 }, "r02F0 r02F1 r01FD w01FD w01FC r02F2" }, /* jsr */
		{ { 0x60 }, "r02F0 r02F1 r01FD r01FE r01FF rEAEA" },		 /* rts */
		{ { 0xF0, 0x20 }, "r02F0 r02F1" },				 /* beq */
		{ { BNE, 0x02 }, "r02F0 r02F1 r02F2" },
		{ { BNE, 0x20 }, "r02F0 r02F1 r02F2 r0212" },
	};

	(void)state;
	for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
		g_autofree struct board *board = board_new(examples[i].code, 3);

		board->cpu.values.x = 0x20;
		assert_string_equal(step(board), examples[i].bus);
	}
}

static void test_151_opcodes_are_documented_and_12_jam(void **state)
{
	unsigned documented = 0, jams = 0;

	(void)state;
	for (unsigned code = 0; code < 256; code++) {
		g_autofree struct board *board = RUNNING((uint8_t)code);

		step(board);
		jams += board->cpu.jammed;
		documented += m6502_opcodes[code].is_documented;
	}
	assert_int_equal(documented, 151);
	assert_int_equal(jams, 12);
}

static void test_only_reset_ends_a_jam(void **state)
{
	g_autofree struct board *board = RUNNING(0x02);

	(void)state;
	board->irq_cycle = board->nmi_cycle = 1;
	step(board);
	assert_string_equal(step(board), "rFFFF");
	m6502_reset(&board->cpu);
	assert_false(board->cpu.jammed);
}

static uint8_t to_bcd(int number)
{
	return (uint8_t)(number / 10 << 4 | number % 10);
}

static void test_decimal_mode_is_decimal_arithmetic(void **state)
{
	g_autofree struct board *board = RUNNING(NOP);

	(void)state;
	board->cpu.has_decimal_mode = true;
	for (int i = 0; i < 100 * 100 * 4; i++) {
		int left = i / 400, right = i / 4 % 100, carry = i & 1, adds = i & 2;
		int result = left + carry + (adds ? right : 99 - right);

		board->ram[CODE] = adds ? 0x69 : 0xE9;
		board->ram[CODE + 1] = to_bcd(right);
		board->cpu.pc = CODE;
		board->cpu.values.a = to_bcd(left);
		m6502_set_status(&board->cpu, (uint8_t)(DECIMAL | carry));
		step(board);
		assert_int_equal(board->cpu.values.a, to_bcd(result % 100));
		assert_int_equal(m6502_status(&board->cpu) & CARRY, result / 100);
	}
}

static void test_the_2a03_ignores_the_decimal_flag(void **state)
{
	g_autofree struct board *board = RUNNING(0x69, 0x01);

	(void)state;
	board->cpu.values.a = 0x09;
	board->cpu.values.d = 1;
	step(board);
	assert_int_equal(board->cpu.values.a, 0x0A);
}

static void test_an_irq_takes_seven_cycles_and_masks_itself(void **state)
{
	g_autofree struct board *board = RUNNING(NOP);

	(void)state;
	board->irq_cycle = 1;
	step(board);
	assert_string_equal(step(board), "r02F1 r02F1 w01FD w01FC w01FB rFFFE rFFFF");
	assert_memory_equal(board->ram + 0x1FB, ((uint8_t[]){ ONE, 0xF1, 0x02 }), 3);
	assert_string_equal(step(board), "r8000 r8001");
	assert_string_equal(step(board), "r8001 r8002");
}

static void test_interrupts_are_polled_before_the_last_cycle(void **state)
{
	static const struct {
		uint8_t code[2];
		unsigned last_cycle_in_time;
	} examples[] = {
		{ { NOP, NOP }, 1 },   { { 0xE6, 0x10 }, 4 }, /* inc $10 */
		{ { 0xF0, 0x02 }, 1 },			      /* A branch that is not taken. */
		{ { BNE, 0x02 }, 1 }, /* The exception: three cycles, polled as if two. */
		{ { BNE, 0x20 }, 3 },
	};

	(void)state;
	for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
		for (unsigned late = 0; late < 2; late++) {
			g_autofree struct board *irq = board_new(examples[i].code, 2);
			g_autofree struct board *nmi = board_new(examples[i].code, 2);

			irq->irq_cycle = nmi->nmi_cycle = examples[i].last_cycle_in_time + late;
			assert_int_equal(steps_before(irq, IRQ_HANDLER), 1 + late);
			assert_int_equal(steps_before(nmi, NMI_HANDLER), 1 + late);
		}
	}
}

static void test_cli_and_plp_unmask_late_but_rti_at_once(void **state)
{
	static const uint8_t opcodes[] = { CLI, PLP, RTI };

	(void)state;
	for (size_t i = 0; i < G_N_ELEMENTS(opcodes); i++) {
		g_autofree struct board *board = RUNNING(opcodes[i]);

		board->cpu.is_irq_masked = true;
		board->cpu.irq = true;
		board->ram[0x1FE] = ONE;
		assert_int_equal(steps_before(board, IRQ_HANDLER), opcodes[i] == RTI ? 1 : 2);
	}
}

static void test_an_irq_slips_in_after_sei(void **state)
{
	g_autofree struct board *board = RUNNING(SEI);

	(void)state;
	board->cpu.irq = true;
	assert_int_equal(steps_before(board, IRQ_HANDLER), 1);
	assert_int_equal(stacked_flags(board), ONE | MASKED);
}

static void test_nmi_ignores_the_mask_and_needs_a_new_edge(void **state)
{
	g_autofree struct board *board = RUNNING(NOP);

	(void)state;
	board->cpu.is_irq_masked = true;
	board->cpu.nmi = true;
	assert_int_equal(steps_before(board, NMI_HANDLER), 1);
	m6502_run(&board->cpu, board->cpu.cycles + 20);
	assert_int_equal(board->cpu.pc, NMI_HANDLER + 10);
	board->cpu.nmi = false;
	step(board);
	board->cpu.nmi = true;
	assert_int_equal(steps_before(board, NMI_HANDLER), 1);
}

static void test_an_nmi_in_the_first_four_cycles_takes_over_brk(void **state)
{
	(void)state;
	for (unsigned cycle = 1; cycle <= 7; cycle++) {
		g_autofree struct board *board = RUNNING(BRK);

		board->nmi_cycle = cycle;
		step(board);
		assert_int_equal(stacked_flags(board), ONE | BREAK);
		assert_int_equal(board->cpu.pc, cycle <= 4 ? NMI_HANDLER : IRQ_HANDLER);
		if (cycle > 4)
			assert_int_equal(steps_before(board, NMI_HANDLER), 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_reset_reads_where_an_interrupt_would_push),
		cmocka_unit_test(test_instructions_make_their_dummy_accesses),
		cmocka_unit_test(test_151_opcodes_are_documented_and_12_jam),
		cmocka_unit_test(test_only_reset_ends_a_jam),
		cmocka_unit_test(test_decimal_mode_is_decimal_arithmetic),
		cmocka_unit_test(test_the_2a03_ignores_the_decimal_flag),
		cmocka_unit_test(test_an_irq_takes_seven_cycles_and_masks_itself),
		cmocka_unit_test(test_interrupts_are_polled_before_the_last_cycle),
		cmocka_unit_test(test_cli_and_plp_unmask_late_but_rti_at_once),
		cmocka_unit_test(test_an_irq_slips_in_after_sei),
		cmocka_unit_test(test_nmi_ignores_the_mask_and_needs_a_new_edge),
		cmocka_unit_test(test_an_nmi_in_the_first_four_cycles_takes_over_brk),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
