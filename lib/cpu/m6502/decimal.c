/* SPDX-License-Identifier: MIT */
/* Decimal mode as an NMOS chip has it, with digits above 9 too. */
#include "lib/cpu/m6502/operations.h"

/* Z is that of the binary sum; N and V are taken between the corrections of the two digits. */
static void add_decimal(struct m6502_values *values, unsigned value)
{
	unsigned a = values->a, low = (a & 15) + (value & 15) + values->c;
	unsigned sum = (a & 0xf0) + (value & 0xf0) + (low > 9 ? 0x10 | ((low + 6) & 15) : low);

	add_binary(values, value);
	values->n = byte_of(sum);
	values->v = bit_of((a ^ sum) & (value ^ sum), 7);
	values->c = sum > 0x9f;
	values->a = byte_of(sum + (values->c ? 0x60 : 0));
}

static unsigned add_to_low_digit(unsigned value, unsigned amount)
{
	return (value & 0xf0) | ((value + amount) & 15);
}

/* Every flag is that of the binary difference. */
static void subtract_decimal(struct m6502_values *values, unsigned value)
{
	bool low_borrows = (values->a & 15) + values->c <= (value & 15);

	add_binary(values, value ^ 0xff);
	if (low_borrows)
		values->a = add_to_low_digit(values->a, 0x10 - 6);
	if (!values->c)
		values->a = byte_of(values->a + 0x100 - 0x60);
}

static void and_rotate_decimal(struct m6502_values *values, unsigned value)
{
	unsigned masked = values->a & value;

	and_rotate(values, value);
	values->c = masked >= 0x50;
	if ((masked & 15) >= 5)
		values->a = add_to_low_digit(values->a, 6);
	if (values->c)
		values->a = byte_of(values->a + 0x60);
}

void m6502_operate_decimal(struct m6502_values *values, enum m6502_operation operation,
			   unsigned value)
{
	if ((values->a | value | values->c | values->d) & UNKNOWN)
		values->a = values->n = values->z = values->c = values->v = UNKNOWN;
	else if (operation == M6502_ADC)
		add_decimal(values, value);
	else if (operation == M6502_SBC)
		subtract_decimal(values, value);
	else
		and_rotate_decimal(values, value);
}
