/* SPDX-License-Identifier: MIT */
#pragma once

/* What the tracer's hot loops ask of the compiler. */

/* The callers' constant arguments reduce each of these functions to a few instructions. */
#ifndef __SANITIZE_ADDRESS__
#define SPECIALISED static inline __attribute__((always_inline))
#else
#define SPECIALISED static __attribute__((noinline, unused)) /* Or it takes long to compile. */
#endif

/* Such a function's inner loops have no branches and a constant count, which fills a vector. */
#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

#define BYTE_LANES 32
#define SAMPLE_LANES 16
