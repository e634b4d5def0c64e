/* SPDX-License-Identifier: MIT */
/* Feeds a new result and the earlier ones to the detectors, and records what they find. */

#include "daemon/store/change/exact.h"
#include "daemon/store/change/ranking.h"
#include "daemon/store/changes.h"
#include "daemon/store/past.h"
#include "daemon/store/results.h"
#include "daemon/store/sql.h"
#include "lib/record/json.h"

/* The script's delays repeat after so many passes, and then a 68000 meets the refresh as before. */
#define DISTINCT_DELAYS 64

/* clang-format off */
static const char select_rows_differ[] =
	"SELECT (SELECT outcomes_id FROM sweeps WHERE result_id = ?1)"
	" IS NOT (SELECT outcomes_id FROM sweeps WHERE result_id = ?2)";

#define LATER_RESULTS \
	" FROM results r CROSS JOIN results later ON later.series_id = r.series_id" \
	" AND later.attempt_id > r.attempt_id"

static const char select_later[] =
	"SELECT later.id" LATER_RESULTS " WHERE r.id = ?1 ORDER BY later.attempt_id";

static const char delete_later_changes[] =
	"DELETE FROM changes WHERE (series_id, found_job_id) IN (SELECT r.series_id, job_id"
	LATER_RESULTS " JOIN attempts a ON a.id = later.attempt_id WHERE r.id = ?1)";

static const char insert_change[] =
	"INSERT INTO changes (series_id, result_id, previous_id, found_job_id, found, measure,"
	" \"before\", \"after\", input, inputs_changed, exact, worse, also, statistic)"
	" SELECT series_id, ?2, ?3, job_id, started, ?4, ?5 ->> '$.before', ?5 ->> '$.after',"
	" ?5 ->> '$.input', ?5 ->> '$.inputs_changed', ?8, ?6, ?7, ?9"
	" FROM results r JOIN attempts a ON a.id = attempt_id WHERE r.id = ?1";
/* clang-format on */

/* Two results of a series. Their sweeps are read only if the inputs' outcomes differ. */
struct result_pair {
	const struct result *old, *new;
};

struct arrival {
	struct store *store;
	struct arena *arena;
	int64_t id, previous_id;
	struct result_pair with_previous;
	struct result_pair with_figures; /* After a crash, the old one is the last that had any. */
	struct run_series series;
};

static struct result_pair load_pair(const struct arrival *arrival, int64_t old)
{
	bool has_rows = sql_get_integer(arrival->store, select_rows_differ,
					SQL_VALUES(sql_integer(old), sql_integer(arrival->id)));
	unsigned without = RESULT_LISTING | (has_rows ? 0 : RESULT_SWEEP);

	return (struct result_pair){
		results_get(arrival->store, arrival->arena, old, without),
		results_get(arrival->store, arrival->arena, arrival->id, without),
	};
}

static bool is_worse(struct result_pair pair, const struct measure_step *first)
{
	if (!g_str_equal(first->measure, "verdict"))
		return first->step.has_grown;
	return !pair.new->passed && (pair.old->passed || !g_str_equal(first->step.after, "\"ok\""));
}

/* The first of the steps is the change. The others go with it, and make no alerts of their own. */
static void record_steps(const struct arrival *arrival, int64_t result, int64_t previous,
			 struct measure_step_list steps)
{
	const struct measure_step *first = steps.items;

	if (steps.count == 0)
		return;

	struct measure_step_list also = { steps.items + 1, steps.count - 1 };

	sql_run(arrival->store, insert_change,
		SQL_VALUES(
			sql_integer(arrival->id), sql_integer(result), sql_integer(previous),
			sql_text(first->measure),
			sql_text(record_to_json(arrival->arena, change_step_type(), &first->step)),
			sql_integer(is_worse(arrival->with_previous, first)),
			sql_text(list_to_json(arrival->arena, measure_step_type(), &also)),
			sql_integer(!first->step.is_noisy),
			sql_text(statistic_name(first->step.statistic))));
}

/* More inputs need not even out the luck of the refresh. The beam's has its own measure. */
static struct step_passes passes_of(struct arena *arena, const struct result *result,
				    enum time_measure measure)
{
	struct spread spread =
		spread_of_histogram(result, measure == TIME_CYCLES ? "cycles" : "elapsed");
	struct routine_details routine;

	result_details(arena, result, routine_details_type(), &routine);
	if (measure == TIME_ELAPSED && result->confirmed && !routine.beam)
		spread.count = fmin(spread.count, fmax(result->passes, DISTINCT_DELAYS));
	return (struct step_passes){ spread.count, spread.deviation };
}

static bool is_exact_by_itself(const struct run *run)
{
	return run->is_virtual ||
	       (run->is_confirmed && run->figures[TIME_ELAPSED][STATISTIC_MEAN] ==
					     run->figures[TIME_CYCLES][STATISTIC_MEAN]);
}

/* More than the last two runs are read only to learn whether the figures vary, and how much. */
static void load_runs(struct arrival *arrival)
{
	struct run_series *series = &arrival->series;
	struct run_series last = past_runs(arrival->store, arrival->arena, arrival->id, 2);

	if (last.count < 2 || last.runs[1].result != arrival->id)
		return;
	if (last.runs[0].result != arrival->previous_id)
		arrival->with_figures = load_pair(arrival, last.runs[0].result);
	if (is_exact_by_itself(&last.runs[0]) && is_exact_by_itself(&last.runs[1]))
		*series = last;
	else
		*series = past_runs(arrival->store, arrival->arena, arrival->id, STEP_WINDOW);
	for (enum time_measure measure = 0;
	     !arrival->store->failure.class && measure < TIME_MEASURES; measure++) {
		series->previous[measure] =
			passes_of(arrival->arena, arrival->with_figures.old, measure);
		series->latest[measure] =
			passes_of(arrival->arena, arrival->with_figures.new, measure);
	}
}

static struct measure_step_list find_other_steps(const struct arrival *arrival)
{
	struct result_pair previous = arrival->with_previous, figures = arrival->with_figures;
	const struct run_series *series = &arrival->series;
	bool is_virtual = series->count && series->runs[series->count - 1].is_virtual;
	struct measure_step_list steps = { 0 };

	exact_add_verdict_step(arrival->arena, previous.old, previous.new, &steps);
	exact_add_time_steps(arrival->arena, figures.old, figures.new, is_virtual, &steps);
	exact_add_size_steps(arrival->arena, previous.old, previous.new, &steps);
	return steps;
}

/* A step that began at an earlier run is a change by itself. A trial speaks for no other run. */
static void record_moves(const struct arrival *arrival, const GArray *moves)
{
	const struct run_series *series = &arrival->series;
	bool is_trial = arrival->with_previous.new->trial;

	for (size_t i = 1; moves->len && !is_trial && i + 1 < series->count; i++)
		record_steps(arrival, series->runs[i].result, series->runs[i - 1].result,
			     steps_rank(arrival->arena, series, i, moves,
					(struct measure_step_list){ 0 }));
	record_steps(arrival, arrival->id, arrival->previous_id,
		     steps_rank(arrival->arena, series, series->count - 1, moves,
				find_other_steps(arrival)));
}

static void examine(struct store *store, int64_t result)
{
	g_autoptr(arena_t) arena = arena_new();
	g_autoptr(GArray) moves = g_array_new(false, false, sizeof(struct move));
	struct arrival arrival = { store, arena, result,
				   .previous_id = past_previous(store, result) };

	if (!arrival.previous_id)
		return;
	arrival.with_figures = arrival.with_previous = load_pair(&arrival, arrival.previous_id);
	load_runs(&arrival);
	if (store->failure.class)
		return;
	moves_find(&arrival.series, moves);
	record_moves(&arrival, moves);
}

void changes_detect(struct store *store, int64_t result)
{
	const struct sql_value *id = SQL_VALUES(sql_integer(result));
	g_autoptr(arena_t) arena = arena_new();
	struct integer_list later = sql_get_ids(store, arena, select_later, id);

	if (later.count)
		sql_run(store, delete_later_changes, id);
	examine(store, result);
	FOR_EACH (each, later)
		examine(store, *each);
}
