/* SPDX-License-Identifier: MIT */
#include "lib/job/scene_figures.h"

#include <stdlib.h>

#include "lib/record/json.h"

#define MOST_BLAMED 3
/* Of the largest step. Smaller ones are mostly stalls that moved from one routine to another. */
#define LEAST_BLAMED_SHARE 0.1

/* An interrupt may strike a wait, or the instruction that leaves it. */
#define MEAN_JITTER_CLOCKS 1
#define WORST_JITTER_CLOCKS 8
/* In one pass, luck has no others to even out over. */
#define WORST_CHANCE_FACTOR 3

double scene_noise(double chance_clocks, bool is_of_cycles, bool is_of_mean)
{
	double chance = is_of_cycles ? 0 : chance_clocks;

	return is_of_mean ? MEAN_JITTER_CLOCKS + chance
			  : WORST_JITTER_CLOCKS + WORST_CHANCE_FACTOR * chance;
}

static bool catches_up(struct byte_range behind, struct byte_range ahead)
{
	for (size_t lead = 0; lead < behind.size; lead += SCENE_STATE_BYTES) {
		size_t shared = MIN(behind.size - lead, ahead.size);

		if (2 * shared > MAX(behind.size, ahead.size) &&
		    memcmp(behind.data + lead, ahead.data, shared) == 0)
			return true;
	}
	return false;
}

bool scene_plays_differently(struct byte_range one, struct byte_range other)
{
	return one.size && other.size && !catches_up(one, other) && !catches_up(other, one);
}

static double size_of(const struct routine_step *step)
{
	return fabs(step->after - step->before);
}

static int compare_steps(const void *left, const void *right)
{
	const struct routine_step *one = left, *other = right;

	if (size_of(one) != size_of(other))
		return size_of(one) > size_of(other) ? -1 : 1;
	return strcmp(one->name, other->name);
}

struct routine_step_list routine_steps_between(struct arena *arena, struct routine_load_list old,
					       struct routine_load_list new)
{
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	struct routine_step_list steps = {
		arena_alloc(arena, (old.count + new.count + 1) * sizeof(*steps.items)), 0
	};

	for (size_t i = 0; i < old.count + new.count; i++) {
		const struct routine_load *load =
			i < old.count ? &old.items[i] : &new.items[i - old.count];
		struct routine_step *step = g_hash_table_lookup(by_name, load->name);

		if (!step) {
			step = &steps.items[steps.count++];
			step->name = load->name;
			g_hash_table_insert(by_name, (char *)load->name, step);
		}
		*(i < old.count ? &step->before : &step->after) += fmax(load->clocks, 0);
	}
	qsort(steps.items, steps.count, sizeof(*steps.items), compare_steps);
	return steps;
}

static struct scene_figures figures_in(struct arena *arena, const char *details)
{
	struct scene_figures figures;

	return record_parse(arena, scene_figures_type(), &figures, details, &(struct error){ 0 })
		       ? figures
		       : (struct scene_figures){ 0 };
}

static struct routine_step_list largest_steps(struct arena *arena, struct routine_load_list old,
					      struct routine_load_list new)
{
	if (old.count == 0 || new.count == 0)
		return (struct routine_step_list){ 0 };

	struct routine_step_list steps = routine_steps_between(arena, old, new);
	size_t count = 0;

	while (count < MIN(steps.count, MOST_BLAMED) &&
	       size_of(&steps.items[count]) > LEAST_BLAMED_SHARE * size_of(steps.items))
		count++;
	return (struct routine_step_list){ steps.items, count };
}

struct scene_blame scene_blame_between(struct arena *arena, const char *old_details,
				       const char *new_details)
{
	struct scene_figures old = figures_in(arena, old_details);
	struct scene_figures new = figures_in(arena, new_details);

	return (struct scene_blame){ largest_steps(arena, old.routines, new.routines),
				     scene_plays_differently(old.states, new.states) };
}
