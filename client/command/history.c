/* SPDX-License-Identifier: MIT */
#include "client/view/history.h"
#include "client/command/command.h"
#include "client/view/json.h"
#include "client/view/text.h"
#include "lib/base/spelling.h"

/* How far back to look for the name that a user may have meant. */
#define ADVICE_JOBS 500

struct filter {
	const char *variant, *test_case, *bench, *limit;
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
	struct filter *filter = state->input;

	switch (key) {
	case 'v':
		filter->variant = argument;
		return 0;
	case 'c':
		filter->test_case = argument;
		return 0;
	case 'b':
		filter->bench = argument;
		return 0;
	case 'n':
		filter->limit = argument;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option options[] = {
	{ "variant", 'v', "NAME", .doc = "Only this variant" },
	{ "case", 'c', "NAME", .doc = "Only this case" },
	{ "bench", 'b', "BENCH", .doc = "Only this bench" },
	{ "limit", 'n', "N", .doc = "Only the latest N results of each series" },
	{ 0 },
};

static const struct syntax syntax = {
	.argp = { options, parse_option, "EXPERIMENT",
		  .doc = "Print an experiment's stored results, oldest first, with their sizes and "
			 "git commits. Its name also finds those under it: dispatch finds "
			 "dispatch/two.\v"
			 "Examples:\n"
			 "  busrig history dot-plotter\n"
			 "  busrig history dispatch --variant table -n 5\n\n"
			 "A + after a commit means that the checkout had changes." },
};

struct printer {
	struct json_list list;
	size_t printed_count;
};

/* A repeated reply starts again from the oldest, and those have been printed already. */
static void print_streamed(void *context, size_t index, const char *type, json_t *result)
{
	struct printer *printer = context;

	if (index < printer->printed_count)
		return;
	printer->printed_count++;
	if (strcmp(type, "result") == 0)
		print_json_results(&printer->list, result);
}

static bool explain_nothing(struct invocation *invocation, struct error *err)
{
	const char *wanted = invocation->operands[0];
	g_autoptr(json_t) reply = command_ask(
		invocation, json_pack("{ss si}", "request", "jobs", "limit", ADVICE_JOBS), err);
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
	json_t *job;
	size_t i;

	if (!reply)
		return false;
	json_array_foreach (json_object_get(reply, "job"), i, job) {
		const char *name = record_text(job, "experiment");

		if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
			g_ptr_array_add(names, (char *)name);
	}
	if (names->len == 0 || g_ptr_array_find_with_equal_func(names, wanted, g_str_equal, NULL)) {
		text_complain("no stored result of '%s' matches", wanted);
		return true;
	}

	g_autofree char *advice = spelling_advice(wanted, (const char *const *)names->pdata);

	text_complain("no stored result of '%s' matches; %s", wanted, advice);
	return true;
}

static bool run(struct invocation *invocation, struct error *err)
{
	struct filter filter = { 0 };
	int64_t limit = 0;

	if (!command_parse(invocation, &syntax, &filter, err) ||
	    !command_limit(filter.limit, &limit, err) || !command_connect(invocation, err))
		return false;

	json_t *request =
		json_pack("{ss ss ss* ss* ss* so* sb}", "request", "history", "experiment",
			  invocation->operands[0], "variant", filter.variant, "case",
			  filter.test_case, "bench", filter.bench, "limit",
			  limit ? json_integer(limit) : NULL, "inputs", invocation->is_json);

	if (!request)
		return error_set(err, ERROR_INPUT, "names must be UTF-8 text");
	if (invocation->is_json) {
		struct printer printer = { .list.name = "results" };

		if (!connection_stream(invocation->connection, message_new(request), print_streamed,
				       &printer, err))
			return false;
		print_json_list_end(&printer.list);
		return true;
	}

	g_autoptr(json_t) reply = command_ask(invocation, request, err);

	if (!reply)
		return false;
	print_history(json_object_get(reply, "result"));
	return json_object_get(reply, "result") || explain_nothing(invocation, err);
}

const struct command command_history = { "history", "Print an experiment's stored results", run };
