/* SPDX-License-Identifier: MIT */
#pragma once

/* The leads from a console to its analyzer: the stream of samples, and all that can spoil it. */

#include "tests/devices/station.h"

enum leads_result {
	LEADS_FILLED,
	LEADS_EARLY, /* No ROM runs yet. Ask again after leads_delay_ms, or when told. */
	LEADS_OVERRUN,
	LEADS_UNPLUGGED,
};

/* `on_ready` is told when a ROM starts during a capture. */
struct leads *leads_new(struct station *station, void (*on_ready)(void *context), void *context);

/* The first `lead_in_size` bytes show the console as it is now, however late they are read. */
void leads_begin(struct leads *leads, uint32_t rate_hz, size_t sample_size, size_t lead_in_size);
enum leads_result leads_read(struct leads *leads, uint8_t *samples, size_t size);
unsigned leads_delay_ms(const struct leads *leads);
void leads_end(struct leads *leads);
