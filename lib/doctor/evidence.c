/* SPDX-License-Identifier: MIT */
#include "lib/doctor/evidence.h"

#include <zstd.h>

bool checks_add(json_t *checks, const char *name, bool is_ok, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_autofree char *valid = g_utf8_make_valid(text, -1);

	json_array_append_new(checks,
			      json_pack("{ss sb ss}", "name", name, "ok", is_ok, "text", valid));
	return is_ok;
}

bool checks_all_ok(const json_t *checks)
{
	for (size_t i = 0; i < json_array_size(checks); i++)
		if (!record_flag(json_array_get(checks, i), "ok"))
			return false;
	return true;
}

json_t *evidence_pack(const uint8_t *samples, size_t size)
{
	size_t room = ZSTD_compressBound(size);
	g_autofree uint8_t *packed = g_malloc(room);
	g_autofree char *text =
		g_base64_encode(packed, ZSTD_compress(packed, room, samples, size, 1));

	return json_string(text);
}

GBytes *evidence_unpack(const json_t *packed)
{
	if (!json_is_string(packed))
		return NULL;

	size_t size;
	g_autofree uint8_t *bytes = g_base64_decode(json_string_value(packed), &size);
	g_autofree uint8_t *samples = g_malloc(EVIDENCE_CAPTURE_BYTES);

	size = ZSTD_decompress(samples, EVIDENCE_CAPTURE_BYTES, bytes, size);
	return size == EVIDENCE_CAPTURE_BYTES ? g_bytes_new_take(g_steal_pointer(&samples), size)
					      : NULL;
}
