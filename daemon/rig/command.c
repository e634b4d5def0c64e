/* SPDX-License-Identifier: MIT */
#include "daemon/rig/command.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "daemon/rig/driver.h"

#define TAIL_SIZE 1000
#define POLL_INTERVAL_US 2000

static void prepare_child(void *unused)
{
	(void)unused;
	/* A group of its own lets a timeout end its children too. */
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static char *read_tail(int file)
{
	char *text = g_malloc0(TAIL_SIZE + 1);
	off_t size = lseek(file, 0, SEEK_END);

	if (pread(file, text, TAIL_SIZE, MAX(size - TAIL_SIZE, 0)) < 0)
		text[0] = '\0';
	return g_strstrip(text);
}

static bool await_exit(GPid child, unsigned timeout_s, struct error *err)
{
	int64_t deadline = deadline_after(timeout_s * 1000);
	GError *cause = NULL;
	int status = 0;
	pid_t ended;

	while ((ended = waitpid(child, &status, WNOHANG)) == 0 && deadline_left_ms(deadline))
		g_usleep(POLL_INTERVAL_US);
	if (ended < 0)
		return error_set(err, ERROR_SYSTEM, "its status is lost: %s", g_strerror(errno));
	if (ended == 0) {
		kill(-child, SIGKILL);
		waitpid(child, NULL, 0);
		return error_set(err, ERROR_RIG,
				 "it did not finish in %u s; raise 'timeout' if it needs longer",
				 timeout_s);
	}
	return g_spawn_check_wait_status(status, &cause) || error_take(err, ERROR_RIG, cause);
}

static bool run(char **argv, unsigned timeout_s, int output, int errors, struct error *err)
{
	GError *cause = NULL;
	GPid child;

	if (!g_spawn_async_with_fds(NULL, argv, NULL,
				    G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
					    G_SPAWN_STDIN_FROM_DEV_NULL,
				    prepare_child, NULL, &child, -1, output, errors, &cause)) {
		error_take(err, ERROR_SYSTEM, cause);
		return error_set(err, ERROR_SYSTEM,
				 "%s; correct 'command' in the rig configuration", err->message);
	}
	if (await_exit(child, timeout_s, err))
		return true;

	g_autofree char *complaint = read_tail(errors);

	return *complaint && error_set(err, err->class, "%s: %s", err->message, complaint);
}

char *command_run(const struct device_config *device, const char *verb, const char *argument,
		  struct error *err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_addv(builder, (const char **)device->command);
	g_strv_builder_add_many(builder, verb, argument, NULL);

	g_auto(GStrv) argv = g_strv_builder_end(builder);
	/* Files, as a pipe would block a talkative command, or stay open in one's child. */
	int output = memfd_create("output", MFD_CLOEXEC);
	int errors = memfd_create("errors", MFD_CLOEXEC);
	char *text = NULL;

	if (output < 0 || errors < 0)
		error_set(err, ERROR_SYSTEM, "%s", g_strerror(errno));
	else if (run(argv, device->timeout_s, output, errors, err))
		text = read_tail(output);
	if (!text)
		error_prefix(err, "'%s %s'", argv[0], verb);
	close(output);
	close(errors);
	return text;
}
