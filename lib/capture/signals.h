/* SPDX-License-Identifier: MIT */
#pragma once

/* Finds a machine's signals among a capture's channels, and reads them in a fixed order. */

#include "lib/capture/reader.h"
#include "lib/machine/machine.h"

struct signal_request {
	/*
	 * The signal that is wanted in each bit, or NULL: a name of a machine's wiring, or "sync",
	 * "rdy", "reset", "nmi" or "clock". Each also answers to its usual spellings.
	 */
	const char *names[WIRING_MAX_CHANNELS];
	uint16_t required; /* The bits that the caller cannot do without. */
	/*
	 * The user's "data=0-7,rw=8,clock=CLK,sync=none", or NULL. Signals that it leaves out are
	 * matched by name. The channels of a raw file have no names.
	 */
	const char *pins;
};

/* Borrows the reader. */
struct signal_reader *signal_reader_new(struct capture_reader *reader,
					const struct signal_request *request, struct error *err);
void signal_reader_free(struct signal_reader *signals); /* Accepts NULL. */

/* The bits whose signals the capture has. The other bits of a sample hold anything. */
uint16_t signal_reader_present(const struct signal_reader *signals);

/* As capture_reader_read(). Nothing is copied if the file already has the requested order. */
bool signal_reader_read(struct signal_reader *signals, const uint16_t **samples, size_t *count,
			struct error *err);

/* For a capture that samples the machine's clock. An unknown rate passes. */
bool capture_rate_check(const struct capture_reader *reader, const struct machine *machine,
			const struct machine_region *region, struct error *err);
