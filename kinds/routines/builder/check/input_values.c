/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/check/input_values.h"

#define SMALL_TRIALS 4 /* The first differences to be told are then the easiest to read. */

enum style {
	STYLE_SMALL,
	STYLE_EDGE,
	STYLE_CONSTANT,
	STYLE_NOISE,
	STYLE_ALIKE, /* All inputs lie next to one value. */
	STYLE_MIXED,
	STYLES = STYLE_MIXED + 3,
};

/* Keys for what is drawn once for a trial. */
enum {
	KEY_WIDTH = 0x70000000,
	KEY_ALIKE,
};

void input_values_add_constant(struct input_values *values, uint32_t constant)
{
	for (unsigned i = 0; i < values->constant_count; i++)
		if (values->constants[i] == constant)
			return;
	if (values->constant_count < MOST_CONSTANTS)
		values->constants[values->constant_count++] = constant;
}

static uint32_t stir(uint32_t bits)
{
	bits = (bits ^ bits >> 16) * 0x85ebca6bU;
	bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
	return bits ^ bits >> 16;
}

uint32_t input_values_noise(const struct input_values *values, uint32_t key)
{
	return stir(key + values->trial * 0x9e3779b1U + 1);
}

/* Sizes are powers of two, so masks serve for the divisions, which are slow. */
static uint32_t draw(const struct input_values *values, uint32_t key, unsigned size,
		     enum style style)
{
	uint32_t noise = input_values_noise(values, key), choice = stir(noise);
	uint32_t nudge = choice % 4 == 3 ? 0 : choice % 4 - 1;

	choice /= 4;
	if (style >= STYLE_MIXED)
		style = (enum style)(choice >> 20) % STYLE_MIXED;
	if (style == STYLE_SMALL)
		return noise & ((4U << choice % 4) - 1);
	if (style == STYLE_CONSTANT && values->constant_count)
		return (choice >> 8 & 3 ? 1 : -1U) *
			       values->constants[choice % values->constant_count] +
		       nudge;
	if (style == STYLE_ALIKE)
		return draw(values, KEY_ALIKE, size, values->trial / STYLES % STYLE_ALIKE) + nudge;
	if (style == STYLE_NOISE)
		return noise;

	const uint32_t edges[] = { 0, 1U << (8 * size - 1), 1U << (noise & (8 * size - 1)) };

	return edges[choice % 3] + nudge;
}

static enum style style_of(const struct input_values *values)
{
	return values->trial <= SMALL_TRIALS ? STYLE_SMALL : values->trial % STYLES;
}

/* 1, 2 or 4, up to `most`. */
static unsigned width_from(uint32_t noise, unsigned most)
{
	return most == 4 ? 1U << noise % 3 : 1U << (noise & most / 2);
}

uint32_t input_values_register(const struct input_values *values, uint32_t key, unsigned size,
			       bool is_kept_small)
{
	uint32_t noise = input_values_noise(values, ~key);
	unsigned width = width_from(input_values_noise(values, KEY_WIDTH), size);
	uint32_t mask = UINT32_MAX >> (32 - 8 * width);
	uint32_t low = draw(values, key, width, style_of(values)) & mask;

	if (!values->trial)
		return 0;
	if (is_kept_small)
		return draw(values, key, size, STYLE_SMALL) << noise % 3;
	if (style_of(values) == STYLE_SMALL || noise % 4 < 2)
		return low;
	/* What lies above a byte or a word is its sign, or whatever was left there. */
	return low | (~mask & (noise % 4 == 2 ? noise : low > mask / 2 ? UINT32_MAX : 0));
}

uint8_t input_values_byte(const struct input_values *values, uint32_t key)
{
	uint32_t noise = input_values_noise(values, KEY_WIDTH);
	unsigned width = width_from(noise, values->widest);
	/* A number need not lie at a multiple of its width. */
	uint32_t shifted = key + (noise >> 8 & 1) * values->widest / 2;
	unsigned offset = shifted & (width - 1);
	unsigned lane = values->is_big_endian ? width - 1 - offset : offset;

	if (!values->trial)
		return 0;
	return (uint8_t)(draw(values, shifted - offset, width, style_of(values)) >> 8 * lane);
}
