/* SPDX-License-Identifier: MIT */
#include "lib/bus/phasor.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

void circle_init(struct circle *circle)
{
	const unsigned steps = G_N_ELEMENTS(circle->cosine);

	for (unsigned i = 0; i < steps; i++) {
		double angle = 2 * G_PI * (i + 0.5) / steps;

		circle->cosine[i] = (int8_t)lround(INT8_MAX * cos(angle));
		circle->sine[i] = (int8_t)lround(INT8_MAX * sin(angle));
	}
}

/* atan2f() took a sixth of a decoder's time. This is within 0.0003 of a turn. */
uint16_t phasor_phase(struct phasor sum)
{
	int32_t across = abs(sum.cosine), up = abs(sum.sine), phase;
	float slope = (float)MIN(across, up) / (float)MAX(across, up);
	float radians = slope * ((float)G_PI_4 + (1 - slope) * (0.2447F + 0.0663F * slope));

	phase = (int32_t)(radians * (float)(CLOCK_ONE / (2 * G_PI)));
	phase = up > across ? CLOCK_ONE / 4 - phase : phase;
	phase = sum.cosine < 0 ? CLOCK_ONE / 2 - phase : phase;
	return (uint16_t)(sum.sine < 0 ? -phase : phase);
}
