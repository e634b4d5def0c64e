/* SPDX-License-Identifier: MIT */
#include "client/view/history.h"
#include "client/command/command.h"
#include "client/export/results.h"
#include "client/view/json.h"
#include "client/view/text.h"
#include "lib/base/spelling.h"

/* How far back to look for the name that a user may have meant. */
#define ADVICE_JOBS 500
#define TEXT_LIMIT 30

enum {
	OPTION_COMMIT = 0x100,
	OPTION_ASIDE,
};

struct options {
	const char *limit, *commit;
	bool has_aside;
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
	struct options *given = state->input;

	if (key == 'n')
		given->limit = argument;
	else if (key == OPTION_COMMIT)
		given->commit = argument;
	else if (key == OPTION_ASIDE)
		given->has_aside = true;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp_option options[] = {
	{ "limit", 'n', "N",
	  .doc = "Only the latest N results of each series, or 'all' (default: all, "
		 "but " G_STRINGIFY(TEXT_LIMIT) " as text when no dates or commits are given)" },
	{ "commit", OPTION_COMMIT, "REF",
	  .doc = "Only this commit, or a range such as v1.2..HEAD" },
	{ "aside", OPTION_ASIDE, .doc = "Also the old commits that bisect and --against ran" },
	{ 0 },
};

static const struct syntax syntax = {
	.argp = { options, parse_option, "EXPERIMENT",
		  .doc = "Print an experiment's stored results, oldest first, with their sizes and "
			 "git commits, and chart them. Its name also finds those under it: "
			 "dispatch finds dispatch/two.\v"
			 "Examples:\n"
			 "  busrig history dot-plotter --since 4w\n"
			 "  busrig history dispatch --variant table --commit v1.2..HEAD --csv\n\n"
			 "A + after a commit means that the checkout had changes." },
	.takes = TAKES_SERIES | TAKES_DATES,
	.exports = EXPORT_SHEETS,
};

struct printer {
	enum export_format format;
	struct history_view *view; /* For text. */
	struct json_list list;
	/* A repeated reply starts again from the oldest, and those have been printed already. */
	size_t received_count, printed_count;
};

static bool is_fresh(struct printer *printer)
{
	if (printer->received_count++ < printer->printed_count)
		return false;
	if (printer->printed_count++ == 0 && printer->format)
		export_begin(printer->format);
	return true;
}

static void take_result(struct printer *printer, json_t *result)
{
	if (printer->view)
		history_view_add(printer->view, result);
	else if (printer->format)
		export_result(printer->format, result);
	else
		print_json_results(&printer->list, result);
}

static void take_line(struct printer *printer, const char *line, size_t length)
{
	if (!printer->view && !printer->format) {
		print_json_result_line(&printer->list, line, length);
		return;
	}

	g_autoptr(json_t) result = json_loadb(line, length, 0, NULL);

	if (result)
		take_result(printer, result);
}

static void take_reply(void *context, size_t index, const char *type, json_t *content)
{
	struct printer *printer = context;
	const char *line = g_str_equal(type, "lines") ? json_string_value(content) : NULL;

	if (index == 0)
		printer->received_count = 0;
	if (g_str_equal(type, "result") && is_fresh(printer))
		take_result(printer, content);
	for (const char *end; line && (end = strchr(line, '\n')); line = end + 1)
		if (is_fresh(printer))
			take_line(printer, line, (size_t)(end - line));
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

static bool print_text(struct invocation *invocation, json_t *request, bool is_cut,
		       struct error *err)
{
	struct printer printer = { .view = history_view_new() };
	bool is_whole = connection_stream(invocation->connection, message_new(request), take_reply,
					  &printer, err);

	if (is_whole && history_view_print(printer.view) == TEXT_LIMIT && is_cut)
		puts("\nThese are the latest " G_STRINGIFY(
			TEXT_LIMIT) " of each series; --limit shows more.");
	history_view_free(printer.view);
	return is_whole && (printer.printed_count || explain_nothing(invocation, err));
}

static bool print_data(struct invocation *invocation, json_t *request, struct error *err)
{
	struct printer printer = { invocation->export, .list.name = "results" };

	if (!connection_stream(invocation->connection, message_new(request), take_reply, &printer,
			       err))
		return false;
	if (invocation->is_json)
		print_json_list_end(&printer.list);
	else if (printer.printed_count == 0)
		export_begin(printer.format);
	return true;
}

static bool run(struct invocation *invocation, struct error *err)
{
	struct filter *filter = &invocation->filter;
	struct options given = { 0 };
	int64_t limit = INT64_MAX;

	if (!command_parse(invocation, &syntax, &given, err) ||
	    (g_strcmp0(given.limit, "all") != 0 && !command_limit(given.limit, &limit, err)) ||
	    !command_connect(invocation, err))
		return false;
	filter->experiment = invocation->operands[0];
	filter->commit = given.commit;

	bool is_text = !invocation->is_json && !invocation->export;
	bool is_cut =
		is_text && !given.limit && !filter->since && !filter->until && !filter->commit;
	json_t *request = filter_request(filter, "history", err);

	if (!request)
		return false;
	json_object_update_new(
		request,
		json_pack("{sI sb sb sb sb}", "limit", (json_int_t)(is_cut ? TEXT_LIMIT : limit),
			  "aside", given.has_aside, "lines", true, "brief", !invocation->is_json,
			  "inputs", invocation->is_json || invocation->export == EXPORT_CSV));
	return is_text ? print_text(invocation, request, is_cut, err)
		       : print_data(invocation, request, err);
}

const struct command command_history = { "history", "Print and chart an experiment's results",
					 run };
