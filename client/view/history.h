/* SPDX-License-Identifier: MIT */
#pragma once

#include <jansson.h>

/* Prints a table for each experiment and bench, with each series' results together, in order. */
void print_history(const json_t *results);
