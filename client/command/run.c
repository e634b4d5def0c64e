/* SPDX-License-Identifier: MIT */
#include "client/command/command.h"
#include "client/manifest.h"

static const struct syntax syntax = {
	.argp.args_doc = "DIR...",
	.argp.doc = "Build every experiment under the folders, run each on its machines, and print "
		    "the comparisons. Nothing is queued unless everything builds.\v"
		    "Examples:\n"
		    "  busrig run experiments\n"
		    "  busrig run experiments/dispatch --bench lab-megadrive\n"
		    "  busrig run . --json > results.json\n\n"
		    "An experiment is a folder with an " MANIFEST_NAME " like this:\n"
		    "  machines = {megadrive}\n"
		    "  case small { set = {\"d0=3\"}  expect = {\"d0.w=12\"} }\n"
		    "  variant shift { file = \"shift.asm\" }\n"
		    "  variant add   { file = \"add.asm\" }\n\n"
		    "Jobs go on if this command is interrupted; `busrig cancel` ends them.",
	.queues_jobs = true,
};

/* The daemon does not keep descriptions, so they go with the jobs from here. */
static void describe_jobs(json_t *jobs, const GPtrArray *experiments)
{
	for (size_t i = 0; i < experiments->len; i++) {
		const struct experiment *experiment = experiments->pdata[i];
		json_t *job;
		size_t place;

		json_array_foreach (jobs, place, job) {
			if (experiment->description &&
			    record_is(job, "experiment", experiment->name))
				json_object_set_new(job, "description",
						    json_string(experiment->description));
		}
	}
}

static bool run(struct invocation *invocation, struct error *err)
{
	if (!command_parse(invocation, &syntax, NULL, err))
		return false;

	g_autoptr(GPtrArray) experiments = manifest_read_all(invocation->operands, err);
	g_autoptr(json_t) jobs = experiments ? command_queue(invocation, experiments, err) : NULL;

	if (!jobs)
		return false;
	describe_jobs(jobs, experiments);
	return command_follow(invocation, jobs, true, err);
}

const struct command command_run = { "run", "Run experiments and compare their variants", run };
