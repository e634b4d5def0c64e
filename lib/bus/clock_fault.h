/* SPDX-License-Identifier: MIT */
#pragma once

/* Says what is wrong with a clock, which is the wiring's `signal`. */

#include "lib/bus/probe.h"

void clock_fault_step(struct probe *probe, unsigned signal, uint64_t sample);
void clock_fault_rate(struct probe *probe, unsigned signal, uint64_t sample, double measured_hz);

/* For a block whose edges do not fit the expected clock. Measures what is there instead. */
void clock_fault_unfit(struct probe *probe, unsigned signal, uint64_t sample,
		       const struct plane *edges);
