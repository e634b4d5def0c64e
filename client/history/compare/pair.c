/* SPDX-License-Identifier: MIT */
#include "client/history/compare/pair.h"

/* A later figure of time takes an earlier one's place only if it grew this much more. */
#define CLEARLY_MORE 1.25

struct series_judge series_judge_new(const struct gate *gate, const struct compared_series *old,
				     const struct compared_series *new)
{
	struct series_judge judge = { gate, old, new,
				      .plays_differently = scene_plays_differently(
					      old->details.states, new->details.states) };

	for (size_t i = 0; i < YARDSTICK_COUNT; i++)
		judge.noise[i] = NAN;
	return judge;
}

static bool is_watched(const struct gate *gate, const struct pair *pair, enum measure measure)
{
	return gate->watches[measure] ||
	       (measure == MEASURE_ELAPSED && gate->watches[MEASURE_CYCLES] &&
		isnan(pair->old->cycles.mean + pair->new->cycles.mean));
}

/* Somebody's own file has no source, and may speak of cycles alone. */
static bool is_silent_on_time(const struct compared_series *side, const struct input_result *input)
{
	return !side->series->result.source && isnan(input->elapsed.mean);
}

/* Why the pair cannot be said to be no worse, or NULL. */
static const char *find_unknown(const struct series_judge *judge, const struct pair *pair)
{
	static const char *const unknown_sizes[MEASURE_COUNT] = {
		[MEASURE_BYTES] = "bytes is unknown",
		[MEASURE_RAM] = "ram is unknown",
		[MEASURE_ZERO_PAGE] = "zero_page is unknown",
	};
	const struct gate *gate = judge->gate;
	const struct result *old = &judge->old->series->result, *new = &judge->new->series->result;
	bool lacks_cycles = isnan(pair->old->cycles.mean + pair->new->cycles.mean);
	bool lacks_elapsed = isnan(pair->old->elapsed.mean + pair->new->elapsed.mean);
	bool lacks_zero_page = isnan(old->zero_page) && isnan(new->zero_page);

	if (lacks_elapsed && lacks_cycles && is_watched(gate, pair, MEASURE_ELAPSED))
		return "cycles and elapsed are unknown";
	if (!gate->is_enforced)
		return NULL;
	if (judge->new->details.is_same_declared &&
	    !(judge->old->details.states.size && judge->new->details.states.size))
		return "what `same` names is unknown";
	if (judge->new->details.is_same_declared && judge->plays_differently)
		return "what `same` names went another way; `profile` of both builds finds where";
	if (lacks_elapsed && gate->watches[MEASURE_ELAPSED] &&
	    (gate->measures_text || !(is_silent_on_time(judge->old, pair->old) ||
				      is_silent_on_time(judge->new, pair->new))))
		return "elapsed is unknown; `--measure cycles` does without it";
	for (size_t i = 0; i < YARDSTICK_COUNT; i++) {
		enum measure measure = yardsticks[i].measure;

		/* A 68000 has no zero page, which matters only if nothing else is watched. */
		if (measure == MEASURE_ZERO_PAGE && lacks_zero_page && gate->watched_count > 1)
			continue;
		if (unknown_sizes[measure] && gate->watches[measure] &&
		    isnan(yardstick_value(yardsticks[i], judge->old, pair->old) +
			  yardstick_value(yardsticks[i], judge->new, pair->new)))
			return unknown_sizes[measure];
	}
	return NULL;
}

static void judge_figure(struct series_judge *judge, size_t index, struct pair *pair)
{
	struct yardstick yardstick = yardsticks[index];
	double before = yardstick_value(yardstick, judge->old, pair->old);
	double after = yardstick_value(yardstick, judge->new, pair->new);

	if (!(fabs(after - before) > 0))
		return;
	if (isnan(judge->noise[index]))
		judge->noise[index] = yardstick_noise(yardstick, judge->old, judge->new);

	double noise = judge->noise[index], scale = fmax(before, 1);
	/* A threshold in clocks says nothing of frames. */
	bool is_lag = yardstick.statistic == STATISTIC_LAG_FRAMES;

	if (!(fabs(after - before) > noise))
		return;

	/* Code that was wrong sets no standard, however fast it was. */
	bool has_regressed = is_watched(judge->gate, pair, yardstick.measure) &&
			     input_is_right(pair->old) &&
			     (is_lag && !judge->gate->is_percentage
				      ? after > before
				      : gate_is_exceeded(judge->gate, before, after - noise));

	if (pair->standing == STANDING_REGRESSED)
		has_regressed &= yardstick.statistic != STATISTIC_NONE && !is_lag &&
				 (after - noise - before) / scale > CLEARLY_MORE * pair->growth;
	if (pair->standing != STANDING_SAME && !has_regressed)
		return;
	pair->decider = yardstick;
	pair->growth = (after - before) / scale;
	pair->standing = has_regressed	  ? STANDING_REGRESSED
			 : after > before ? STANDING_WORSE
					  : STANDING_BETTER;
}

struct pair pair_judge(struct series_judge *judge, const struct input_result *old,
		       const struct input_result *new)
{
	struct pair pair = { old, new, STANDING_SAME, { MEASURE_VERDICT }, .growth = INFINITY };
	bool works = g_str_equal(new->verdict, "ok");

	if (old->has_passed != new->has_passed)
		pair.standing = new->has_passed ? STANDING_BETTER : STANDING_REGRESSED;
	else if (input_is_right(old) && !input_is_right(new))
		pair.standing = STANDING_REGRESSED;
	else if (!g_str_equal(old->verdict, new->verdict))
		pair.standing = works ? STANDING_BETTER : STANDING_WORSE;

	/* What was mended has no figures to be held to, and nor has what is meant to fail. */
	bool is_mended =
		pair.standing == STANDING_BETTER && (old->has_passed || !input_is_right(old));
	bool needs_figures =
		!is_mended && (works || !new->has_passed) && !judge->new->series->result.broken;

	for (size_t i = 0; i < YARDSTICK_COUNT; i++)
		judge_figure(judge, i, &pair);
	if (needs_figures && pair.standing != STANDING_REGRESSED &&
	    (works || judge->gate->is_enforced))
		pair.reason = find_unknown(judge, &pair);
	if (pair.reason)
		pair.standing = STANDING_UNMEASURED;
	else if (pair.standing == STANDING_BETTER && !is_mended && judge->plays_differently)
		pair.standing = STANDING_DIFFERENT;
	return pair;
}

int pair_compare(const struct pair *one, const struct pair *other)
{
	if (one->standing != other->standing)
		return one->standing > other->standing ? -1 : 1;
	return (fabs(one->growth) < fabs(other->growth)) -
	       (fabs(one->growth) > fabs(other->growth));
}
