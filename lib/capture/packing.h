/* SPDX-License-Identifier: MIT */
#pragma once

/* Blocks of a kept capture, as they are on disk and on the socket: one zstd frame each. */

#include "lib/base/error.h"

GBytes *block_pack(const void *bytes, size_t size);
GBytes *block_unpack(const void *packed, size_t size, struct error *err);
