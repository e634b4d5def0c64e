/* SPDX-License-Identifier: MIT */
#include "client/command/command.h"

#include "client/follow.h"
#include "client/setting.h"
#include "client/submission.h"
#include "lib/protocol/limits.h"

#define MAX_JOB_NUMBER (INT64_C(1) << 52)

enum {
	OPTION_JSON = 0x1000,
	OPTION_HOST,
	OPTION_PRIORITY,
};

struct parse {
	struct invocation *invocation;
	void *command_input;
	bool queues_jobs;
	const char *priority;
};

static error_t parse_queue_option(int key, char *argument, struct argp_state *state)
{
	struct parse *parse = state->input;

	if (key == 'b')
		parse->invocation->bench = argument;
	else if (key == OPTION_PRIORITY)
		parse->priority = argument;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static error_t parse_common_option(int key, char *argument, struct argp_state *state)
{
	struct parse *parse = state->input;

	if (key == ARGP_KEY_INIT) {
		state->child_inputs[0] = parse->command_input;
		if (parse->queues_jobs)
			state->child_inputs[1] = parse;
	} else if (key == 'h') {
		argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
	} else if (key == OPTION_JSON) {
		parse->invocation->is_json = true;
	} else if (key == OPTION_HOST) {
		parse->invocation->host = argument;
	} else {
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static bool check_operands(const struct invocation *invocation, const char *usage,
			   struct error *err)
{
	size_t count = g_strv_length(invocation->operands);
	size_t most = !usage ? 0 : g_str_has_suffix(usage, "...") ? SIZE_MAX : 1;

	if (usage && count == 0)
		return error_set(err, ERROR_INPUT, "missing %.*s; `%s --help` has examples",
				 (int)strcspn(usage, "."), usage, invocation->argv[0]);
	if (count > most)
		return error_set(
			err, ERROR_INPUT, "unexpected '%s'; the usage is: %s [OPTION...] %s",
			invocation->operands[most], invocation->argv[0], usage ? usage : "");
	return true;
}

bool command_parse(struct invocation *invocation, const struct syntax *syntax, void *input,
		   struct error *err)
{
	static const struct argp_option common_options[] = {
		{ "json", OPTION_JSON, .doc = "Print JSON" },
		{ "host", OPTION_HOST, "HOST", .doc = "Use the daemon of this host, through ssh" },
		{ .key = 'h', .flags = OPTION_HIDDEN },
		{ 0 },
	};
	static const struct argp_option queue_options[] = {
		{ "bench", 'b', "BENCH", .doc = "Use this bench, and so only its machine" },
		{ "priority", OPTION_PRIORITY, "N",
		  .doc = "From -1000 to 1000; higher runs first (default 0)" },
		{ 0 },
	};
	static const struct argp queue_argp = { queue_options, .parser = parse_queue_option };
	const struct argp_child children[] = { { .argp = &syntax->argp },
					       { .argp = syntax->queues_jobs ? &queue_argp : NULL },
					       { 0 } };
	const struct argp argp = { common_options, parse_common_option, .children = children };
	struct parse parse = { invocation, input, .queues_jobs = syntax->queues_jobs };
	int64_t priority = 0;
	int first_operand;

	argp_err_exit_status = STATUS_BAD_INPUT;
	argp_parse(&argp, invocation->argc, invocation->argv, 0, &first_operand, &parse);
	if (!invocation->host)
		invocation->host = g_getenv("BUSRIG_HOST");
	if (invocation->host && !*invocation->host)
		invocation->host = NULL;
	invocation->operands = invocation->argv + first_operand;
	if (!setting_integer(parse.priority, -PRIORITY_MAX, PRIORITY_MAX, &priority, err))
		return error_prefix(err, "--priority");
	invocation->priority = (int)priority;
	return check_operands(invocation, syntax->argp.args_doc, err);
}

error_t command_parse_output(int key, char *argument, struct argp_state *state)
{
	if (key == 'o')
		*(char **)state->input = argument;
	else if (key == ARGP_KEY_SUCCESS && !*(char **)state->input)
		argp_error(state, "name the file to write, with -o FILE");
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

json_t *command_job_numbers(const struct invocation *invocation, struct error *err)
{
	g_autoptr(json_t) numbers = json_array();

	for (char **operand = invocation->operands; *operand; operand++) {
		gint64 number;

		if (!g_ascii_string_to_signed(*operand, 10, 1, MAX_JOB_NUMBER, &number, NULL)) {
			error_set(err, ERROR_INPUT,
				  "'%s' is not a job number; `busrig jobs` lists them", *operand);
			return NULL;
		}
		json_array_append_new(numbers, json_integer(number));
	}
	return g_steal_pointer(&numbers);
}

bool command_limit(const char *text, int64_t *limit, struct error *err)
{
	return setting_integer(text, 1, INT32_MAX, limit, err) || error_prefix(err, "--limit");
}

bool command_connect(struct invocation *invocation, struct error *err)
{
	if (!invocation->connection)
		invocation->connection = connection_new(invocation->host, err);
	return invocation->connection != NULL;
}

json_t *command_ask(struct invocation *invocation, json_t *request, struct error *err)
{
	if (command_connect(invocation, err))
		return connection_ask(invocation->connection, message_new(request), err);
	json_decref(request);
	return NULL;
}

json_t *command_queue(struct invocation *invocation, const GPtrArray *experiments,
		      struct error *err)
{
	if (!command_connect(invocation, err))
		return NULL;
	return submission_send(invocation->connection, experiments, invocation->bench,
			       invocation->priority, err);
}

bool command_follow(struct invocation *invocation, const json_t *jobs, bool waits,
		    struct error *err)
{
	unsigned flags = (waits ? FOLLOW_WAIT : 0) | (invocation->is_json ? FOLLOW_JSON : 0);

	return follow_jobs(invocation->connection, jobs, flags | invocation->follow_flags,
			   &invocation->status, err);
}

bool command_follow_operands(struct invocation *invocation, bool waits, struct error *err)
{
	g_autoptr(json_t) numbers = command_job_numbers(invocation, err);

	if (!numbers || !command_connect(invocation, err))
		return false;

	g_autoptr(json_t) jobs = follow_find_jobs(invocation->connection, numbers, err);

	return jobs && command_follow(invocation, jobs, waits, err);
}
