/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * How to end a message about an unknown word: "did you mean 'x'?" when a choice is close to it,
 * and otherwise "choose from a, b, c". `choices` ends with NULL. The caller frees the text.
 */
char *spelling_advice(const char *word, const char *const *choices);
