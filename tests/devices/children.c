/* SPDX-License-Identifier: MIT */
#include "tests/devices/children.h"

#include <glib-unix.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define GRACE_US (5 * G_USEC_PER_SEC)

static gboolean pass_on(struct children *children, int number)
{
	/* A second signal is for a program that ignored the first. */
	if (children->current)
		kill(children->current, children->caught_signal ? SIGKILL : number);
	children->caught_signal = number;
	return G_SOURCE_CONTINUE;
}

static gboolean on_interrupt(void *children)
{
	return pass_on(children, SIGINT);
}

static gboolean on_terminate(void *children)
{
	return pass_on(children, SIGTERM);
}

static gboolean on_hang_up(void *children)
{
	return pass_on(children, SIGHUP);
}

/* Unlike an ignored signal, a handled one is back to its default in the programs that we run. */
static void do_nothing(int number G_GNUC_UNUSED)
{
}

void children_init(struct children *children)
{
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	signal(SIGPIPE, do_nothing);
	signal(SIGQUIT, do_nothing);
	g_unix_signal_add(SIGINT, on_interrupt, children);
	g_unix_signal_add(SIGTERM, on_terminate, children);
	g_unix_signal_add(SIGHUP, on_hang_up, children);
}

static void on_exit_of(GPid pid G_GNUC_UNUSED, int status, void *result)
{
	*(int *)result = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void die_with_parent(void *unused G_GNUC_UNUSED)
{
	prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static GArray *list_children(void)
{
	g_autofree char *path = g_strdup_printf("/proc/self/task/%d/children", getpid());
	g_autofree char *text = NULL;
	GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));
	pid_t pid;

	if (g_file_get_contents(path, &text, NULL, NULL))
		for (char *next = text; (pid = (pid_t)strtol(next, &next, 10)) > 0;)
			g_array_append_val(pids, pid);
	return pids;
}

/* An orphan that has exited would otherwise look alive to a program that waits for it to go. */
static gboolean reap_orphans(void *context)
{
	const struct children *children = context;
	g_autoptr(GArray) pids = list_children();

	for (unsigned i = 0; i < pids->len; i++)
		if (g_array_index(pids, pid_t, i) != children->current)
			waitpid(g_array_index(pids, pid_t, i), NULL, WNOHANG);
	return G_SOURCE_CONTINUE;
}

int children_run(struct children *children, char **argv, GSpawnFlags flags)
{
	g_autoptr(GError) cause = NULL;
	unsigned reaper;
	int status = -1;

	flags |= G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CHILD_INHERITS_STDIN |
		 G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
	if (!g_spawn_async(NULL, argv, children->environment, flags, die_with_parent, NULL,
			   &children->current, &cause)) {
		g_printerr("lab: %s\n", cause->message);
		return 127;
	}
	g_child_watch_add(children->current, on_exit_of, &status);
	reaper = g_timeout_add(50, reap_orphans, children);
	while (status < 0)
		g_main_context_iteration(NULL, TRUE);
	g_source_remove(reaper);
	children->current = 0;
	return status;
}

void children_end_all(void)
{
	int64_t deadline_us = g_get_monotonic_time() + GRACE_US;

	while (waitpid(-1, NULL, WNOHANG) >= 0) {
		g_autoptr(GArray) pids = list_children();

		for (unsigned i = 0; i < pids->len; i++)
			kill(g_array_index(pids, pid_t, i),
			     g_get_monotonic_time() < deadline_us ? SIGTERM : SIGKILL);
		while (g_main_context_iteration(NULL, FALSE))
			;
		g_usleep(5000);
	}
}
