/* SPDX-License-Identifier: MIT */
#include "lib/bus/phasor.h"

#include <glib.h>
#include <math.h>

void circle_init(struct circle *circle)
{
	const unsigned steps = G_N_ELEMENTS(circle->cosine);

	for (unsigned i = 0; i < steps; i++) {
		double angle = 2 * G_PI * (i + 0.5) / steps;

		circle->cosine[i] = (int8_t)lround(INT8_MAX * cos(angle));
		circle->sine[i] = (int8_t)lround(INT8_MAX * sin(angle));
	}
}

uint16_t phasor_phase(struct phasor sum)
{
	return (uint16_t)(int32_t)(atan2f((float)sum.sine, (float)sum.cosine) *
				   (CLOCK_ONE / (2 * G_PI)));
}
