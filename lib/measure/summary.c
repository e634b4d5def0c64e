/* SPDX-License-Identifier: MIT */
#include "lib/measure/summary.h"

#include "lib/job/sweep_rows.h"

#define NO_INPUT SIZE_MAX

struct totals {
	struct outcome all;
	size_t failed, first_failed, best, worst;
};

static void append_figure(GString *text, const struct tally_figure *figure)
{
	if (figure->count == 0)
		g_string_append(text, "null,null,null");
	else if (figure->min == figure->max)
		g_string_append_printf(text, "%u,%u,%u", figure->min, figure->min, figure->min);
	else
		g_string_append_printf(text, "%u,%.15g,%u", figure->min, figure_mean(figure),
				       figure->max);
}

/* Neighbouring inputs mostly share their words, which are encoded only when they change. */
static json_t *outcomes_json(const struct series_tally *part)
{
	g_autoptr(GString) text = g_string_new("[");
	g_autofree char *words = NULL;

	for (size_t input = 0; input < part->series->input_count; input++) {
		const struct outcome *outcome = &part->outcomes[input];

		if (input == 0 || outcome->verdict != outcome[-1].verdict ||
		    outcome->exit != outcome[-1].exit || outcome->note != outcome[-1].note) {
			json_auto_t *row = json_pack("[s, s?, s?]", verdict_name(outcome->verdict),
						     outcome->exit, outcome->note);

			g_free(words);
			words = json_dumps(row, JSON_COMPACT | JSON_EMBED);
		}
		g_string_append(text, input ? ",\n[" : "\n[");
		g_string_append(text, words);
		append_figure(g_string_append_c(text, ','), &outcome->cycles);
		append_figure(g_string_append_c(text, ','), &outcome->accesses);
		g_string_append_c(text, ']');
	}
	return json_string(g_string_append(text, "\n]")->str);
}

static json_t *timings_json(const struct series_tally *part)
{
	g_autoptr(GString) text = g_string_new("[");

	for (size_t input = 0; input < part->series->input_count; input++) {
		g_string_append(text, input ? ",\n[" : "\n[");
		append_figure(text, &part->outcomes[input].elapsed);
		g_string_append_c(text, ']');
	}
	return json_string(g_string_append(text, "\n]")->str);
}

json_t *input_json(const struct plan_series *series, size_t input)
{
	if (input == NO_INPUT)
		return json_null();

	json_auto_t *sweep = json_pack("{s:O}", "axes", series->axes_json);

	return sweep_input(sweep, input);
}

static json_t *sweep_json(const struct series_tally *part, const struct totals *totals)
{
	const struct plan_series *series = part->series;

	if (series->axis_count == 0)
		return json_null();
	return json_pack("{s:O, s:I, s:I, s:o, s:o, s:o, s:o, s:o}", "axes", series->axes_json,
			 "inputs", (json_int_t)series->input_count, "failed",
			 (json_int_t)totals->failed, "best_input", input_json(series, totals->best),
			 "worst_input", input_json(series, totals->worst), "first_failed_input",
			 input_json(series, totals->first_failed), "outcomes", outcomes_json(part),
			 "timings", timings_json(part));
}

/* A mean or a worst case of only some inputs would pass for that of them all. */
static void drop_partial_figures(const struct series_tally *part, struct totals *totals)
{
	for (size_t input = 0; input < part->series->input_count; input++) {
		const struct outcome *outcome = &part->outcomes[input];

		if (outcome->exit && outcome->cycles.count == 0) {
			totals->all.cycles = totals->all.accesses = (struct tally_figure){ 0 };
			totals->best = totals->worst = NO_INPUT;
		}
		if (outcome->exit && outcome->elapsed.count == 0)
			totals->all.elapsed = (struct tally_figure){ 0 };
	}
}

static struct totals add_up(const struct series_tally *part)
{
	struct totals totals = { .first_failed = NO_INPUT, .best = NO_INPUT, .worst = NO_INPUT };
	struct outcome *all = &totals.all;

	all->exit = part->outcomes[0].exit;
	for (size_t input = 0; input < part->series->input_count; input++) {
		const struct outcome *outcome = &part->outcomes[input];
		const struct tally_figure *cycles = &outcome->cycles;

		if (outcome->verdict != VERDICT_OK && totals.failed++ == 0) {
			totals.first_failed = input;
			all->note = outcome->note;
		}
		if (!all->note)
			all->note = outcome->note;
		if (g_strcmp0(all->exit, outcome->exit) != 0)
			all->exit = NULL;
		if (cycles->count && (totals.best == NO_INPUT || cycles->min < all->cycles.min))
			totals.best = input;
		if (cycles->count && (totals.worst == NO_INPUT || cycles->max > all->cycles.max))
			totals.worst = input;
		all->verdict = MAX(all->verdict, outcome->verdict);
		figure_merge(&all->cycles, cycles);
		figure_merge(&all->elapsed, &outcome->elapsed);
		figure_merge(&all->accesses, &outcome->accesses);
	}
	drop_partial_figures(part, &totals);
	return totals;
}

static json_t *series_json(const struct series_tally *part)
{
	const struct plan_series *series = part->series;
	const struct plan_variant *variant = series->variant;
	struct totals totals = add_up(part);
	const struct outcome *all = &totals.all;
	bool is_ok = all->verdict == VERDICT_OK;

	json_object_set_new(part->listing, "input",
			    input_json(series, series->axis_count ? part->listed_input : NO_INPUT));
	if (is_ok && series->is_broken)
		totals.all.note = "is declared broken, but it works";
	return json_pack(
		"{s:s, s:s, s:s, s:b, s:b, s:b, s:b, s:O, s:s, s:I, s:o, s:O, s:s?, s:s?, s:i, s:o,"
		" s:o, s:o, s:o, s:o, s:s?, s:O?, s:O*}",
		"variant", variant->name, "case", series->case_name, "verdict",
		verdict_name(all->verdict), "broken", series->is_broken, "passed",
		is_ok == !series->is_broken, "confirmed", part->passes > 0 && !series->is_varying,
		"reference", series == series->reference, "weight", series->weight, "code_hash",
		variant->code_hash, "bytes", variant->bytes, "ram",
		variant->ram == PLAN_UNKNOWN_SIZE ? json_null() : json_integer(variant->ram),
		"zero_page", variant->zero_page, "exit", all->exit, "note", all->note, "passes",
		part->passes, "cycles", figure_json(&all->cycles), "elapsed",
		figure_json(&all->elapsed), "accesses", figure_json(&all->accesses), "histogram",
		histogram_json(part->histogram), "sweep", sweep_json(part, &totals), "inputs_hash",
		series->inputs_hash, "details", part->details ? part->details : variant->details,
		"listing", part->listing);
}

json_t *summary_of(const struct tally *tally)
{
	json_t *results = json_array();

	for (size_t i = 0; i < tally->plan->series_count; i++)
		json_array_append_new(results, series_json(&tally->series[i]));
	return results;
}
