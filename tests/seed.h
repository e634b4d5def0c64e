/* SPDX-License-Identifier: MIT */
#pragma once

/* What every property test takes from the environment. Both are 1 unless they are set. */

#include <glib.h>

static inline unsigned test_setting(const char *name)
{
	const char *text = g_getenv(name);

	return text && *text ? (unsigned)g_ascii_strtoull(text, NULL, 10) : 1;
}

static inline unsigned test_seed(void)
{
	return test_setting("BUSRIG_SEED");
}

/* How many times as long as usual to run. */
static inline unsigned test_soak(void)
{
	return test_setting("BUSRIG_SOAK");
}
