/* SPDX-License-Identifier: MIT */
#include "client/build/checkout.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>

#define COMMIT_LINE "# branch.oid "

static void describe_folder(const char *folder, json_t *plan)
{
	/* A checkout's own configuration could otherwise name a monitor program for git to run. */
	const char *command[] = { "git",
				  "-C",
				  folder,
				  "-c",
				  "core.fsmonitor=false",
				  "-c",
				  "status.relativePaths=true",
				  "--no-optional-locks",
				  "status",
				  "--porcelain=v2",
				  "--branch",
				  "--no-ahead-behind",
				  NULL };
	g_autofree char *output = NULL;

	if (!g_spawn_sync(NULL, (char **)command, NULL,
			  G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL |
				  G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
			  NULL, NULL, &output, NULL, NULL, NULL))
		return;

	g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
	const char *commit = NULL;
	bool has_local_changes = false;

	for (char **line = lines; *line; line++) {
		if (g_str_has_prefix(*line, COMMIT_LINE))
			commit = *line + strlen(COMMIT_LINE);
		/* Sources can lie outside the folder, but untracked files there are mostly others'
		 * litter. */
		has_local_changes |=
			**line != '#' && **line != '\0' && !g_str_has_prefix(*line, "? ../");
	}
	/* Before the first commit, git says "(initial)". */
	if (commit && g_ascii_isxdigit(*commit))
		json_object_update_new(plan, json_pack("{s:s, s:b}", "commit", commit,
						       "has_local_changes", has_local_changes));
}

/* Starting git costs more than all the rest of a submission. */
static bool may_be_in_checkout(const char *folder)
{
	g_autofree char *path = realpath(folder, NULL);

	if (!path || g_getenv("GIT_DIR"))
		return true;
	for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
		*end = '\0';

		g_autofree char *marker = g_strconcat(path, "/.git", NULL);

		if (g_file_test(marker, G_FILE_TEST_EXISTS))
			return true;
	}
	return false;
}

void checkout_forget(json_t *plan)
{
	json_object_del(plan, "commit");
	json_object_del(plan, "has_local_changes");
}

void checkout_describe(const struct experiment *experiment, json_t *plan)
{
	if (experiment->exported_commit)
		json_object_update_new(plan, json_pack("{s:s, s:b}", "commit",
						       experiment->exported_commit, "aside", true));
	else if (may_be_in_checkout(experiment->folder))
		describe_folder(experiment->folder, plan);
}
