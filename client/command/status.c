/* SPDX-License-Identifier: MIT */
#include "client/command/command.h"
#include "client/view/json.h"
#include "client/view/text.h"

static const struct syntax syntax = {
	.argp.doc = "Say which daemon is in use, and how busy it is. Like any command that needs a "
		    "daemon, this starts a private one unless a lab's is configured.\v"
		    "Example:\n"
		    "  busrig status --json | jq .pid",
};

static void print_path(const json_t *status, const char *title, const char *key)
{
	g_autofree char *path = text_escape(record_text(status, key));

	printf("%-8s %s\n", title, *path ? path : "none");
}

static bool run(struct invocation *invocation, struct error *err)
{
	if (!command_parse(invocation, &syntax, NULL, err))
		return false;

	g_autoptr(json_t) reply =
		command_ask(invocation, json_pack("{ss}", "request", "status"), err);
	const json_t *status = json_array_get(json_object_get(reply, "status"), 0);

	if (!reply)
		return false;
	if (invocation->is_json) {
		print_json(status);
		return true;
	}
	text_paragraph(
		"daemon   busrigd %s, %s, pid %lld, started %s", record_text(status, "version"),
		record_flag(status, "private") ? "private" : "a lab's",
		record_integer(status, "pid"), text_time(record_text(status, "started")).text);
	printf("jobs     %lld running, %lld queued\n", record_integer(status, "running"),
	       record_integer(status, "queued"));
	print_path(status, "state", "state_dir");
	print_path(status, "socket", "socket");
	print_path(status, "config", "config");
	return true;
}

const struct command command_status = { "status", "Say what the daemon is doing", run };
