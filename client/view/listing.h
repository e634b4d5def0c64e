/* SPDX-License-Identifier: MIT */
#pragma once

#include <jansson.h>

/* Prints the listing of each of a job's results, or why it has none. */
void print_listings(const json_t *results);
