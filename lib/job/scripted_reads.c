/* SPDX-License-Identifier: MIT */
#include "lib/job/scripted_reads.h"

#include <glib.h>

struct scripted_reads {
	json_t *json;
	size_t *positions;
};

struct scripted_reads *scripted_reads_new(json_t *json)
{
	struct scripted_reads *reads = g_new(struct scripted_reads, 1);

	reads->json = json_incref(json);
	reads->positions = g_new0(size_t, json_array_size(json));
	return reads;
}

void scripted_reads_free(struct scripted_reads *reads)
{
	if (!reads)
		return;
	json_decref(reads->json);
	g_free(reads->positions);
	g_free(reads);
}

void scripted_reads_rewind(struct scripted_reads *reads)
{
	for (size_t i = 0; i < json_array_size(reads->json); i++)
		reads->positions[i] = 0;
}

bool scripted_reads_next(struct scripted_reads *reads, uint32_t address, uint8_t *value)
{
	for (size_t i = 0; i < json_array_size(reads->json); i++) {
		json_t *entry = json_array_get(reads->json, i), *values = json_array_get(entry, 1);

		if (json_integer_value(json_array_get(entry, 0)) != address ||
		    !json_array_size(values))
			continue;
		*value = (uint8_t)json_integer_value(json_array_get(values, reads->positions[i]));
		reads->positions[i] = MIN(reads->positions[i] + 1, json_array_size(values) - 1);
		return true;
	}
	return false;
}
