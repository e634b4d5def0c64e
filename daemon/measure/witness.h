/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * What an analyzer sees of an executable's passes. After each, the harness marks the run's nonce
 * and the pass's number; whatever else is on the bus belongs to the OS, and is ignored.
 */

#include "lib/bus/decoder.h"

struct sighting {
	struct span span;
	uint8_t label[6];
};

struct witness {
	GArray *sightings;
	struct sighting next;
	int label_size; /* Of `next` so far; negative if no pass has just ended. */
	char *fault;	/* The decoder's last complaint, or NULL. */
};

struct witness *witness_new(void);
void witness_free(struct witness *witness); /* Accepts NULL. */

/* A decoder's `on_mark`. */
void witness_take_mark(void *context, const struct mark *mark);

/* Gives the spans of a run's first `count` passes. Any that is missing is a rig fault. */
GArray *witness_spans(const struct witness *witness, uint32_t nonce, size_t count,
		      struct error *err);
