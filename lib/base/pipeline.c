/* SPDX-License-Identifier: MIT */
#include "lib/base/pipeline.h"

#include <glib.h>
#include <stdbool.h>

#define BLOCKS 4
/* Enough that the threads seldom wake each other, and little enough to stay in a cache. */
#define BLOCK_BYTES 0x40000

/* In a block, each piece follows one of these. */
union piece_header {
	size_t size;
	max_align_t alignment;
};

/* Blocks, which are arrays of headers, go round through the two queues. An empty one ends it. */
struct pipeline {
	piece_taker *take;
	void *context;
	GAsyncQueue *spare, *filled;
	GArray *block;
	GThread *thread;
};

static guint headers_for(size_t size)
{
	return (guint)(1 + (size + sizeof(union piece_header) - 1) / sizeof(union piece_header));
}

static void *take_blocks(void *context)
{
	struct pipeline *pipeline = context;
	GArray *block;

	while ((block = g_async_queue_pop(pipeline->filled))->len) {
		for (guint at = 0; at < block->len;) {
			union piece_header *header = &g_array_index(block, union piece_header, at);

			pipeline->take(pipeline->context, header + 1, header->size);
			at += headers_for(header->size);
		}
		g_async_queue_push(pipeline->spare, g_array_set_size(block, 0));
	}
	g_array_unref(block);
	return NULL;
}

struct pipeline *pipeline_new(piece_taker *take, void *context)
{
	struct pipeline *pipeline = g_new(struct pipeline, 1);

	*pipeline = (struct pipeline){
		.take = take,
		.context = context,
		.spare = g_async_queue_new_full((GDestroyNotify)g_array_unref),
		.filled = g_async_queue_new(),
	};
	for (unsigned i = 0; i < BLOCKS; i++)
		g_async_queue_push(pipeline->spare,
				   g_array_sized_new(false, false, sizeof(union piece_header),
						     headers_for(BLOCK_BYTES)));
	pipeline->block = g_async_queue_pop(pipeline->spare);
	pipeline->thread = g_thread_new("pipeline", take_blocks, pipeline);
	return pipeline;
}

static void hand_over(struct pipeline *pipeline)
{
	g_async_queue_push(pipeline->filled, pipeline->block);
	pipeline->block = g_async_queue_pop(pipeline->spare);
}

void *pipeline_add(struct pipeline *pipeline, size_t size)
{
	if (pipeline->block->len * sizeof(union piece_header) >= BLOCK_BYTES)
		hand_over(pipeline);

	guint at = pipeline->block->len;
	union piece_header *header = &g_array_index(
		g_array_set_size(pipeline->block, at + headers_for(size)), union piece_header, at);

	header->size = size;
	return header + 1;
}

void pipeline_finish(struct pipeline *pipeline)
{
	if (pipeline->block->len)
		hand_over(pipeline);
	g_async_queue_push(pipeline->filled, pipeline->block);
	g_thread_join(pipeline->thread);
	g_async_queue_unref(pipeline->spare);
	g_async_queue_unref(pipeline->filled);
	g_free(pipeline);
}
