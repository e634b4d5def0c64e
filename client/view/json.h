/* SPDX-License-Identifier: MIT */
#pragma once

/* The --json output. Lists are written an item a line as they come, and never held whole. */

#include <jansson.h>
#include <stddef.h>

/* Prints {"NAME": [ITEMS]}, starting with its first item. */
struct json_list {
	const char *name; /* NULL for the items alone. */
	size_t count;
};

/* Prints a whole document. */
void print_json(const json_t *value);

void print_json_list_end(const struct json_list *list);
/* A whole list at once. `items` may be NULL. */
void print_json_list(const char *name, const json_t *items);

/* Adds a stored result as one RESULT, or as one for each input of its sweep. */
void print_json_results(struct json_list *list, const json_t *result);
/* Adds a job with its RESULTs, its comparison and the summaries of its sweeps. */
void print_json_job(struct json_list *list, const json_t *job, const json_t *attempts,
		    const json_t *results);
