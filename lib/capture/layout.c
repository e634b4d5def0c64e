/* SPDX-License-Identifier: MIT */
#include "lib/capture/layout.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define MAX_RATE_HZ 1e15

void capture_layout_name(struct capture_layout *layout, unsigned channel, const char *name)
{
	g_autofree char *valid = g_strstrip(g_utf8_make_valid(name, -1));
	char *stored = layout->names[channel];
	const char *end;

	for (char *c = valid; *c; c++)
		if (g_ascii_iscntrl(*c))
			*c = ' ';
	if (*valid)
		g_strlcpy(stored, valid, CAPTURE_NAME_SIZE);
	else
		g_snprintf(stored, CAPTURE_NAME_SIZE, "%u", channel);
	g_utf8_validate(stored, -1, &end);
	stored[end - stored] = '\0';
}

char **capture_layout_names(const struct capture_layout *layout)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	for (unsigned i = 0; i < CAPTURE_MAX_CHANNELS; i++)
		if (*layout->names[i])
			g_strv_builder_add(names, layout->names[i]);
	return g_strv_builder_end(names);
}

bool capture_rate_parse(const char *text, uint64_t *rate_hz, struct error *err)
{
	static const char prefixes[] = "kmgt";
	static const char *const units[] = { "", "hz", "s/s", "sa/s", "sps", NULL };
	g_autofree char *lower = g_strstrip(g_ascii_strdown(text, -1));
	char *rest;
	double rate = g_ascii_strtod(lower, &rest);

	rest += strspn(rest, " ");

	const char *prefix = *rest ? strchr(prefixes, *rest) : NULL;

	if (prefix)
		rate *= pow(1000, (double)(prefix - prefixes + 1));
	if (!(rate >= 1 && rate <= MAX_RATE_HZ) || !g_strv_contains(units, rest + (prefix != NULL)))
		return error_set(err, ERROR_INPUT,
				 "'%s' is not a sample rate; write it as 12M, 500k or 12000000",
				 text);
	*rate_hz = (uint64_t)llround(rate);
	return true;
}

char *capture_rate_text(uint64_t rate_hz)
{
	static const char *const units[] = { "Hz", "kHz", "MHz", "GHz" };
	size_t unit = 0;

	for (; rate_hz && rate_hz % 1000 == 0 && unit + 1 < G_N_ELEMENTS(units); unit++)
		rate_hz /= 1000;
	return g_strdup_printf("%" PRIu64 " %s", rate_hz, units[unit]);
}
