/* SPDX-License-Identifier: MIT */
#pragma once

/* What forums, word processors and PDFs do to a line of code. */

/* In place. Gives the line without the ``` or [code] that opens or closes a block in a post. */
char *pasted_cut_fence(char *line);

/*
 * In place. Curly quotes, dashes, ligatures and full-width signs become what was typed, except
 * between straight quotes, where they are the author's own.
 */
char *pasted_straighten(char *line);
