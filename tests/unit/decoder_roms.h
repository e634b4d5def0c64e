/* SPDX-License-Identifier: MIT */
#pragma once

/* Small ROMs that time a piece of code over and over, and captures of them on a virtual console. */

#include "daemon/virtual/truth.h"
#include "tests/unit/decoder_log.h"

struct code {
	const uint8_t *bytes;
	size_t size;
};

#define CODE(...)                                         \
	((struct code){ (const uint8_t[]){ __VA_ARGS__ }, \
			sizeof((const uint8_t[]){ __VA_ARGS__ }) })

/* The byte that follows each pass on a 6502. */
#define PASS_BYTE 0xa5

typedef struct {
	const struct machine *machine;
	const struct machine_region *region;
	struct console *console;
	GByteArray *capture;
	GArray *truth;	/* Of struct true_span. */
	uint64_t start; /* The sample at which the ROM was started. */
} recording;

/* Records the console off, in reset and in a menu, then starts a ROM that times `code`. */
recording *recording_new(const struct machine *machine, struct code code, GRand *dice);
void recording_free(recording *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(recording, recording_free)

void record_samples(recording *run, unsigned samples);
/* Records until so many passes have ended, and the decoder must have seen them. */
void record_passes(recording *run, unsigned passes);
/* Leaves out what came before the start: a menu that is cut off mid-cycle can make any mark. */
decoder_log *recording_decode(const recording *run);

/* Straight-line code of ordinary instructions. Free with g_byte_array_unref(). */
GByteArray *random_code(const struct machine *machine, GRand *dice);
