/* SPDX-License-Identifier: MIT */
#pragma once

/* How people and datasheets spell bus signals. */

/* 0 if `name` is not a spelling of the signal. Otherwise, the higher, the more surely it is. */
unsigned signal_name_score(const char *signal, const char *name);
