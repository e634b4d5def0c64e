/* SPDX-License-Identifier: MIT */
#include "client/command/command.h"

static const struct syntax syntax = {
	.argp.args_doc = "JOB...",
	.argp.doc = "Wait for jobs to end, and print their comparisons as `busrig run` does. A job "
		    "that was cancelled gives exit status 1.\v"
		    "Examples:\n"
		    "  busrig wait 7 8\n"
		    "  busrig wait $(busrig submit experiments) --json",
	.exports = EXPORT_ANY,
};

static bool run(struct invocation *invocation, struct error *err)
{
	return command_parse(invocation, &syntax, NULL, err) &&
	       command_follow_operands(invocation, true, err);
}

const struct command command_wait = { "wait", "Wait for jobs and print their results", run };
