/* SPDX-License-Identifier: MIT */
#pragma once

#include "client/command/command.h"

/* Prints the job that a log amounts to. The plan's ROMs are beside it, as `busrig build` left them.
 */
bool emulator_decode(struct invocation *invocation, const char *plan_path, struct error *err);
