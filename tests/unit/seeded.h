/* SPDX-License-Identifier: MIT */
#pragma once

/* A cmocka group whose state is a GRand from BUSRIG_SEED. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "tests/seed.h"

static inline unsigned seeded_soak(void)
{
	return test_soak();
}

static inline int seeded_setup(void **state)
{
	print_message("BUSRIG_SEED=%u\n", test_seed());
	*state = g_rand_new_with_seed(test_seed());
	return 0;
}

static inline int seeded_teardown(void **state)
{
	g_rand_free(*state);
	return 0;
}
