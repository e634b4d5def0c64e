/* SPDX-License-Identifier: MIT */
#pragma once

/* Circular means: where in the clock's period a set of edges lies. */

#include <stdbool.h>
#include <stdint.h>

/* Times are fixed-point numbers of clocks, so that a phase is a time's low 16 bits. */
#define CLOCK_SHIFT 16
#define CLOCK_ONE (1 << CLOCK_SHIFT)

/* A sum of `count` vectors, each of length INT8_MAX. */
struct phasor {
	int32_t cosine, sine;
	unsigned count;
};

/* The vectors for 256 even steps of phase. */
struct circle {
	int8_t cosine[256], sine[256];
};

void circle_init(struct circle *circle);

/* Adds the vector for a phase if `weight` is 1, and takes it away if that is -1. */
static inline void phasor_add(struct phasor *sum, const struct circle *circle, uint16_t phase,
			      int weight)
{
	sum->cosine += weight * circle->cosine[phase >> 8];
	sum->sine += weight * circle->sine[phase >> 8];
	sum->count += (unsigned)weight;
}

static inline double phasor_power(struct phasor sum)
{
	return (double)sum.cosine * sum.cosine + (double)sum.sine * sum.sine;
}

/* Coherence is 1 if the phases are all the same, and near 0 if they are random. */
static inline bool phasor_is_coherent(struct phasor sum, double coherence)
{
	double length = coherence * INT8_MAX * sum.count;

	return phasor_power(sum) > length * length;
}

/* The sum must not be zero. */
uint16_t phasor_phase(struct phasor sum);
