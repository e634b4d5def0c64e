/* SPDX-License-Identifier: MIT */
#include "client/history/compare/difference.h"

#include "client/history/compare/whereabouts.h"

const struct result *difference_result(const struct difference *difference)
{
	return &(difference->new.series ? difference->new : difference->old).series->result;
}

static const struct input_result *input_at(const struct series_result *series, unsigned index)
{
	return series && index < series->inputs->len
		       ? &g_array_index(series->inputs, struct input_result, index)
		       : NULL;
}

static GArray *pair_inputs(const struct difference *difference, const struct gate *gate)
{
	const struct series_result *old = difference->old.series, *new = difference->new.series;
	g_autoptr(GHashTable) unpaired = g_hash_table_new(g_str_hash, g_str_equal);
	GArray *pairs = g_array_new(FALSE, FALSE, sizeof(struct pair));
	struct series_judge judge =
		old && new ? series_judge_new(gate, &difference->old, &difference->new)
			   : (struct series_judge){ 0 };
	const struct input_result *input;

	for (unsigned i = 0; (input = input_at(old, i)); i++)
		g_hash_table_insert(unpaired, (char *)input->words, (void *)input);
	for (unsigned i = 0; (input = input_at(new, i)); i++) {
		const struct input_result *match = g_hash_table_lookup(unpaired, input->words);
		struct pair pair = { .new = input, .standing = STANDING_NEW };

		if (old && match)
			pair = pair_judge(&judge, match, input);
		g_hash_table_remove(unpaired, input->words);
		g_array_append_val(pairs, pair);
	}
	for (unsigned i = 0; (input = input_at(old, i)); i++) {
		struct pair pair = { .old = input, .standing = STANDING_GONE };

		if (g_hash_table_contains(unpaired, input->words))
			g_array_append_val(pairs, pair);
	}
	return pairs;
}

static void sum_up(struct difference *difference)
{
	difference->differing_count = 0;
	difference->worst = NULL;
	FOR_EACH_IN_ARRAY (const struct pair, pair, difference->pairs) {
		difference->differing_count += pair->standing != STANDING_SAME;
		if (!difference->worst || pair_compare(pair, difference->worst) < 0)
			difference->worst = pair;
	}
}

static bool has_pair(const struct difference *difference)
{
	FOR_EACH_IN_ARRAY (const struct pair, pair, difference->pairs)
		if (pair->old && pair->new)
			return true;
	return false;
}

static void mark_unmeasured(struct difference *difference, const char *reason)
{
	FOR_EACH_IN_ARRAY (struct pair, pair, difference->pairs)
		*pair = (struct pair){ pair->old, pair->new, STANDING_UNMEASURED,
				       .reason = reason };
	sum_up(difference);
}

static bool are_unlike(const struct result *old, const struct result *new)
{
	return old->conditions && new->conditions && !g_str_equal(old->conditions, new->conditions);
}

static void add_difference(GArray *differences, struct arena *arena,
			   const struct series_result *old, const struct series_result *new,
			   const struct gate *gate)
{
	struct difference difference = { .old = { old, run_details_of(arena, old) },
					 .new = { new, run_details_of(arena, new) } };

	difference.pairs = pair_inputs(&difference, gate);
	sum_up(&difference);
	if (gate->is_enforced && old && new && !has_pair(&difference))
		mark_unmeasured(&difference, "no input is in both");
	else if (gate->is_enforced && old && new &&are_unlike(&old->result, &new->result))
		mark_unmeasured(&difference,
				arena_printf(arena, "one ran with %s, and the other with %s",
					     old->result.conditions, new->result.conditions));
	if (old && new &&difference.differing_count)
		difference.routines =
			scene_blame_between(arena, old->result.details, new->result.details)
				.routines;
	if (difference.worst)
		g_array_append_val(differences, difference);
	else
		g_array_unref(difference.pairs);
}

static GHashTable *values_of(const struct result_set *set, enum series_name name)
{
	GHashTable *values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (unsigned i = 0; i < set->series->len; i++)
		g_hash_table_add(
			values,
			series_key(&((struct series_result *)set->series->pdata[i])->result, name));
	g_hash_table_remove(values, "");
	return values;
}

static gboolean is_among(void *value, G_GNUC_UNUSED void *same, void *values)
{
	return g_hash_table_contains(values, value);
}

/*
 * A name must agree if the sets share a value of it, or have several to tell apart. Otherwise
 * it is what is being compared, as two benches are, or one set is a file that does not say.
 */
static bool must_agree(const struct result_set *old, const struct result_set *new,
		       enum series_name name)
{
	g_autoptr(GHashTable) olds = values_of(old, name);
	g_autoptr(GHashTable) news = values_of(new, name);
	unsigned old_count = g_hash_table_size(olds), new_count = g_hash_table_size(news);

	return g_hash_table_find(olds, is_among, news) ||
	       (old_count * new_count > 1 && name < NAME_BENCH);
}

static unsigned choose_key(const struct result_set *old, const struct result_set *new)
{
	unsigned names = 0;

	for (enum series_name name = NAME_VARIANT; name <= NAME_BENCH; name <<= 1)
		names |= must_agree(old, new, name) ? name : 0;
	if (must_agree(old, new, NAME_IDENTITY))
		names = (names & ~(unsigned)NAME_EXPERIMENT) | NAME_IDENTITY;
	return names | (must_agree(old, new, NAME_CONDITIONS) ? NAME_CONDITIONS : 0);
}

static GHashTable *group_by_key(const struct result_set *set, unsigned names)
{
	GHashTable *groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						   (GDestroyNotify)g_ptr_array_unref);

	for (unsigned i = 0; i < set->series->len; i++) {
		struct series_result *series = set->series->pdata[i];
		g_autofree char *key = series_key(&series->result, names);

		if (!g_hash_table_contains(groups, key))
			g_hash_table_insert(groups, g_strdup(key), g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(groups, key), series);
	}
	return groups;
}

static const GPtrArray *find_matches(GHashTable *groups, const struct series_result *series,
				     unsigned names)
{
	g_autofree char *key = series_key(&series->result, names);

	return g_hash_table_lookup(groups, key);
}

static void difference_clear(void *difference)
{
	g_array_unref(((struct difference *)difference)->pairs);
}

/* An experiment that both sets have is not new, even if all its series are. */
static void mark_unrelated(GArray *differences, const struct result_set *old, unsigned key)
{
	unsigned names = key & ~(unsigned)(NAME_VARIANT | NAME_CASE | NAME_CONDITIONS);
	g_autoptr(GHashTable) olds = group_by_key(old, names);

	FOR_EACH_IN_ARRAY (const struct difference, each, differences) {
		g_autofree char *experiment = series_key(difference_result(each), names);

		if (each->old.series && each->new.series)
			g_hash_table_remove(olds, experiment);
	}
	FOR_EACH_IN_ARRAY (struct difference, each, differences)
		if (each->new.series && find_matches(olds, each->new.series, names))
			mark_unmeasured(each, "no variant and case ran alike in both");
}

GArray *differences_find(const struct result_set *old, const struct result_set *new,
			 const struct gate *gate)
{
	GArray *differences = g_array_new(FALSE, FALSE, sizeof(struct difference));
	unsigned key = choose_key(old, new);

	g_array_set_clear_func(differences, difference_clear);

	g_autoptr(GHashTable) olds = group_by_key(old, key);
	g_autoptr(GHashTable) news = group_by_key(new, key);

	for (unsigned i = 0; i < new->series->len; i++) {
		const GPtrArray *matches = find_matches(olds, new->series->pdata[i], key);

		for (unsigned each = 0; each < (matches ? matches->len : 1); each++)
			add_difference(differences, new->arena,
				       matches ? matches->pdata[each] : NULL, new->series->pdata[i],
				       gate);
	}
	for (unsigned i = 0; i < old->series->len; i++)
		if (!find_matches(news, old->series->pdata[i], key))
			add_difference(differences, new->arena, old->series->pdata[i], NULL, gate);
	if (gate->is_enforced)
		mark_unrelated(differences, old, key);
	return differences;
}

size_t differences_count(const GArray *differences, enum standing standing)
{
	size_t count = 0;

	FOR_EACH_IN_ARRAY (const struct difference, difference, differences)
		count += difference->worst->standing == standing;
	return count;
}

bool differences_have_pair(const GArray *differences)
{
	FOR_EACH_IN_ARRAY (const struct difference, difference, differences)
		if (has_pair(difference))
			return true;
	return false;
}

bool differences_pass(const GArray *differences)
{
	return !differences_count(differences, STANDING_REGRESSED) &&
	       !differences_count(differences, STANDING_UNMEASURED);
}

void differences_mark_unpaired(GArray *differences, const struct job *job, const char *reason)
{
	FOR_EACH_IN_ARRAY (struct difference, each, differences) {
		const struct result *result = difference_result(each);

		if (!has_pair(each) && (!job || (g_strcmp0(result->identity, job->identity) == 0 &&
						 g_strcmp0(result->bench, job->bench) == 0)))
			mark_unmeasured(each, reason);
	}
}

void differences_mark_unrun(GArray *differences, const struct result_set *set, bool is_new)
{
	g_autoptr(GHashTable) excused = g_hash_table_new(g_str_hash, g_str_equal);
	const char *reason = arena_printf(set->arena,
					  "%s has no stored results of some experiments; run them "
					  "there, or choose others with -e",
					  set->title);

	FOR_EACH_IN_ARRAY (const struct difference, each, differences)
		if (each->old.series && each->new.series)
			g_hash_table_add(excused,
					 (char *)text_or_empty(difference_result(each)->identity));
	FOR_EACH_IN_ARRAY (struct difference, each, differences) {
		const char *identity = text_or_empty(difference_result(each)->identity);

		if ((is_new ? each->new : each->old).series || each->worst->reason ||
		    g_hash_table_contains(excused, identity))
			continue;
		if (whereabouts_is_absent(identity, set->commit))
			g_hash_table_add(excused, (char *)identity);
		else
			mark_unmeasured(each, reason);
	}
}
