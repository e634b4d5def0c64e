/* SPDX-License-Identifier: MIT */
#include "lib/capture/packing.h"

#include <zstd.h>

#define MAX_BLOCK_SIZE (64 << 20)

GBytes *block_pack(const void *bytes, size_t size)
{
	ZSTD_CCtx *context = ZSTD_createCCtx();
	size_t capacity = ZSTD_compressBound(size);
	void *packed = g_malloc(capacity);

	ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, 1);
	ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);

	size_t packed_size = ZSTD_compress2(context, packed, capacity, bytes, size);

	g_assert(!ZSTD_isError(packed_size));
	ZSTD_freeCCtx(context);
	return g_bytes_new_take(packed, packed_size);
}

GBytes *block_unpack(const void *packed, size_t size, struct error *err)
{
	unsigned long long stated_size = ZSTD_getFrameContentSize(packed, size);
	g_autofree void *bytes = stated_size <= MAX_BLOCK_SIZE ? g_malloc(stated_size) : NULL;

	if (bytes && ZSTD_decompress(bytes, stated_size, packed, size) == stated_size)
		return g_bytes_new_take(g_steal_pointer(&bytes), stated_size);
	error_set(err, ERROR_SYSTEM, "a compressed block is damaged");
	return NULL;
}
