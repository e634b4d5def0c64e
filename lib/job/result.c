/* SPDX-License-Identifier: MIT */
#include "lib/job/result.h"

#include <stdlib.h>

#include "lib/record/json.h"

struct histogram_bin_list result_histogram(struct arena *arena, const struct result *result)
{
	struct histogram_bin_list bins;
	struct error ignored;

	if (!list_parse(arena, histogram_bin_type(), &bins, result->histogram, &ignored))
		bins.count = 0;
	return bins;
}

static double bin_value(const struct histogram_bin *bin, bool is_of_elapsed)
{
	double value = is_of_elapsed ? bin->elapsed : bin->cycles;

	return isnan(value) ? INFINITY : value;
}

static int compare_bins(const void *one, const void *other, void *is_of_elapsed)
{
	double ours = bin_value(one, *(bool *)is_of_elapsed);
	double theirs = bin_value(other, *(bool *)is_of_elapsed);

	return (ours > theirs) - (ours < theirs);
}

double histogram_percentile(struct histogram_bin_list bins, bool is_of_elapsed, double share)
{
	double total = 0, within = 0;

	FOR_EACH (bin, bins)
		total += isinf(bin_value(bin, is_of_elapsed)) ? 0 : (double)bin->passes;
	if (total <= 0)
		return NAN;
	qsort_r(bins.items, bins.count, sizeof(*bins.items), compare_bins, &is_of_elapsed);
	FOR_EACH (bin, bins) {
		within += (double)bin->passes;
		if (within >= share * total)
			return bin_value(bin, is_of_elapsed);
	}
	return NAN;
}

void result_details(struct arena *arena, const struct result *result,
		    const struct record_type *type, void *details)
{
	struct error ignored;

	if (!record_parse(arena, type, details, result->details, &ignored))
		record_init(type, details);
}

size_t results_failed(const struct result_list *results)
{
	size_t count = 0;

	FOR_EACH (result, *results)
		count += !result->passed;
	return count;
}

struct spread spread_of_histogram(const struct result *result, const char *measure)
{
	g_autoptr(arena_t) arena = arena_new();
	struct histogram_bin_list bins = result_histogram(arena, result);
	double count = 0, mean = 0, squares = 0;

	FOR_EACH (bin, bins) {
		double value = g_str_equal(measure, "cycles") ? bin->cycles : bin->elapsed;
		double passes = (double)bin->passes;

		if (isnan(value) || passes <= 0)
			continue;
		if (result->confirmed && !isnan(bin->cycles))
			value -= bin->cycles;

		double offset = value - mean;

		count += passes;
		mean += offset * (passes / count);
		squares += passes * offset * (value - mean);
	}

	struct routine_details details = { 0 };

	if (g_str_equal(measure, "elapsed"))
		result_details(arena, result, routine_details_type(), &details);
	if (details.beam)
		return (struct spread){ count, details.beam->error * sqrt(count) };
	return (struct spread){ count, count > 1 ? sqrt(fmax(squares, 0) / (count - 1)) : 0 };
}
