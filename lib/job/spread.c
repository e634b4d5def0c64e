/* SPDX-License-Identifier: MIT */
#include "lib/job/spread.h"

#include "lib/job/record.h"

enum {
	BIN_CYCLES,
	BIN_ELAPSED,
	BIN_PASSES
};

struct spread spread_of_histogram(const json_t *result, const char *measure)
{
	size_t column = g_str_equal(measure, "cycles") ? BIN_CYCLES : BIN_ELAPSED, i;
	double count = 0, mean = 0, squares = 0;
	json_t *bin;

	json_array_foreach (json_object_get(result, "histogram"), i, bin) {
		double value = json_number_value(json_array_get(bin, column));
		double passes = json_number_value(json_array_get(bin, BIN_PASSES));

		if (!json_is_number(json_array_get(bin, column)) || passes <= 0)
			continue;
		if (record_flag(result, "confirmed"))
			value -= json_number_value(json_array_get(bin, BIN_CYCLES));

		double offset = value - mean;

		count += passes;
		mean += offset * (passes / count);
		squares += passes * offset * (value - mean);
	}
	return (struct spread){ count, count > 1 ? sqrt(fmax(squares, 0) / (count - 1)) : 0 };
}
