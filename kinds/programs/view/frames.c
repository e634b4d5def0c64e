/* SPDX-License-Identifier: MIT */
#include <inttypes.h>
#include <stdlib.h>

#include "client/output/table.h"
#include "kinds/programs/view/scene.h"

#define ROUTINE_ROWS 12
#define WORST_ROWS 5
#define VARIABLE_ROWS 5
#define LEAST_SHOWN_CYCLES 0.01
#define LAG_RUNS 12
#define ZERO_PAGE_END 0x100

struct short_text frame_share_text(const struct scene_details *details, double clocks)
{
	struct short_text share = { "" };

	if (!isnan(clocks / details->frame_clocks))
		g_snprintf(share.text, sizeof(share.text), "%.1f%%",
			   100 * clocks / details->frame_clocks);
	return share;
}

static int compare_clocks(const void *one, const void *other)
{
	int64_t ours = *(const int64_t *)one, theirs = *(const int64_t *)other;

	return (ours > theirs) - (ours < theirs);
}

/* One member of every frame, from the least up. */
static int64_t *sort_member(struct arena *arena, const struct frame_cost_list *frames,
			    size_t offset)
{
	int64_t *values = arena_alloc(arena, frames->count * sizeof(*values));

	for (size_t i = 0; i < frames->count; i++)
		values[i] = G_STRUCT_MEMBER(int64_t, &frames->items[i], offset);
	qsort(values, frames->count, sizeof(*values), compare_clocks);
	return values;
}

static void print_parts(struct arena *arena, const struct scene_details *details,
			const struct frame_cost_list *frames)
{
	static const struct {
		const char *title;
		size_t offset;
	} parts[] = {
		{ "busy", offsetof(struct frame_cost, busy) },
		{ "  work", offsetof(struct frame_cost, work) },
		{ "  interrupts", offsetof(struct frame_cost, interrupts) },
		{ "  stalls", offsetof(struct frame_cost, stalls) },
		{ "  unknown", offsetof(struct frame_cost, unknown) },
		{ "waiting", offsetof(struct frame_cost, idle) },
	};
	struct table *table = table_new(
		0, COLUMNS("clocks a frame", ">mean", ">", ">99th percentile", ">", ">most", ">"));

	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		const int64_t *sorted = sort_member(arena, frames, parts[i].offset);
		size_t percentile = (frames->count * 99 - 1) / 100;
		double figures[] = { 0, (double)sorted[percentile],
				     (double)sorted[frames->count - 1] };

		if (figures[2] == 0)
			continue;
		for (size_t frame = 0; frame < frames->count; frame++)
			figures[0] += (double)sorted[frame] / (double)frames->count;
		table_text(table, parts[i].title);
		for (size_t column = 0; column < G_N_ELEMENTS(figures); column++) {
			table_cell(table, "%.0f", figures[column]);
			table_text(table, frame_share_text(details, figures[column]).text);
		}
	}
	table_finish(table);
}

static void print_lag(const struct program_profile *profile)
{
	const struct integer_list *lag = &profile->lag_frames;
	g_autoptr(GString) runs = g_string_new(NULL);
	size_t next = 0;

	for (unsigned run = 0; run < LAG_RUNS && next < lag->count; run++) {
		size_t first = next++;

		while (next < lag->count && lag->items[next] - 1 == lag->items[next - 1])
			next++;
		g_string_append_printf(runs, "%s%" PRId64, run ? ", " : "", lag->items[first]);
		if (next > first + 1)
			g_string_append_printf(runs, "-%" PRId64, lag->items[next - 1]);
	}
	if (next < lag->count)
		g_string_append_printf(runs, " and %zu more", lag->count - next);
	if (!profile->frames.items->lag)
		text_paragraph("Which frames lag is not known.");
	else if (lag->count == 0)
		text_paragraph("No frame lags.");
	else
		text_paragraph("%s: %s.", text_count(lag->count, "lag frame").text, runs->str);
}

static void print_blank_margin(struct arena *arena, const struct frame_cost_list *frames)
{
	struct integer_list margins = { 0 };
	const struct frame_cost *tightest = NULL;
	size_t late = 0;

	FOR_EACH (frame, *frames) {
		if (isnan(frame->blank_margin))
			continue;
		LIST_ADD(arena, margins, (int64_t)frame->blank_margin);
		late += frame->blank_margin < 0;
		if (!tightest || frame->blank_margin < tightest->blank_margin)
			tightest = frame;
	}
	if (!tightest)
		return;
	qsort(margins.items, margins.count, sizeof(*margins.items), compare_clocks);
	text_paragraph(
		"Of %s with writes to video hardware, %zu finished them within the vertical blank. "
		"The margin is usually %" PRId64 " clocks, and at worst %.0f, in frame %" PRId64
		".",
		text_count(margins.count, "frame").text, margins.count - late,
		margins.items[margins.count / 2], tightest->blank_margin, tightest->frame);
}

static int compare_own_time(const void *left, const void *right)
{
	const struct routine_cost *one = left, *other = right;
	int64_t ours = one->exclusive + one->own_stalls,
		theirs = other->exclusive + other->own_stalls;

	return ours != theirs ? compare_clocks(&theirs, &ours) : strcmp(one->name, other->name);
}

static void print_routines(struct arena *arena, const struct scene_details *details,
			   const struct program_profile *profile)
{
	size_t count = profile->routines.count;
	double frames = (double)profile->frames.count;
	struct routine_cost *routines =
		arena_copy(arena, profile->routines.items, count * sizeof(*routines));
	struct table *table = table_new(1, COLUMNS("in a frame", ">calls", ">own", ">stalls",
						   ">of a frame", ">with callees", ">at most", ""));

	qsort(routines, count, sizeof(*routines), compare_own_time);
	for (size_t i = 0; i < MIN(count, ROUTINE_ROWS); i++) {
		const struct routine_cost *routine = &routines[i];
		double busy = (double)(routine->exclusive + routine->own_stalls) / frames;

		table_text(table, routine->name);
		table_cell(table, "%.2f", (double)routine->calls / frames);
		table_cell(table, "%.0f", (double)routine->exclusive / frames);
		table_figure(table,
			     routine->own_stalls ? round((double)routine->own_stalls / frames) : 0);
		table_text(table, frame_share_text(details, busy).text);
		table_cell(table, "%.0f", (double)routine->inclusive / frames);
		table_cell(table, "%" PRId64, routine->worst_frame_busy);
		table_text(table, routine->is_handler	? "interrupt"
				  : routine->is_inlined ? "inlined"
							: "");
	}
	table_finish(table);
}

/* The mean of the middle half of the frames, by how busy they are. */
static struct routine_load_list weigh_usual_frame(struct arena *arena,
						  const struct program_profile *profile)
{
	const struct frame_cost_list *frames = &profile->frames;
	const int64_t *sorted = sort_member(arena, frames, offsetof(struct frame_cost, busy));
	double *weights = arena_alloc(arena, frames->count * sizeof(*weights)), total = 0;

	for (size_t i = 0; i < frames->count; i++) {
		weights[i] = frames->items[i].busy >= sorted[frames->count / 4] &&
			     frames->items[i].busy <= sorted[(frames->count - 1) * 3 / 4];
		total += weights[i];
	}
	for (size_t i = 0; i < frames->count; i++)
		weights[i] /= fmax(total, 1);
	return profile_weigh_routines(arena, profile, weights);
}

static void print_worst(struct arena *arena, const struct scene_details *details,
			const struct program_profile *profile, double busy)
{
	struct frame_span worst = *details->worst_pass;
	double *weights = arena_alloc(arena, profile->frames.count * sizeof(*weights));
	size_t rows = 0;

	FOR_EACH (frame, profile->frames)
		weights[frame - profile->frames.items] =
			frame->frame >= worst.first && frame->frame <= worst.last;

	struct routine_step_list steps =
		routine_steps_between(arena, weigh_usual_frame(arena, profile),
				      profile_weigh_routines(arena, profile, weights));
	struct table *table = table_new(1, COLUMNS("own clocks", ">usually", ">then", ">more"));

	text_paragraph(
		"The worst frame is %" PRId64 "%s: %.0f clocks, or %s of a frame.", worst.first,
		worst.last > worst.first
			? arena_printf(arena, ", whose work lasts into frame %" PRId64, worst.last)
			: "",
		busy, frame_share_text(details, busy).text);
	FOR_EACH (step, steps) {
		if (step->after - step->before < 1 || rows++ >= WORST_ROWS)
			continue;
		table_text(table, step->name);
		table_cell(table, "%.0f", step->before);
		table_cell(table, "%.0f", step->after);
		table_cell(table, "%+.0f", step->after - step->before);
	}
	table_finish(table);
}

/* The greatest gain first, and then the least loss. */
static int compare_variables(const void *left, const void *right)
{
	const struct variable_cost *one = left, *other = right;
	double ours = one->cycles_change / (double)MAX(one->size, 1);
	double theirs = other->cycles_change / (double)MAX(other->size, 1);

	return ours != theirs ? (ours > theirs) - (ours < theirs) : strcmp(one->name, other->name);
}

/* A name that is never accessed may be a constant, which some symbol files do not tell apart. */
static size_t add_variables(struct arena *arena, struct table *table,
			    const struct program_profile *profile, bool is_in_zero_page)
{
	struct variable_cost_list movable = { 0 };

	FOR_EACH (variable, profile->variables)
		if (!isnan(variable->cycles_change) && variable->accesses > 0 &&
		    variable->size < ZERO_PAGE_END &&
		    (variable->address < ZERO_PAGE_END) == is_in_zero_page &&
		    (is_in_zero_page || variable->cycles_change <= -LEAST_SHOWN_CYCLES))
			LIST_ADD(arena, movable, *variable);
	if (movable.count)
		qsort(movable.items, movable.count, sizeof(*movable.items), compare_variables);
	movable.count = MIN(movable.count, VARIABLE_ROWS);
	FOR_EACH (variable, movable) {
		TABLE_TEXTS(table, is_in_zero_page ? "move out" : "move in", variable->name);
		table_cell(table, "$%04" PRIX64, variable->address);
		table_figure(table, (double)variable->size);
		table_cell(table, "%.2f", variable->accesses);
		table_cell(table, "%+.2f", variable->cycles_change);
		table_text(table, text_signed(variable->bytes_change).text);
	}
	return movable.count;
}

static void print_zero_page(struct arena *arena, const struct program_profile *profile)
{
	struct table *table =
		table_new(2, COLUMNS("zero page", "variable", ">address", ">size",
				     ">accesses a frame", ">cycles a frame", ">bytes of code"));

	/* Moving out only makes room. */
	if (add_variables(arena, table, profile, false))
		add_variables(arena, table, profile, true);
	table_finish(table);
}

void print_frames(const struct comparison *comparison, const struct entry *entry,
		  const struct program_profile *profile)
{
	const struct frame_cost_list *frames = &profile->frames;
	struct scene_details details = scene_details_of(comparison, entry);

	text_paragraph("%s: frames %" PRId64 " to %" PRId64, profile->variant, frames->items->frame,
		       frames->items[frames->count - 1].frame);
	FOR_EACH (note, profile->notes)
		text_paragraph("Note: %s", *note);
	print_parts(comparison->arena, &details, frames);
	putchar('\n');
	print_lag(profile);
	print_blank_margin(comparison->arena, frames);
	if (profile->routines.count) {
		putchar('\n');
		print_routines(comparison->arena, &details, profile);
	}
	if (details.worst_pass) {
		putchar('\n');
		print_worst(comparison->arena, &details, profile, entry->result->elapsed.max);
	}
	if (profile->variables.count) {
		putchar('\n');
		print_zero_page(comparison->arena, profile);
	}
}
