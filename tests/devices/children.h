/* SPDX-License-Identifier: MIT */
#pragma once

/* Runs programs while the main loop serves the devices, and sees to it that none is left. */

#include "lib/base/error.h"

struct children {
	char **environment;
	GPid current;	   /* Zero between programs. */
	int caught_signal; /* The last one that asked the lab to stop, or zero. */
};

/* From here on, signals go to the current program, and its orphans become the lab's children. */
void children_init(struct children *children);
/* Returns the exit status as a shell gives it. */
int children_run(struct children *children, char **argv, GSpawnFlags flags);
/* Ends whatever the programs left running. */
void children_end_all(void);
