/* SPDX-License-Identifier: MIT */
#pragma once

/* The tokens of a configuration file, for conf.c. */

#include "lib/base/error.h"

enum conf_token {
	CONF_END,
	CONF_TEXT, /* A bare word or a quoted string. */
	CONF_OPEN,
	CONF_CLOSE,
	CONF_COMMA,
	CONF_ASSIGN,
	CONF_APPEND,
};

struct conf_scanner {
	const char *path;
	const char *rest; /* Lines end with \n alone. */
	unsigned rest_line;

	/* The current token. */
	enum conf_token token;
	GString *text;
	unsigned line;
};

bool conf_scan_next(struct conf_scanner *scanner, struct error *err);

/* Reports bad input at a line, and returns false. */
bool conf_scan_fail(const struct conf_scanner *scanner, unsigned line, struct error *err,
		    const char *format, ...) G_GNUC_PRINTF(4, 5);
