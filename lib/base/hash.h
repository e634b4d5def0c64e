/* SPDX-License-Identifier: MIT */
#pragma once

#include <stddef.h>

/* A content address: SHA-256 in lower-case hex. */
struct hash {
	char hex[65];
};

struct hash hash_bytes(const void *bytes, size_t size);
