/* SPDX-License-Identifier: MIT */
#include "daemon/base/log.h"

#include <stdio.h>

char *log_timestamp(void)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();
	g_autofree char *text = g_date_time_format(now, "%FT%T.%f");

	return g_strdup_printf("%.23sZ", text);
}

void log_line(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_autofree char *now = log_timestamp();

	fprintf(stderr, "%s %s\n", now, text);
}
