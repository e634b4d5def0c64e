/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* Writes a line, after the time, to standard error. Any thread may call it. */
void log_line(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The time now, written as in the database. The caller frees it. */
char *log_timestamp(void);
