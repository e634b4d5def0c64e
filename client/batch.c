/* SPDX-License-Identifier: MIT */
#include "client/batch.h"

#include <stdatomic.h>

#include "client/build/build.h"

/* The work is mostly waiting for assemblers, which are processes of their own. */
#define MAX_THREADS 8

struct task {
	const struct experiment *experiment;
	const struct machine *machine;
	struct plan *plan;
	struct error err;
};

struct batch {
	GArray *tasks;
	atomic_uint next;
	atomic_bool has_failed;
};

/* Tasks are taken in order and always finished, so none before a failed one is left undone. */
static void *work(void *context)
{
	struct batch *batch = context;

	while (!batch->has_failed) {
		unsigned index = batch->next++;

		if (index >= batch->tasks->len)
			break;

		struct task *task = &g_array_index(batch->tasks, struct task, index);

		task->plan = build_plan(task->experiment, task->machine, &task->err);
		if (!task->plan)
			batch->has_failed = true;
	}
	return NULL;
}

static void run_tasks(GArray *tasks)
{
	struct batch batch = { .tasks = tasks };
	unsigned count = MIN(tasks->len, MIN(g_get_num_processors(), MAX_THREADS));
	GThread *helpers[MAX_THREADS];

	for (unsigned i = 1; i < count; i++)
		helpers[i] = g_thread_new("build", work, &batch);
	work(&batch);
	for (unsigned i = 1; i < count; i++)
		g_thread_join(helpers[i]);
}

GPtrArray *batch_build(const GPtrArray *experiments, const struct machine *only, struct error *err)
{
	g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(struct task));
	g_autoptr(GPtrArray) plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free);
	const struct task *failed = NULL;

	for (size_t i = 0; i < experiments->len; i++) {
		const struct experiment *experiment = experiments->pdata[i];

		for (const struct machine **machine = experiment->machines; *machine; machine++) {
			struct task task = { .experiment = experiment, .machine = *machine };

			if (!only || only == *machine)
				g_array_append_val(tasks, task);
		}
	}
	run_tasks(tasks);
	for (size_t i = 0; i < tasks->len; i++) {
		const struct task *task = &g_array_index(tasks, struct task, i);

		if (task->plan)
			g_ptr_array_add(plans, task->plan);
		else if (!failed)
			failed = task;
	}
	if (!failed)
		return g_steal_pointer(&plans);
	*err = failed->err;
	if (!only && failed->experiment->machines[1])
		error_prefix(err, "for %s", failed->machine->name);
	return NULL;
}
