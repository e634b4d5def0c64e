/* SPDX-License-Identifier: MIT */
#include "daemon/base/pool.h"

struct task {
	pool_work *work; /* NULL tells a thread to end. */
	pool_done *done;
	void *context;
	struct error *failure;
};

struct pool {
	GAsyncQueue *waiting, *finished;
	struct event *report;
	size_t thread_count;
	struct pool_thread {
		struct pool *pool;
		struct store *store;
		GThread *handle;
	} threads[];
};

static void *run_tasks(void *context)
{
	struct pool_thread *thread = context;
	struct pool *pool = thread->pool;

	for (;;) {
		struct task *task = g_async_queue_pop(pool->waiting);
		struct error err;

		if (!task->work)
			return NULL;
		if (!task->work(task->context, thread->store, &err))
			task->failure = g_memdup2(&err, sizeof(err));
		g_async_queue_push(pool->finished, task);
		event_active(pool->report, 0, 0);
	}
}

static void report_tasks(G_GNUC_UNUSED int descriptor, G_GNUC_UNUSED short what, void *context)
{
	struct pool *pool = context;

	for (int left = g_async_queue_length(pool->finished); left > 0; left--) {
		struct task *task = g_async_queue_pop(pool->finished);

		task->done(task->context, task->failure);
		g_free(task->failure);
		g_free(task);
	}
}

struct pool *pool_new(struct event_base *loop, struct store *const *stores, size_t count)
{
	struct pool *pool = g_malloc0(sizeof(*pool) + count * sizeof(*pool->threads));

	pool->waiting = g_async_queue_new();
	pool->finished = g_async_queue_new();
	pool->report = event_new(loop, -1, 0, report_tasks, pool);
	pool->thread_count = count;
	for (size_t i = 0; i < count; i++) {
		struct pool_thread *thread = &pool->threads[i];

		thread->pool = pool;
		thread->store = stores[i];
		thread->handle = g_thread_new("store", run_tasks, thread);
	}
	return pool;
}

void pool_free(struct pool *pool)
{
	struct task last = { 0 };

	if (!pool)
		return;
	for (size_t i = 0; i < pool->thread_count; i++)
		g_async_queue_push(pool->waiting, &last);
	for (size_t i = 0; i < pool->thread_count; i++)
		g_thread_join(pool->threads[i].handle);
	event_free(pool->report);
	g_async_queue_unref(pool->waiting);
	g_async_queue_unref(pool->finished);
	g_free(pool);
}

void pool_run(struct pool *pool, pool_work *work, pool_done *done, void *context)
{
	struct task task = { .work = work, .done = done, .context = context };

	g_async_queue_push(pool->waiting, g_memdup2(&task, sizeof(task)));
}
