/* SPDX-License-Identifier: MIT */
/* Expressions in manifests and on the command line. */

#include <string.h>

#include "tests/unit/asm_fixture.h"

static int64_t value_of(const char *text, GHashTable *symbols)
{
	struct error err;
	int64_t value = 0;

	if (!expression_evaluate(text, symbols, &value, &err))
		fail_msg("%s: %s", text, err.message);
	return value;
}

static void check_refusal(const char *text, GHashTable *symbols, const char *cause)
{
	struct error err = { 0 };
	int64_t value;

	if (expression_evaluate(text, symbols, &value, &err) || !strstr(err.message, cause))
		fail_msg("%.50s: '%s' lacks '%s'", text, err.message, cause);
	assert_int_equal(err.class, ERROR_INPUT);
}

static void numbers_are_read_in_every_notation(void **state)
{
	(void)state;
	assert_int_equal(value_of("$fF", NULL), 255);
	assert_int_equal(value_of("&FE62", NULL), 0xFE62);
	assert_int_equal(value_of("&0B1", NULL), 0xB1);
	assert_int_equal(value_of("0x10", NULL), 16);
	assert_int_equal(value_of("%101", NULL), 5);
	assert_int_equal(value_of(" 010 ", NULL), 10);
	assert_int_equal(value_of("'A'", NULL), 65);
	assert_int_equal(value_of("$FFFFFFFF", NULL), 0xFFFFFFFF);
	assert_int_equal(value_of("&FF & &0F", NULL), 15);
}

#define SAME_AS_C(expression) assert_int_equal(value_of(#expression, NULL), (int64_t)(expression))

#pragma GCC diagnostic ignored "-Wparentheses"

static void operators_are_those_of_c(void **state)
{
	(void)state;
	SAME_AS_C(1 + 2 << 4);
	SAME_AS_C(1 | 2 + 3);
	SAME_AS_C(2 ^ 3);
	SAME_AS_C(100 - 7 - 3 * -2);
	SAME_AS_C(-7 / 2 + 17 % 5);
	SAME_AS_C(~5 & 15 | 64 >> 1);
	SAME_AS_C((3 < 4) + (4 <= 3) + (2 != 1) + !7);
	assert_int_equal(value_of("<$1234 + >$1234 + LO($102) + hi($300)", NULL), 0x34 + 0x12 + 5);
}

static void names_match_in_either_case_unless_two_do(void **state)
{
	g_autoptr(GHashTable) symbols = symbols_new();

	(void)state;
	symbols_set(symbols, "Gone", 1);
	symbols_set(symbols, "Gone", 4);
	assert_int_equal(value_of("GONE*2", symbols), 8);
	symbols_set(symbols, "gone", 6);
	assert_int_equal(value_of("gone", symbols), 6);
	check_refusal("GONE", symbols, "'GONE' is not defined");
}

static void nonsense_is_refused(void **state)
{
	g_autofree char *brackets = g_strnfill(50000, '(');

	(void)state;
	check_refusal("", NULL, "missing");
	check_refusal("FF", NULL, "$FF for hex");
	check_refusal("$FG", NULL, "write a number");
	check_refusal("1 2", NULL, "at '2'");
	check_refusal("1.5", NULL, "at '.5'");
	check_refusal("1;2", NULL, "at ';2'");
	check_refusal("(1", NULL, "bracket");
	check_refusal("1/0", NULL, "division by zero");
	check_refusal("1<<70", NULL, "overflows");
	check_refusal("99999999999999999999", NULL, "write a number");
	check_refusal(brackets, NULL, "too long");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_are_read_in_every_notation),
		cmocka_unit_test(operators_are_those_of_c),
		cmocka_unit_test(names_match_in_either_case_unless_two_do),
		cmocka_unit_test(nonsense_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
