/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The class decides the exit status and whether another attempt can help. */
enum error_class {
	ERROR_NONE,
	ERROR_INPUT,  /* The user must change a file or the command line. Exit status 2. */
	ERROR_RIG,    /* The lab misbehaved, and a retry may work. Exit status 3. */
	ERROR_SYSTEM, /* Something is missing or broken, and a retry will not help. Exit status 3.
		       */
};

/* Functions take one last, and fill it in when they return false or NULL. */
struct error {
	enum error_class class;
	char message[4096]; /* Names the cause and, where there is one, the fix. */
};

/* These return false, so that a failing function can end with `return error_set(...)`. */
bool error_set(struct error *err, enum error_class class, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
/* Puts "TEXT: " before the message. */
bool error_prefix(struct error *err, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Takes the message of a failed GLib call, and frees `cause`. */
bool error_take(struct error *err, enum error_class class, GError *cause);
