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
#define STATUS_NOT_RUNNABLE 126
#define STATUS_NOT_FOUND 127

/* timeout(1) passes this on to the command's whole process group. */
static void stop_with_parent(void *unused)
{
	(void)unused;
	prctl(PR_SET_PDEATHSIG, SIGTERM);
}

char *command_output_tail(int file)
{
	char *text = g_malloc0(TAIL_SIZE + 1);
	off_t size = lseek(file, 0, SEEK_END);

	if (pread(file, text, TAIL_SIZE, MAX(size - TAIL_SIZE, 0)) < 0)
		text[0] = '\0';
	return g_strstrip(text);
}

static bool run(char **argv, unsigned timeout_s, int output, int errors, struct error *err)
{
	int64_t deadline = deadline_after(timeout_s * 1000);
	GError *cause = NULL;
	GPid child;
	int status;

	if (!g_spawn_async_with_fds(NULL, argv, NULL,
				    G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
					    G_SPAWN_STDIN_FROM_DEV_NULL,
				    stop_with_parent, NULL, &child, -1, output, errors, &cause))
		return error_take(err, ERROR_SYSTEM, cause);
	if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
		return error_set(err, ERROR_SYSTEM, "its status is lost: %s", g_strerror(errno));
	if (status == 0)
		return true;

	g_autofree char *complaint = command_output_tail(errors);
	int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);

	if (!deadline_left_ms(deadline))
		return error_set(err, ERROR_RIG,
				 "it did not finish in %u s; raise 'timeout' if it needs longer",
				 timeout_s);
	if (code == STATUS_NOT_RUNNABLE || code == STATUS_NOT_FOUND)
		return error_set(
			err, ERROR_SYSTEM,
			"it cannot be run (%s); correct 'command' in the rig configuration",
			complaint);
	return error_set(err, ERROR_RIG, "it failed with status %d%s%s", code,
			 *complaint ? ": " : "", complaint);
}

char *device_command_run(const struct device_config *device, const char *verb, const char *argument,
			 struct error *err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *seconds = g_strdup_printf("%u", device->timeout_s);

	g_strv_builder_add_many(builder, "timeout", "--signal=KILL", seconds, NULL);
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
		text = command_output_tail(output);
	if (!text)
		error_prefix(err, "'%s %s'", device->command[0], verb);
	close(output);
	close(errors);
	return text;
}
