/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/check/default_check.h"

#include "kinds/routines/builder/game/game_image.h"
#include "kinds/routines/builder/game/scene_check.h"

struct checker {
	struct plan *plan;
	struct arena *scratch;
	const struct experiment *experiment;
	struct entrant *entrants;
	struct pair_check *pair; /* Made when it is first wanted. */
};

static bool has_items(char *const *items)
{
	return items && *items;
}

static bool declares_check(const struct test_case *test_case)
{
	return has_items(test_case->same) || has_items(test_case->expect) || test_case->exit;
}

/* A `same` should hold for any input, but an `expect` or `exit` is of the case's own. */
static bool wants_trials(const struct test_case *test_case)
{
	return !has_items(test_case->expect) && (has_items(test_case->same) || !test_case->exit);
}

static struct plan_series *series_of(const struct checker *checker, size_t variant,
				     size_t case_index)
{
	return &checker->plan->series.items[variant * checker->experiment->case_count + case_index];
}

static bool fails(const struct plan_series *series)
{
	return series->is_astray || series->findings.mistake || series->findings.refusal;
}

static size_t choose_reference(const struct checker *checker, size_t case_index)
{
	const struct experiment *experiment = checker->experiment;

	for (size_t turn = 0; turn <= experiment->variant_count; turn++) {
		size_t variant = turn ? turn - 1 : experiment->reference;
		const struct plan_series *series = series_of(checker, variant, case_index);

		if (!fails(series) && !series->is_broken)
			return variant;
	}
	return experiment->variant_count;
}

/* Code for the OS is linked for the bare machine too, where it runs as long as it calls nothing. */
static bool enter(const struct checker *checker, struct entrant *entrant,
		  const struct test_case *test_case, struct error *err)
{
	const struct target *target = target_for(checker->plan->machine);
	bool is_linked = entrant->linked && entrant->linked->target == target &&
			 !entrant->sources->game &&
			 g_strcmp0(entrant->test_case->setup, test_case->setup) == 0;

	entrant->test_case = test_case;
	if (is_linked)
		return true;
	entrant->sources->target = target;
	entrant->image = game_image_new(checker->scratch, target, entrant->sources->game, err);
	entrant->linked = entrant->image ? linked_variant_new(entrant->sources, test_case->setup,
							      NULL, entrant->image, err)
					 : NULL;
	return entrant->linked;
}

static struct variant_check check_variant(struct checker *checker, size_t variant, size_t reference,
					  size_t case_index)
{
	const struct test_case *test_case = &checker->experiment->cases[case_index];
	struct entrant *entrants = checker->entrants;
	struct arena *arena = checker->plan->arena;
	struct error err;

	if (!wants_trials(test_case))
		return (struct variant_check){ .outcome = CHECK_DECLARED };
	if (variant == reference)
		return (struct variant_check){ .outcome = CHECK_AGREES };
	/* Its verdict tells why. */
	if (reference == checker->experiment->variant_count ||
	    fails(series_of(checker, variant, case_index)))
		return (struct variant_check){ .outcome = CHECK_NOT_MADE };
	if (checker->experiment->has_scenes)
		return scene_check(arena, entrants[reference].sources, entrants[variant].sources,
				   case_index);
	if (!enter(checker, &entrants[reference], test_case, &err) ||
	    !enter(checker, &entrants[variant], test_case, &err))
		return (struct variant_check){ .outcome = CHECK_NOT_MADE,
					       .note = arena_printf(arena, "was not checked: %s",
								    err.message) };
	if (!checker->pair)
		checker->pair = pair_check_new(checker->scratch, entrants[variant].linked->target);
	pair_check_run(checker->pair, checker->plan, &entrants[reference], &entrants[variant]);
	return check_report(arena, checker->pair);
}

void default_check_all(struct plan *plan, struct arena *scratch,
		       const struct experiment *experiment, struct entrant *entrants)
{
	struct checker checker = { plan, scratch, experiment, entrants, .pair = NULL };

	for (size_t i = 0; i < experiment->case_count && experiment->variant_count > 1; i++) {
		size_t reference = choose_reference(&checker, i);

		for (size_t variant = 0; variant < experiment->variant_count; variant++) {
			struct variant_check check = check_variant(&checker, variant, reference, i);

			if (declares_check(&experiment->cases[i]) && check.outcome != CHECK_DIFFERS)
				check = (struct variant_check){ .outcome = CHECK_DECLARED,
								.open_time = check.open_time };
			series_of(&checker, variant, i)->check =
				arena_copy(plan->arena, &check, sizeof(check));
		}
	}
}
