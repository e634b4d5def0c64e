/* SPDX-License-Identifier: MIT */
#pragma once

/* What forums, word processors and PDFs do to a line of code. */

#include <stdbool.h>

/* Whether the line only opens or closes a block of code in a post: ``` or [code]. */
bool pasted_is_fence(const char *line);

/*
 * In place. Curly quotes, dashes, ligatures and full-width signs become what was typed, except
 * between straight quotes, where they are the author's own.
 */
char *pasted_straighten(char *line);
