/* SPDX-License-Identifier: MIT */
#pragma once

/* The rig configuration: which benches exist, and what each is made of. */

#include "lib/machine/machine.h"

struct device_config {
	char *driver;	/* NULL when the bench has no such device. */
	char *port;	/* A USB port path, as in sysfs: "1-2.4". */
	char **command; /* For `command` drivers. */
};

struct bench_config {
	char *name;
	char *unit; /* Which console this is, in the administrator's words. May be NULL. */
	const struct machine *machine;
	const struct machine_region *region;
	bool is_simulated; /* Virtual benches and the emulated USB lab; never true of hardware. */
	bool is_virtual;
	uint64_t seed; /* Virtual benches. */
	struct device_config loader, analyzer, reset, power;
	uint8_t pins[WIRING_MAX_CHANNELS]; /* For each signal of the wiring, its channel. */
	double wait_scale;		   /* Multiplies the pauses that devices need. */
};

struct rig_config {
	char *socket; /* Where the lab's daemon listens; NULL for the state folder. */
	struct bench_config *benches;
	size_t bench_count;
};

/* With a NULL path, or a file that has no bench, gives `virtual-MACHINE` for each machine. */
struct rig_config *rig_config_load(const char *path, struct error *err);
void rig_config_free(struct rig_config *config); /* Accepts NULL. */
