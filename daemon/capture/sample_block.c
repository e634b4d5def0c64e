/* SPDX-License-Identifier: MIT */
#include "daemon/capture/sample_block.h"

#include <string.h>
#define ZSTD_STATIC_LINKING_ONLY /* For the name of one parameter. If refused, only size suffers. \
				  */
#include <zstd.h>

#include "lib/capture/packing.h"

/*
 * Jitter leaves only short repeats, and the search for them takes two thirds of zstd's time. At
 * this level it hardly looks, and the Huffman code does the work.
 */
#define LEVEL (-5000)

static uint8_t *find_changes(const uint8_t *samples, size_t size, size_t sample_size)
{
	uint8_t *changes = g_malloc(size);
	size_t at = MIN(size, sample_size);

	memcpy(changes, samples, at);
	for (uint64_t word, before; at + sizeof(word) <= size; at += sizeof(word)) {
		memcpy(&word, samples + at, sizeof(word));
		memcpy(&before, samples + at - sample_size, sizeof(word));
		word ^= before;
		memcpy(changes + at, &word, sizeof(word));
	}
	for (; at < size; at++)
		changes[at] = samples[at] ^ samples[at - sample_size];
	return changes;
}

GBytes *sample_block_pack(GBytes *samples, size_t sample_size)
{
	size_t size = g_bytes_get_size(samples), capacity = ZSTD_compressBound(size);
	g_autofree uint8_t *changes =
		find_changes(g_bytes_get_data(samples, NULL), size, sample_size);
	ZSTD_CCtx *context = ZSTD_createCCtx();
	void *packed = g_malloc(capacity);

	ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
	ZSTD_CCtx_setParameter(context, ZSTD_c_literalCompressionMode, ZSTD_ps_enable);
	ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);

	size_t packed_size = ZSTD_compress2(context, packed, capacity, changes, size);

	g_assert(!ZSTD_isError(packed_size));
	ZSTD_freeCCtx(context);
	return g_bytes_new_take(packed, packed_size);
}

GBytes *sample_block_unpack(GBytes *packed, size_t sample_size, struct error *err)
{
	GBytes *changes =
		block_unpack(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), err);
	size_t size;

	if (!changes)
		return NULL;

	uint8_t *samples = g_bytes_unref_to_data(changes, &size);

	for (size_t at = sample_size; at < size; at++)
		samples[at] ^= samples[at - sample_size];
	return g_bytes_new_take(samples, size);
}
