/* SPDX-License-Identifier: MIT */
#include "client/command/command.h"

static const struct syntax syntax = {
	.argp.args_doc = "JOB...",
	.argp.doc =
		"Print jobs as they stand, with the comparisons of those that are done. A failed "
		"verdict or a fault sets the exit status, as it does for `busrig run`.\v"
		"Examples:\n"
		"  busrig show 7\n"
		"  busrig show 7 --json | jq '.jobs[0].results[].cycles'",
};

static bool run(struct invocation *invocation, struct error *err)
{
	return command_parse(invocation, &syntax, NULL, err) &&
	       command_follow_operands(invocation, false, err);
}

const struct command command_show = { "show", "Print a job and its results", run };
