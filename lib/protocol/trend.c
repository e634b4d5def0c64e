/* SPDX-License-Identifier: MIT */
#include "lib/protocol/trend.h"

#include "lib/protocol/reply.h"

/* To or from little-endian. */
static void set_byte_order(GArray *points)
{
	for (size_t at = 0; at < points->len * sizeof(struct trend_point); at += sizeof(double)) {
		uint64_t bits;

		memcpy(&bits, points->data + at, sizeof(bits));
		bits = GUINT64_TO_LE(bits);
		memcpy(points->data + at, &bits, sizeof(bits));
	}
}

struct message *trend_reply_new(GArray *points)
{
	struct message *reply = reply_new("trend", NULL);
	size_t size = points->len * sizeof(struct trend_point);

	set_byte_order(points);
	g_ptr_array_add(reply->attachments, g_bytes_new_take(g_array_free(points, false), size));
	return reply;
}

GArray *trend_reply_read(const struct message *reply)
{
	GArray *points = g_array_new(false, false, sizeof(struct trend_point));
	size_t size = 0;
	const void *bytes = reply->attachments->len
				    ? g_bytes_get_data(reply->attachments->pdata[0], &size)
				    : NULL;

	g_array_append_vals(points, bytes, (unsigned)(size / sizeof(struct trend_point)));
	set_byte_order(points);
	return points;
}
