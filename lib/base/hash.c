/* SPDX-License-Identifier: MIT */
#include "lib/base/hash.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

struct hash hash_bytes(const void *bytes, size_t size)
{
	struct sha256_ctx context;
	uint8_t digest[SHA256_DIGEST_SIZE];
	struct hash hash = { 0 };

	sha256_init(&context);
	sha256_update(&context, size, bytes);
	sha256_digest(&context, sizeof(digest), digest);
	base16_encode_update(hash.hex, sizeof(digest), digest);
	return hash;
}
