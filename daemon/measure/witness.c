/* SPDX-License-Identifier: MIT */
#include "daemon/measure/witness.h"

#include "daemon/loader/frame.h"

#define NO_LABEL (-1)

struct witness *witness_new(void)
{
	struct witness *witness = g_new0(struct witness, 1);

	witness->sightings = g_array_new(false, false, sizeof(struct sighting));
	witness->label_size = NO_LABEL;
	return witness;
}

void witness_free(struct witness *witness)
{
	if (!witness)
		return;
	g_array_unref(witness->sightings);
	g_free(witness->fault);
	g_free(witness);
}

void witness_take_mark(void *context, const struct mark *mark)
{
	struct witness *witness = context;

	if (mark->kind == MARK_FAULT) {
		g_free(witness->fault);
		witness->fault = g_strdup(mark->fault);
	}
	if (mark->kind != MARK_BYTE) {
		witness->next.span = mark->span;
		witness->label_size = mark->kind == MARK_END && mark->span.elapsed ? 0 : NO_LABEL;
	} else if (witness->label_size != NO_LABEL) {
		witness->next.label[witness->label_size++] = mark->byte;
	}
	if (witness->label_size == sizeof(witness->next.label)) {
		g_array_append_val(witness->sightings, witness->next);
		witness->label_size = NO_LABEL;
	}
}

GArray *witness_spans(const struct witness *witness, uint32_t nonce, size_t count,
		      struct error *err)
{
	g_autoptr(GArray) spans = g_array_new(false, false, sizeof(struct span));

	for (unsigned i = 0; i < witness->sightings->len && spans->len < count; i++) {
		const struct sighting *seen =
			&g_array_index(witness->sightings, struct sighting, i);

		if (frame_number(seen->label, 4) == nonce &&
		    frame_number(seen->label + 4, 2) == (uint16_t)spans->len)
			g_array_append_val(spans, seen->span);
	}
	if (spans->len == count)
		return g_steal_pointer(&spans);
	error_set(err, ERROR_RIG,
		  "the analyzer saw only %u of the %zu passes that the Amiga reported: %s",
		  spans->len, count,
		  witness->fault ? witness->fault
				 : "check the probes, and that they are on the same Amiga");
	return NULL;
}
