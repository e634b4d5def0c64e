/* SPDX-License-Identifier: MIT */
#pragma once

/* Figures for output of many rows, where printf would take most of the time. */

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

static inline void decimal_append_integer(GString *text, int64_t value)
{
	char digits[20], *end = digits + sizeof(digits), *start = end;
	uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;

	do
		*--start = (char)('0' + rest % 10);
	while (rest /= 10);
	if (value < 0)
		*--start = '-';
	g_string_append_len(text, start, end - start);
}

/* A whole number has no point. Twelve digits hide binary fractions. */
static inline void decimal_append(GString *text, double value)
{
	char digits[32];

	if (fabs(value) < 0x1p53 && value == trunc(value))
		decimal_append_integer(text, (int64_t)value);
	else
		g_string_append_len(text, digits, snprintf(digits, sizeof(digits), "%.12g", value));
}
