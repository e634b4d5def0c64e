/* SPDX-License-Identifier: MIT */
#pragma once

/* What makes a process see the emulated devices in place of the machine's own. */

#include "tests/devices/usb.h"

/* Starts this program afresh under umockdev's preload library, unless it already is. */
bool environment_preload(const char *program, char **argv, struct error *err);

/* Makes the scratch folder that holds the devices. Dropping the testbed removes it. */
UMockdevTestbed *environment_new_testbed(void);
void environment_set_usbfs_memory(UMockdevTestbed *testbed, int mib);

/* Writes the rig configuration, and returns the environment for what runs in the lab. */
char **environment_for_command(UMockdevTestbed *testbed, const char *program, const char *config,
			       struct error *err);
