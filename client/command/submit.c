/* SPDX-License-Identifier: MIT */
#include "client/command/command.h"
#include "client/manifest.h"
#include "client/view/json.h"

static const struct syntax syntax = {
	.argp.args_doc = "DIR...",
	.argp.doc = "Build every experiment under the folders and queue it. Print the job numbers, "
		    "one a line, once they are safely stored.\v"
		    "Examples:\n"
		    "  busrig submit experiments --priority -10\n"
		    "  busrig wait $(busrig submit experiments/dispatch)",
	.queues_jobs = true,
};

static bool run(struct invocation *invocation, struct error *err)
{
	if (!command_parse(invocation, &syntax, NULL, err))
		return false;

	g_autoptr(GPtrArray) experiments = manifest_read_all(invocation->operands, err);
	g_autoptr(json_t) jobs = experiments ? command_queue(invocation, experiments, err) : NULL;

	if (!jobs)
		return false;
	if (invocation->is_json)
		print_json_list("jobs", jobs);
	for (size_t i = 0; !invocation->is_json && i < json_array_size(jobs); i++)
		printf("%lld\n", record_integer(json_array_get(jobs, i), "id"));
	return true;
}

const struct command command_submit = { "submit", "Queue experiments, and do not wait", run };
