/* SPDX-License-Identifier: MIT */
#include "lib/job/figure.h"

#include "lib/record/json.h"

void figure_merge(struct tally_figure *figure, const struct tally_figure *other)
{
	if (other->count == 0)
		return;
	figure->min = figure->count ? MIN(figure->min, other->min) : other->min;
	figure->max = MAX(figure->max, other->max);
	figure->sum += other->sum;
	figure->count += other->count;
}

void figure_add(struct tally_figure *figure, uint64_t value)
{
	figure_merge(figure, &(struct tally_figure){ (uint32_t)value, (uint32_t)value, value, 1 });
}

/* A mean over a few dozen passes has no more than three decimals' worth in it. */
struct figure figure_of_tally(const struct tally_figure *figure)
{
	if (figure->count == 0)
		return figure_unknown();
	return (struct figure){ figure->min,
				round((double)figure->sum / (double)figure->count * 1000) / 1000,
				figure->max };
}

/* The Mega Drive's two refreshes can take 4% of a short pass. In a longer one, luck evens out. */
double chance_stall_clocks(double elapsed)
{
	return 6 + fmin(0.04 * elapsed, 6 + 0.02 * elapsed);
}

static int bin_compare(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
	const struct bin *a = left, *b = right;

	if (a->cycles != b->cycles)
		return a->cycles < b->cycles ? -1 : 1;
	return (a->elapsed > b->elapsed) - (a->elapsed < b->elapsed);
}

GTree *histogram_new(struct arena *arena)
{
	return ARENA_ADOPT(arena, g_tree_new_full(bin_compare, NULL, g_free, NULL), g_tree_unref);
}

void histogram_add(GTree *histogram, struct bin bin)
{
	struct bin *held = g_tree_lookup(histogram, &bin);

	if (held) {
		held->passes += bin.passes;
	} else {
		held = g_memdup2(&bin, sizeof(bin));
		g_tree_insert(histogram, held, held);
	}
}

static double known_clocks(int64_t clocks)
{
	return clocks == BIN_UNKNOWN ? NAN : (double)clocks;
}

const char *histogram_json(struct arena *arena, GTree *histogram)
{
	struct histogram_bin_list bins = { 0 };

	for (GTreeNode *node = g_tree_node_first(histogram); node; node = g_tree_node_next(node)) {
		const struct bin *bin = g_tree_node_value(node);

		LIST_ADD(arena, bins,
			 (struct histogram_bin){ known_clocks(bin->cycles),
						 known_clocks(bin->elapsed),
						 (int64_t)bin->passes });
	}
	return list_to_json(arena, histogram_bin_type(), &bins);
}
