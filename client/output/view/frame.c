/* SPDX-License-Identifier: MIT */
#include "client/output/result.h"
#include "client/output/view/comparison.h"

static void append_weights(GString *caption, const struct comparison *comparison)
{
	const char *before = ", with weights ";

	for (size_t i = 0; i < comparison->cases.count; i++) {
		if (comparison->weights[i] == 0)
			continue;
		g_string_append_printf(caption, "%s%s=%g", before, comparison->cases.items[i],
				       comparison->weights[i]);
		before = ", ";
	}
}

static void print_caption(const struct comparison *comparison)
{
	g_autoptr(GString) caption = g_string_new("Cost");

	if (!isnan(comparison->calls_per_frame))
		g_string_append_printf(caption, " at %.*g call%s a frame (%s clocks)",
				       comparison->calls_per_frame < 1000 ? 4 : 6,
				       comparison->calls_per_frame,
				       comparison->calls_per_frame == 1 ? "" : "s",
				       text_number(round(comparison->frame_clocks)).text);
	if (comparison->cases.count > 1 && !comparison->has_weights)
		g_string_append(caption, ", with the cases weighted equally");
	if (comparison->cases.count > 1 && comparison->has_weights)
		append_weights(caption, comparison);
	putchar('\n');
	text_paragraph("%s", caption->str);
}

/* A rare case shows only in the decimals, so the whole column has them or none of it does. */
static int decimals_needed(const struct comparison *comparison)
{
	FOR_EACH (variant, comparison->variants) {
		double clocks = variant->expected_elapsed;

		if (fabs(clocks - round(clocks)) > 1e-9)
			return 2;
	}
	return 0;
}

static void add_row(struct table *table, const struct comparison *comparison,
		    const struct contender *variant, int decimals, bool shows_cycles)
{
	double difference = variant->expected_elapsed - comparison->reference->expected_elapsed;
	double scale = pow(10, decimals);
	bool is_compared = variant != comparison->reference && !isnan(difference);
	g_autoptr(GString) expected = g_string_new(NULL);

	g_string_printf(expected, "%.*f", decimals, variant->expected_elapsed);
	/* Adding zero makes a negative zero plain. */
	difference = round(difference * scale) / scale + 0.0;
	if (is_compared)
		g_string_append_printf(expected, " (%s%.*f)", difference > 0 ? "+" : "", decimals,
				       difference);
	if (variant == comparison->fastest)
		g_string_append(expected, " *");
	table_text(table, variant->name);
	if (isnan(variant->expected_elapsed))
		table_figure(table, NAN);
	else
		table_text(table, expected->str);
	table_tone(table, variant == comparison->fastest ? TONE_BEST : TONE_PLAIN);
	if (shows_cycles && !isnan(variant->expected_cycles))
		table_cell(table, "%.2f", variant->expected_cycles);
	else
		table_figure(table, NAN);
	table_figure(table, round(variant->frame_elapsed));
	if (is_compared)
		table_figure(table, round(variant->frame_saving));
	else
		table_text(table, "");
	if (isnan(variant->frame_share))
		table_figure(table, NAN);
	else if (variant->frame_share < 0.001)
		table_cell(table, "%.2g%%", 100 * variant->frame_share);
	else
		table_cell(table, "%.2f%%", 100 * variant->frame_share);
}

void print_frame_cost(const struct comparison *comparison)
{
	bool has_cost = false, shows_cycles = false;

	FOR_EACH (variant, comparison->variants) {
		has_cost |= !isnan(variant->expected_elapsed) ||
			    (comparison->cases.count > 1 && !isnan(variant->expected_cycles));
		shows_cycles |= comparison->cases.count > 1 && variant->is_correct &&
				variant->expected_cycles != variant->expected_elapsed;
	}
	if (!has_cost || (isnan(comparison->calls_per_frame) &&
			  (!comparison->has_weights || comparison->cases.count == 1)))
		return;

	struct table *table =
		table_new(1, COLUMNS("variant", "^clocks a call", ">cycles a call",
				     ">clocks a frame", ">saving a frame", ">share of a frame"));
	int decimals = decimals_needed(comparison);

	print_caption(comparison);
	/* What a wrong answer costs is of no use to anybody. */
	FOR_EACH (variant, comparison->variants)
		if (variant->is_correct)
			add_row(table, comparison, variant, decimals, shows_cycles);
	table_finish(table);
}
