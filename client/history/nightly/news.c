/* SPDX-License-Identifier: MIT */
#include "client/history/nightly/news.h"

#include "client/history/change_text.h"
#include "client/output/text.h"

#define NAME_BYTES 200
/* Elapsed time is noisy, so it speaks for a step only where it moved clearly more than cycles. */
#define ELAPSED_WEIGHT 0.8
/* So that a step of exactly the threshold reaches it. */
#define ROUNDING 1e-9

/* One change, or several in a row taken as one. */
struct step_run {
	struct change change; /* The last, but with the first's previous job and commit. */
	struct measure_step_list steps;
	struct change_list parts;
};

struct series_reader {
	struct news_digest *digest;
	const struct commits *commits;
	const struct job *job;
	struct drift_list drifts;
};

/* How one figure moved. */
struct movement {
	const struct measure_step *step;
	enum news_kind kind;
	double percent;
	bool matters;
	const struct drift *drift; /* If it matters only with the steps since this. */
};

static bool is_time(const char *figure)
{
	return g_str_has_prefix(figure, "cycles") || g_str_has_prefix(figure, "elapsed") ||
	       g_str_equal(figure, "lag_frames");
}

static bool reaches(const struct news_digest *digest, double percent)
{
	return !(fabs(percent) < digest->threshold_percent - ROUNDING);
}

static struct movement measure_movement(const struct news_digest *digest,
					const struct measure_step *step, double before)
{
	double percent = change_percent(before, change_figure(step->step.after));
	enum news_kind growth = is_time(step->measure) ? NEWS_SLOWER : NEWS_LARGER;
	enum news_kind fall = is_time(step->measure) ? NEWS_FASTER : NEWS_SMALLER;

	return (struct movement){ step,
				  isnan(percent) ? NEWS_OTHER
				  : percent > 0	 ? growth
						 : fall,
				  percent, .matters = reaches(digest, percent) };
}

static struct drift *find_drift(struct series_reader *reader, const struct change *change,
				const struct measure_step *step)
{
	struct arena *arena = reader->digest->arena;
	g_autofree char *name = change_figure_name(step);
	const char *figure = arena_take(arena, text_clip(name, REQUEST_MAX_TEXT_BYTES));

	FOR_EACH (drift, reader->drifts)
		if (g_str_equal(drift->figure, figure))
			return drift;
	LIST_ADD(arena, reader->drifts, (struct drift){ change->series, figure, .level = 0 });
	return &reader->drifts.items[reader->drifts.count - 1];
}

static void extend_drift(struct drift *drift, const struct change *change, double before)
{
	if (drift->steps++ == 0) {
		drift->level = before;
		drift->commit = change->previous_commit;
	}
}

/*
 * Judges a step by itself and with the small ones before it, to which it is added if it is small.
 * While the code is broken every step is added, so that the level from before is kept.
 */
static struct movement follow_figure(struct series_reader *reader, const struct change *change,
				     const struct measure_step *step, bool is_broken)
{
	double before = change_figure(step->step.before);
	struct movement own = measure_movement(reader->digest, step, before);

	/* An older release did not record which statistic a step was of. */
	if (is_time(change->measure) && !change->statistic)
		return own;

	struct drift *drift = find_drift(reader, change, step);

	if (is_broken && !isnan(before)) {
		extend_drift(drift, change, before);
		return own;
	}
	if (own.matters) {
		drift->steps = 0;
		return own;
	}
	extend_drift(drift, change, before);

	struct movement sum = measure_movement(reader->digest, step, drift->level);

	if (sum.matters)
		sum.drift = arena_copy(reader->digest->arena, drift, sizeof(*drift));
	if (sum.matters || sum.percent == 0)
		drift->steps = 0;
	return sum.matters ? sum : own;
}

/* Time speaks before size, and a loss before a gain. A best pass is what a player notices least. */
static int rank_of(const struct movement *movement)
{
	const char *figure = movement->step->measure;
	int importance = !is_time(figure) ? 0 : g_str_has_suffix(figure, "best_pass") ? 1 : 2;
	int direction = movement->kind < NEWS_OTHER ? 2 : movement->kind == NEWS_OTHER;

	return 9 * movement->matters + 3 * importance + direction;
}

static double weight_of(const struct movement *movement)
{
	bool is_elapsed = g_str_has_prefix(movement->step->measure, "elapsed");

	return fabs(movement->percent) * (is_elapsed ? ELAPSED_WEIGHT : 1);
}

static bool outweighs(const struct movement *one, const struct movement *other)
{
	if (!other->step || rank_of(one) != rank_of(other))
		return !other->step || rank_of(one) > rank_of(other);
	return weight_of(one) > weight_of(other);
}

static const char *describe_lead(struct arena *arena, const struct measure_step *verdict,
				 const struct movement *lead)
{
	struct measure_step_list steps = { 0 };

	if (verdict)
		LIST_ADD(arena, steps, *verdict);
	if (lead->step)
		LIST_ADD(arena, steps, *lead->step);
	if (lead->drift) {
		struct change_step *sum = &steps.items[steps.count - 1].step;

		sum->before = arena_printf(arena, "%.17g", lead->drift->level);
		sum->inputs_changed = 0;
	}

	const char *words = arena_take(arena, change_steps_text(steps, true));

	if (lead->drift)
		words = arena_printf(arena, "%s in %" G_GINT64_FORMAT " small steps", words,
				     lead->drift->steps);
	return arena_take(arena, text_clip(words, REQUEST_MAX_TEXT_BYTES));
}

static const char *describe_figures(struct arena *arena, const struct step_run *run,
				    const struct movement *lead)
{
	const char *words = arena_take(arena, change_steps_text(run->steps, true));

	if (lead->drift)
		words = arena_printf(arena, "%s; the last: %s", describe_lead(arena, NULL, lead),
				     words);
	return arena_take(arena, text_clip(words, REQUEST_MAX_TEXT_BYTES));
}

static void judge_verdict(const struct change *change, const struct measure_step *step,
			  struct news *news)
{
	bool has_slowed = news->alert && news->kind == NEWS_SLOWER;

	if (change->worse)
		news->kind = NEWS_FAILS;
	else if (!has_slowed)
		news->kind = g_strcmp0(step->step.after, "\"ok\"") ? NEWS_OTHER : NEWS_PASSES;
	news->alert = true;
}

/* Broken code sets no standard, so mended code is held against the last that was right. */
static void measure_from_right_code(struct series_reader *reader, struct step_run *run)
{
	struct arena *arena = reader->digest->arena;
	struct measure_step_list steps = { 0 };
	bool have_cycles_moved = false, has_commit = false;

	FOR_EACH (drift, reader->drifts)
		have_cycles_moved |= drift->steps && g_str_has_prefix(drift->figure, "cycles");
	FOR_EACH (each, run->steps) {
		struct measure_step step = *each;
		struct drift *drift = find_drift(reader, &run->change, &step);
		double after = change_figure(step.step.after);
		/* A sweep's change names one input, which need not be the one whose level was kept.
		 */
		bool is_doubtful_gain = !drift->steps && step.step.input && have_cycles_moved &&
					after < change_figure(step.step.before);

		if (!is_doubtful_gain && !(drift->steps && drift->level == after)) {
			if (drift->steps) {
				step.step.before = arena_printf(arena, "%.17g", drift->level);
				step.step.inputs_changed = 0;
				if (!has_commit)
					run->change.previous_commit = drift->commit;
				has_commit = true;
			}
			LIST_ADD(arena, steps, step);
		}
		drift->steps = 0;
	}
	run->steps = steps;
}

/* Tells whether the code is broken after the run. That is kept as a drift of the verdict. */
static bool follow_verdict(struct series_reader *reader, struct step_run *run)
{
	struct drift *breakage =
		find_drift(reader, &run->change, &(struct measure_step){ .measure = "verdict" });

	FOR_EACH (step, run->steps) {
		if (!g_str_equal(step->measure, "verdict"))
			continue;

		bool is_right = !g_strcmp0(step->step.after, "\"ok\"") ||
				!g_strcmp0(step->step.after, "\"over-budget\"");
		bool was_broken = breakage->steps > 0;

		breakage->steps = !is_right && (was_broken || run->change.worse);
		if (!was_broken || !is_right)
			break;
		measure_from_right_code(reader, run);
		return false;
	}
	return breakage->steps > 0;
}

static void tell(struct series_reader *reader, struct step_run *run)
{
	struct arena *arena = reader->digest->arena;
	const struct change *change = &run->change;
	const struct measure_step *verdict = NULL;
	struct movement lead = { .kind = NEWS_OTHER, .percent = NAN };

	if (run->steps.count == 0)
		return;

	bool is_broken = follow_verdict(reader, run);

	FOR_EACH (step, run->steps) {
		if (g_str_equal(step->measure, "verdict")) {
			verdict = step;
			continue;
		}

		struct movement movement = follow_figure(reader, change, step, is_broken);

		if (outweighs(&movement, &lead))
			lead = movement;
	}

	g_autofree char *why = change_cause_text(change);
	struct news news = {
		.kind = lead.kind,
		.percent = isfinite(lead.percent) ? lead.percent : NAN,
		.alert = lead.matters,
		.change = change->id,
		.series = change->series,
		.job = change->job,
		.experiment = arena_take(arena, text_clip(change->experiment, NAME_BYTES)),
		.variant = arena_take(arena, text_clip(change->variant, NAME_BYTES)),
		.case_name = arena_take(arena, text_clip(change->case_name, NAME_BYTES)),
		.bench = arena_take(arena, text_clip(change->bench, NAME_BYTES)),
		.lead = describe_lead(arena, verdict, &lead),
		.figures = describe_figures(arena, run, &lead),
		.why = arena_take(arena, text_clip(why, REQUEST_MAX_TEXT_BYTES)),
		.previous_commit = lead.drift ? lead.drift->commit : change->previous_commit,
		.commit = change->commit,
		.has_local_changes = change->has_local_changes,
	};

	if (verdict)
		judge_verdict(change, verdict, &news);
	if (change->different_play && news.kind > NEWS_DIFFERENT)
		news.kind = NEWS_DIFFERENT;
	commits_describe(reader->commits, &news);
	LIST_ADD(arena, reader->digest->news, news);
	FOR_EACH (part, run->parts)
		LIST_ADD(arena, reader->digest->changes, *part);
}

static const struct measure_step *find_figure(struct measure_step_list steps,
					      const struct measure_step *wanted)
{
	g_autofree char *name = change_figure_name(wanted);

	FOR_EACH (step, steps) {
		g_autofree char *other = change_figure_name(step);

		if (g_str_equal(name, other))
			return step;
	}
	return NULL;
}

/* A sweep's change names only one of the inputs that moved, so nothing is known of the others. */
static bool shares_inputs(struct measure_step_list steps, struct measure_step_list others)
{
	FOR_EACH (step, steps)
		if (step->step.input && !find_figure(others, step))
			return false;
	return true;
}

/* Makes `later` the net effect of both. */
static void join_runs(struct arena *arena, const struct step_run *earlier, struct step_run *later)
{
	struct measure_step_list net = { 0 };

	FOR_EACH (step, earlier->steps) {
		const struct measure_step *next = find_figure(later->steps, step);
		struct measure_step whole = next ? *next : *step;

		whole.step.before = step->step.before;
		if (g_str_equal(step->measure, "verdict"))
			later->change.worse = g_strcmp0(whole.step.after, "\"ok\"") &&
					      (next ? later : earlier)->change.worse;
		if (g_strcmp0(whole.step.before, whole.step.after))
			LIST_ADD(arena, net, whole);
	}
	FOR_EACH (step, later->steps)
		if (!find_figure(earlier->steps, step))
			LIST_ADD(arena, net, *step);
	later->steps = net;
	later->change.different_play |= earlier->change.different_play;
	later->change.previous_job = earlier->change.previous_job;
	later->change.previous_commit = earlier->change.previous_commit;
	FOR_EACH (part, earlier->parts)
		LIST_ADD(arena, later->parts, *part);
}

/* Somebody ran another branch or an old commit, which the night's own history does not pass. */
static bool is_detour(const struct series_reader *reader, const struct change *change)
{
	return change->commit && reader->job->commit &&
	       !commits_lie_between(reader->commits, change->previous_commit, change->commit,
				    reader->job->commit);
}

/* A detour is no news. What is left of it on the way back is. */
static void read_series(struct series_reader *reader, struct change_list changes)
{
	struct arena *arena = reader->digest->arena;
	struct step_run detour = { 0 };

	FOR_EACH (change, changes) {
		struct step_run run = { *change, .steps = change_steps(arena, change) };

		LIST_ADD(arena, run.parts, *change);
		if (detour.parts.count && shares_inputs(detour.steps, run.steps) &&
		    shares_inputs(run.steps, detour.steps))
			join_runs(arena, &detour, &run);
		else
			tell(reader, &detour);
		detour = (struct step_run){ 0 };
		if (is_detour(reader, &run.change))
			detour = run;
		else
			tell(reader, &run);
	}
	/* No step led back, so the night's own commit has the same figures. */
	detour.change.job = reader->job->id;
	detour.change.commit = reader->job->commit;
	detour.change.has_local_changes = reader->job->has_local_changes;
	tell(reader, &detour);
}

static int compare_series(const void *one, const void *other, G_GNUC_UNUSED void *context)
{
	const struct change *first = one, *second = other;

	return (first->series > second->series) - (first->series < second->series);
}

void news_gather(struct news_digest *digest, const struct commits *commits, const struct job *job,
		 const struct reply *untold)
{
	struct change *changes = untold->changes.items;
	size_t count = untold->changes.count;

	/* It is stable, so each series stays in order. */
	g_qsort_with_data(changes, (int)count, sizeof(*changes), compare_series, NULL);
	for (size_t first = 0, end = 0; first < count; first = end) {
		struct series_reader reader = { digest, commits, .job = job };

		while (end < count && changes[end].series == changes[first].series)
			end++;
		FOR_EACH (drift, untold->drifts)
			if (drift->series == changes[first].series)
				LIST_ADD(digest->arena, reader.drifts, *drift);
		read_series(&reader, (struct change_list){ changes + first, end - first });
		FOR_EACH (drift, reader.drifts)
			LIST_ADD(digest->arena, digest->drifts, *drift);
	}
}

/* A step from nothing has no percentage, and is the largest. */
static double size_of(const struct news *news)
{
	return isnan(news->percent) ? INFINITY : fabs(news->percent);
}

static int compare_news(const void *one, const void *other, G_GNUC_UNUSED void *context)
{
	const struct news *first = one, *second = other;

	if (first->alert != second->alert)
		return second->alert - first->alert;
	if (first->kind != second->kind)
		return (int)first->kind - (int)second->kind;
	return (size_of(first) < size_of(second)) - (size_of(first) > size_of(second));
}

void news_sort(struct news_list *news)
{
	g_qsort_with_data(news->items, (int)news->count, sizeof(*news->items), compare_news, NULL);
}
