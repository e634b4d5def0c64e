/* SPDX-License-Identifier: MIT */
#pragma once

/* Says what is wrong with a clock. Rates are the CPU's. */

#include "lib/bus/grid.h"

void clock_fault_step(struct probe *probe, const struct grid_rule *clock, uint64_t sample);
void clock_fault_rate(struct probe *probe, const struct grid_rule *clock, uint64_t sample,
		      double measured_hz);

/* For a block whose edges do not fit the expected clock. Measures what is there instead. */
void clock_fault_unfit(struct probe *probe, const struct grid_rule *clock, uint64_t sample,
		       const struct plane *edges);
