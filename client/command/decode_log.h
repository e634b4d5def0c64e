/* SPDX-License-Identifier: MIT */
#pragma once

#include "client/command/command.h"

/* Prints the job that an emulator's log amounts to. The plan's ROMs must be beside the plan. */
bool emulator_decode(struct invocation *invocation, const char *plan_path, struct error *err);
