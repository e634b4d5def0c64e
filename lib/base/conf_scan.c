/* SPDX-License-Identifier: MIT */
#include "lib/base/conf_scan.h"

#include <string.h>

/* The straight quote comes first. Word processors and forums turn it into the others. */
static const char *const double_quotes[] = { "\"", "\u201c", "\u201d", "\u201e", NULL };
static const char *const single_quotes[] = { "'", "\u2018", "\u2019", NULL };

bool conf_scan_fail(const struct conf_scanner *scanner, unsigned line, struct error *err,
		    const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return error_set(err, ERROR_INPUT, "%s:%u: %s", scanner->path, line, text);
}

static bool take(struct conf_scanner *scanner, const char *prefix)
{
	if (strncmp(scanner->rest, prefix, strlen(prefix)) != 0)
		return false;
	scanner->rest += strlen(prefix);
	return true;
}

static bool take_any(struct conf_scanner *scanner, const char *const *prefixes)
{
	for (size_t i = 0; prefixes[i]; i++) {
		if (take(scanner, prefixes[i]))
			return true;
	}
	return false;
}

static bool skip_spaces_and_comments(struct conf_scanner *scanner, struct error *err)
{
	for (;;) {
		scanner->line = scanner->rest_line;
		if (g_ascii_isspace(*scanner->rest)) {
			scanner->rest_line += *scanner->rest++ == '\n';
		} else if (take(scanner, "#") || take(scanner, "//")) {
			scanner->rest += strcspn(scanner->rest, "\n");
		} else if (take(scanner, "/*")) {
			while (!take(scanner, "*/")) {
				if (!*scanner->rest)
					return conf_scan_fail(scanner, scanner->line, err,
							      "this comment has no closing */");
				scanner->rest_line += *scanner->rest++ == '\n';
			}
		} else {
			return true;
		}
	}
}

static bool fail_on_variable(const struct conf_scanner *scanner, struct error *err)
{
	return conf_scan_fail(scanner, scanner->line, err,
			      "${...} is not expanded; write the value itself, or use 'single "
			      "quotes' to keep this text as it is");
}

/* A backslash escapes only a quote or a backslash, so that a Windows path survives. */
static bool scan_string(struct conf_scanner *scanner, const char *const *quotes, bool is_straight,
			struct error *err)
{
	while (is_straight ? !take(scanner, quotes[0]) : !take_any(scanner, quotes)) {
		const char *at = scanner->rest;

		if (take(scanner, "\\\n")) {
			scanner->rest_line++;
			continue;
		}
		if (!*at || *at == '\n')
			return conf_scan_fail(scanner, scanner->line, err,
					      "a string has no closing %s on its line", quotes[0]);
		if (quotes == double_quotes && take(scanner, "${"))
			return fail_on_variable(scanner, err);
		if (at[0] == '\\' && (at[1] == '\\' || at[1] == quotes[0][0]))
			scanner->rest++;
		g_string_append_c(scanner->text, *scanner->rest++);
	}
	return true;
}

static bool scan_word(struct conf_scanner *scanner, struct error *err)
{
	const char *at = scanner->rest;

	for (; *at && !g_ascii_isspace(*at) && !strchr("{}=,;#\"'", *at); at++) {
		if (at[0] == '$' && at[1] == '{')
			return fail_on_variable(scanner, err);
		if (at[0] == '+' && at[1] == '=')
			break;
	}
	g_string_append_len(scanner->text, scanner->rest, at - scanner->rest);
	scanner->rest = at;
	return true;
}

static bool scan_text(struct conf_scanner *scanner, struct error *err)
{
	bool is_straight = *scanner->rest == '"' || *scanner->rest == '\'';

	if (*scanner->rest == ';')
		return conf_scan_fail(scanner, scanner->line, err,
				      "unexpected ';'; comments start with #, and settings need "
				      "nothing between them");
	if (take_any(scanner, double_quotes))
		return scan_string(scanner, double_quotes, is_straight, err);
	if (take_any(scanner, single_quotes))
		return scan_string(scanner, single_quotes, is_straight, err);
	return scan_word(scanner, err);
}

bool conf_scan_next(struct conf_scanner *scanner, struct error *err)
{
	static const char *const signs[] = {
		[CONF_OPEN] = "{",   [CONF_CLOSE] = "}",   [CONF_COMMA] = ",",
		[CONF_ASSIGN] = "=", [CONF_APPEND] = "+=",
	};

	g_string_truncate(scanner->text, 0);
	scanner->token = CONF_END;
	if (!skip_spaces_and_comments(scanner, err))
		return false;
	if (!*scanner->rest)
		return true;
	for (scanner->token = CONF_OPEN; scanner->token <= CONF_APPEND; scanner->token++) {
		if (take(scanner, signs[scanner->token])) {
			g_string_assign(scanner->text, signs[scanner->token]);
			return true;
		}
	}
	scanner->token = CONF_TEXT;
	if (!scan_text(scanner, err))
		return false;
	if (!g_utf8_validate(scanner->text->str, -1, NULL))
		return conf_scan_fail(scanner, scanner->line, err,
				      "'%s' is not UTF-8; save the file as UTF-8",
				      scanner->text->str);
	return true;
}
