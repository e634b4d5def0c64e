/* SPDX-License-Identifier: MIT */
#include "lib/base/spelling.h"

#include <glib.h>
#include <string.h>

#define MAX_LETTERS 48

/* Insertions, deletions, replacements and swaps of neighbours, in either letter case. */
static size_t edit_distance(const char *one, const char *other)
{
	g_autofree char *a = g_ascii_strdown(one, (gssize)strnlen(one, MAX_LETTERS));
	g_autofree char *b = g_ascii_strdown(other, (gssize)strnlen(other, MAX_LETTERS));
	size_t rows = strlen(a), columns = strlen(b);
	size_t cost[MAX_LETTERS + 1][MAX_LETTERS + 1];

	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = i + j;
				continue;
			}
			size_t best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;

			best = MIN(best, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[rows][columns];
}

char *spelling_advice(const char *word, const char *const *choices)
{
	size_t limit = strlen(word) / 4 + 2;
	const char *nearest = NULL;

	for (size_t i = 0; choices[i]; i++) {
		size_t distance = edit_distance(word, choices[i]);

		if (distance < limit && distance < strlen(word)) {
			limit = distance;
			nearest = choices[i];
		}
	}
	if (nearest)
		return g_strdup_printf("did you mean '%s'?", nearest);

	g_autofree char *list = g_strjoinv(", ", (char **)choices);

	return g_strdup_printf("choose from %s", list);
}
