/* SPDX-License-Identifier: MIT */
#pragma once

/* A cmocka group whose state is a GRand from BUSRIG_SEED. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

static inline unsigned seeded_setting(const char *name)
{
	return g_getenv(name) ? (unsigned)g_ascii_strtoull(g_getenv(name), NULL, 10) : 1;
}

static inline unsigned seeded_soak(void)
{
	return seeded_setting("BUSRIG_SOAK");
}

static inline int seeded_setup(void **state)
{
	print_message("BUSRIG_SEED=%u\n", seeded_setting("BUSRIG_SEED"));
	*state = g_rand_new_with_seed(seeded_setting("BUSRIG_SEED"));
	return 0;
}

static inline int seeded_teardown(void **state)
{
	g_rand_free(*state);
	return 0;
}
