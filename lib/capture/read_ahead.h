/* SPDX-License-Identifier: MIT */
#pragma once

/* Reads, unpacks and parses a capture in a thread of its own, while the caller decodes it. */

#include "lib/capture/signals.h"

/* As signal_reader_read_all(), and `take` is still called in the caller's thread. */
bool read_ahead(struct signal_reader *signals, sample_taker *take, void *context,
		struct error *err);
