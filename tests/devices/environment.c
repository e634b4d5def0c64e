/* SPDX-License-Identifier: MIT */
#include "tests/devices/environment.h"

#include <errno.h>
#include <unistd.h>

#define PRELOAD "libumockdev-preload.so.0"
#define RESTARTED "BUSRIG_LAB_PRELOADED"

/* The path of a socket holds 107 bytes, and the lab needs the rest. */
#define LONGEST_TMPDIR 48

static char **prepend(char **environment, const char *name, const char *value)
{
	g_autofree char *joined = g_strjoin(":", value, g_environ_getenv(environment, name), NULL);

	return g_environ_setenv(environment, name, joined, TRUE);
}

bool environment_preload(const char *program, char **argv, struct error *err)
{
	g_auto(GStrv) environment = NULL;

	if (g_getenv(RESTARTED)) {
		g_unsetenv(RESTARTED);
		return true;
	}
	environment = g_environ_setenv(g_get_environ(), RESTARTED, "1", TRUE);
	environment = prepend(environment, "LD_PRELOAD", PRELOAD);
	/* ASan otherwise insists on being the first library loaded. */
	environment = prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
	execve(program, argv, environment);
	return error_set(err, ERROR_SYSTEM, "cannot restart %s: %s", program, g_strerror(errno));
}

/* umockdev says this of a client that died in mid-call, which is no fault of the lab's. */
static void on_critical(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
	if (!strstr(message, "Destroying IoctlClient with open stream"))
		g_log_default_handler(domain, level, message, data);
}

UMockdevTestbed *environment_new_testbed(void)
{
	g_autofree char *tmpdir = g_strdup(g_getenv("TMPDIR"));
	UMockdevTestbed *testbed;

	g_log_set_default_handler(on_critical, NULL);
	/* LD_PRELOAD and the configuration have no room for these characters. */
	if (tmpdir && (strlen(tmpdir) > LONGEST_TMPDIR || strpbrk(tmpdir, " :'\\") ||
		       !g_path_is_absolute(tmpdir) || access(tmpdir, W_OK) < 0))
		g_setenv("TMPDIR", "/tmp", TRUE);
	testbed = umockdev_testbed_new();
	if (tmpdir)
		g_setenv("TMPDIR", tmpdir, TRUE);
	return testbed;
}

void environment_set_usbfs_memory(UMockdevTestbed *testbed, int mib)
{
	g_autofree char *sys = umockdev_testbed_get_sys_dir(testbed);
	g_autofree char *folder = g_build_filename(sys, "module/usbcore/parameters", NULL);
	g_autofree char *path = g_build_filename(folder, "usbfs_memory_mb", NULL);
	g_autofree char *text = g_strdup_printf("%d\n", mib);

	if (g_mkdir_with_parents(folder, 0700) != 0 ||
	    !g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
		g_error("cannot write %s", path);
}

char **environment_for_command(UMockdevTestbed *testbed, const char *program, const char *config,
			       struct error *err)
{
	g_autofree char *root = umockdev_testbed_get_root_dir(testbed);
	g_autofree char *config_path = g_build_filename(root, "rig.conf", NULL);
	g_autofree char *state = g_build_filename(root, "state", NULL);
	g_autofree char *hotplug = g_strconcat(program, "-hotplug.so", NULL);
	g_autofree char *hotplug_link = g_build_filename(root, "hotplug.so", NULL);
	GError *cause = NULL;
	char **environment;

	if (!umockdev_in_mock_environment()) {
		error_set(err, ERROR_SYSTEM, PRELOAD " is missing; install the package umockdev");
		return NULL;
	}
	if (access(hotplug, R_OK) < 0 || symlink(hotplug, hotplug_link) < 0) {
		error_set(err, ERROR_SYSTEM, "%s: %s; run make", hotplug, g_strerror(errno));
		return NULL;
	}
	if (!g_file_set_contents_full(config_path, config, -1, G_FILE_SET_CONTENTS_NONE, 0600,
				      &cause)) {
		error_take(err, ERROR_SYSTEM, cause);
		return NULL;
	}
	environment = prepend(g_get_environ(), "LD_PRELOAD", hotplug_link);
	environment = g_environ_setenv(environment, "BUSRIG_CONFIG", config_path, TRUE);
	return g_environ_setenv(environment, "BUSRIG_STATE", state, TRUE);
}
