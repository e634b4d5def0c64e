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

bool conf_scan_fail_expecting(const struct conf_scanner *scanner, const char *wanted,
			      const char *key, struct error *err)
{
	if (scanner->token == CONF_END)
		return conf_scan_fail(scanner, scanner->line, err,
				      "the file ends where '%s' needs %s", key, wanted);
	return conf_scan_fail(scanner, scanner->line, err, "'%s' needs %s here, not '%s'", key,
			      wanted, scanner->text->str);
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

/* A ; starts a comment in assembly and ends a setting in C. Mostly it comes to the same. */
static bool skip_semicolon(struct conf_scanner *scanner, struct error *err)
{
	const char *after = scanner->rest + 1 + strspn(scanner->rest + 1, " \t");
	size_t length = strcspn(after, "\n");

	if (!scanner->starts_line && strchr("}#", *after))
		length = 0;
	else if (!scanner->starts_line && strcspn(after, "={}") < length)
		return conf_scan_fail(scanner, scanner->line, err,
				      "this ';' could start a comment or end a setting; comments "
				      "start with #, and settings need nothing between them");
	scanner->rest = after + length;
	return true;
}

static bool skip_spaces_and_comments(struct conf_scanner *scanner, struct error *err)
{
	unsigned last_line = scanner->line ? scanner->rest_line : 0;

	for (;;) {
		scanner->line = scanner->rest_line;
		scanner->starts_line = scanner->line != last_line;
		if (g_ascii_isspace(*scanner->rest)) {
			scanner->rest_line += *scanner->rest++ == '\n';
		} else if (take(scanner, "#") || take(scanner, "//") || take(scanner, "```")) {
			scanner->rest += strcspn(scanner->rest, "\n");
		} else if (*scanner->rest == ';') {
			if (!skip_semicolon(scanner, err))
				return false;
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
			return conf_scan_fail(
				scanner, scanner->line, err,
				"a string has no closing %s on its line%s", quotes[0],
				strchr(scanner->text->str, *quotes[0])
					? "; a \\ before a quote escapes it, so end a "
					  "folder's name without one"
					: "");
		if (quotes == double_quotes && take(scanner, "${"))
			return fail_on_variable(scanner, err);
		if (at[0] == '\\' && (at[1] == '\\' || at[1] == quotes[0][0]))
			scanner->rest++;
		g_string_append_c(scanner->text, *scanner->rest++);
	}
	return true;
}

/* "key: value" is "key = value", but an address or a sweep may hold a colon. */
static bool is_assigning_colon(const char *text)
{
	return text[0] == ':' && (g_ascii_isspace(text[1]) || strchr("{[\"", text[1]));
}

static bool scan_word(struct conf_scanner *scanner, struct error *err)
{
	const char *at = scanner->rest;

	for (; *at && !g_ascii_isspace(*at) && !strchr("{}[]=,;#\"", *at); at++) {
		if (at[0] == '$' && at[1] == '{')
			return fail_on_variable(scanner, err);
		if ((at[0] == '+' && at[1] == '=') || is_assigning_colon(at))
			break;
	}
	g_string_append_len(scanner->text, scanner->rest, at - scanner->rest);
	scanner->rest = at;
	return true;
}

static bool scan_text(struct conf_scanner *scanner, struct error *err)
{
	bool is_straight = *scanner->rest == '"' || *scanner->rest == '\'';

	scanner->is_quoted = true;
	if (take_any(scanner, double_quotes))
		return scan_string(scanner, double_quotes, is_straight, err);
	if (take_any(scanner, single_quotes))
		return scan_string(scanner, single_quotes, is_straight, err);
	scanner->is_quoted = false;
	return scan_word(scanner, err);
}

static bool check_encoding(const struct conf_scanner *scanner, struct error *err)
{
	return g_utf8_validate(scanner->text->str, -1, NULL) ||
	       conf_scan_fail(scanner, scanner->line, err,
			      "'%s' is not UTF-8; save the file as UTF-8", scanner->text->str);
}

bool conf_scan_next(struct conf_scanner *scanner, struct error *err)
{
	static const char *const signs[] = {
		[CONF_OPEN] = "{",	   [CONF_CLOSE] = "}", [CONF_OPEN_SQUARE] = "[",
		[CONF_CLOSE_SQUARE] = "]", [CONF_COMMA] = ",", [CONF_ASSIGN] = "=",
		[CONF_APPEND] = "+=",
	};

	g_string_truncate(scanner->text, 0);
	scanner->token = CONF_END;
	if (!skip_spaces_and_comments(scanner, err))
		return false;
	if (!*scanner->rest)
		return true;
	if (is_assigning_colon(scanner->rest)) {
		scanner->token = CONF_ASSIGN;
		g_string_append_c(scanner->text, *scanner->rest++);
		return true;
	}
	for (scanner->token = CONF_OPEN; scanner->token <= CONF_APPEND; scanner->token++) {
		if (take(scanner, signs[scanner->token])) {
			g_string_assign(scanner->text, signs[scanner->token]);
			return true;
		}
	}
	scanner->token = CONF_TEXT;
	return scan_text(scanner, err) && check_encoding(scanner, err);
}

enum conf_token conf_scan_peek(const struct conf_scanner *scanner, bool *starts_line)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct conf_scanner ahead = *scanner;

	ahead.text = text;

	bool is_read = conf_scan_next(&ahead, &(struct error){ 0 });

	*starts_line = ahead.starts_line;
	return is_read ? ahead.token : CONF_END;
}

bool conf_scan_phrase(struct conf_scanner *scanner, struct error *err)
{
	struct conf_scanner after = *scanner;
	const char *end = scanner->rest;
	bool starts_line;

	if (scanner->token != CONF_TEXT || scanner->is_quoted)
		return true;
	while (*end && !strchr("\n#;{}=", *end) && !is_assigning_colon(end) &&
	       !(g_ascii_isspace(end[0]) && end[1] == '/' && (end[2] == '/' || end[2] == '*')))
		end++;
	after.rest = end;

	enum conf_token next = conf_scan_peek(&after, &starts_line);

	if (next == CONF_ASSIGN || next == CONF_APPEND || next == CONF_OPEN ||
	    (next == CONF_TEXT && !starts_line))
		return true;
	while (end > scanner->rest && (g_ascii_isspace(end[-1]) || end[-1] == ','))
		end--;
	g_string_append_len(scanner->text, scanner->rest, end - scanner->rest);
	scanner->rest = end;
	return check_encoding(scanner, err);
}
