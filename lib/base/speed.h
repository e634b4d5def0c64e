/* SPDX-License-Identifier: MIT */
#pragma once

/* What hot loops ask of the compiler. */

/* For code that is only fast once its callers' constant arguments have reduced it. */
#ifdef BUSRIG_LIBFUZZER /* Instrumenting every copy would take clang many minutes. */
#define SPECIALISED static inline
#else
#define SPECIALISED static inline __attribute__((always_inline))
#endif

/* Such a function's inner loops have no branches and a constant count, which fills a vector. */
#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

#define BYTE_LANES 32
#define SAMPLE_LANES 16
