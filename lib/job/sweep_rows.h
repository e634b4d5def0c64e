/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Walks the per-input rows of a sweep (lib/job/result.h). The fields stay JSON text, because
 * parsing 65,536 rows only to print them again would be most of a command's time.
 */

#include "lib/job/record.h"

/* One JSON value, not NUL-terminated. */
struct sweep_field {
	const char *text;
	size_t length;
};

struct sweep_row {
	struct sweep_field verdict, exit, note;
	struct sweep_field cycles[3], accesses[3], elapsed[3]; /* min, mean, max */
};

struct sweep_rows {
	const char *outcomes, *timings;
};

/* Borrows from the "sweep" member of a result. There are no rows if they were not asked for. */
struct sweep_rows sweep_rows_start(const json_t *sweep);
bool sweep_rows_next(struct sweep_rows *rows, struct sweep_row *row);

/* A declaration holds for a sweep as a whole: one failing input bears it out. */
bool sweep_row_has_passed(const struct sweep_row *row, const json_t *result);

bool sweep_field_is(struct sweep_field field, const char *json);
bool sweep_fields_equal(struct sweep_field one, struct sweep_field other);
double sweep_field_number(struct sweep_field field); /* NAN for null. */
json_t *sweep_field_json(struct sweep_field field);

/* The value that one axis has in the row numbered `index`. */
json_int_t sweep_axis_value(const json_t *sweep, size_t axis, size_t index);
/* That row's INPUT. */
json_t *sweep_input(const json_t *sweep, size_t index);
