/* SPDX-License-Identifier: MIT */
#pragma once

/* Small things that point at each other freely, and are freed together by g_ptr_array_unref(). */

#include <glib.h>

static inline GPtrArray *pool_new(void)
{
	return g_ptr_array_new_with_free_func(g_free);
}

/* Takes over a block from g_malloc(), and returns it. */
static inline void *pool_keep(GPtrArray *pool, void *block)
{
	g_ptr_array_add(pool, block);
	return block;
}

#define POOL_COPY(pool, value) pool_keep(pool, g_memdup2(&(value), sizeof(value)))
