/* SPDX-License-Identifier: MIT */
/* Small SVG charts. However many runs there are, a chart has the same few hundred strokes. */

#include <inttypes.h>

#include "client/history/change_text.h"
#include "client/output/report/parts.h"

#define HISTORY_WIDTH 300
#define DISTRIBUTION_WIDTH 150
#define HEIGHT 80
#define LEFT 62 /* Room for the figures. */
#define RIGHT (HISTORY_WIDTH - 6)
#define TOP 7
#define BOTTOM 57
#define AXIS 65
#define COLUMN_WIDTH 2
#define MOST_MARKS 24
#define MOST_BARS 24
/* A limit that is so many times the worst figure would flatten the lines, and is only named. */
#define FAR_LIMIT 4

struct plot {
	const struct trend_point *points;
	size_t count;
	enum chart_figure figure;
	double min, max;
};

static const struct line {
	enum statistic statistic;
	const char *class, *title;
} lines[] = {
	{ STATISTIC_WORST_FRAME, "frame", "worst frame" },
	{ STATISTIC_WORST_PASS, "worst", "worst pass" },
	{ STATISTIC_MEAN, "line", "mean" },
};

static double value_at(const struct plot *plot, size_t index, enum statistic statistic)
{
	const struct trend_point *point = &plot->points[index];
	const struct trend_figure *figure =
		plot->figure == CHART_CYCLES ? &point->cycles : &point->elapsed;

	return statistic == STATISTIC_WORST_FRAME  ? figure->worst_frame
	       : statistic == STATISTIC_WORST_PASS ? figure->worst_pass
						   : figure->mean;
}

/* A line that would lie under the next one all the way is left out. */
static bool is_drawn(const struct plot *plot, const struct line *line)
{
	for (size_t i = 0; i < plot->count; i++) {
		double value = value_at(plot, i, line->statistic);

		if (!isnan(value) && (line->statistic == STATISTIC_MEAN ||
				      value != value_at(plot, i, line[1].statistic)))
			return true;
	}
	return false;
}

static int x_of(const struct plot *plot, size_t index)
{
	size_t columns = (RIGHT - LEFT) / COLUMN_WIDTH;

	return plot->count == 1 ? RIGHT
				: LEFT + COLUMN_WIDTH * (int)(index * columns / (plot->count - 1));
}

/* A wobble of less than a cycle must not fill the chart as a step would. */
static int y_of(const struct plot *plot, double value)
{
	double span = fmax(plot->max - plot->min, 1), middle = (plot->max + plot->min) / 2;

	return (int)lround((TOP + BOTTOM) / 2.0 - (value - middle) / span * (BOTTOM - TOP));
}

/* A column's stroke covers its least and greatest figures, so that no spike is lost. */
static void add_line(GString *page, const struct plot *plot, const struct line *line)
{
	int pen_x = 0, pen_y = 0;

	html_add(page, "<path class=\"%s\" d=\"", line->class);
	for (size_t i = 0; i < plot->count;) {
		int x = x_of(plot, i), top = BOTTOM, bottom = TOP, last = 0;

		for (; i < plot->count && x_of(plot, i) == x; i++) {
			double value = value_at(plot, i, line->statistic);

			if (isnan(value))
				continue;
			last = y_of(plot, value);
			top = MIN(top, last);
			bottom = MAX(bottom, last);
		}
		if (last && !pen_y)
			g_string_append_printf(page, "M%d %dh0", x, pen_y = last);
		if (last && top != bottom)
			g_string_append_printf(page, "H%dV%dV%dV%d", x, top, bottom, last);
		else if (last && last != pen_y)
			g_string_append_printf(page, "H%dV%d", x, last);
		else if (!last && pen_y)
			g_string_append_printf(page, "H%d", pen_x);
		pen_x = x;
		pen_y = last;
	}
	if (pen_y)
		g_string_append_printf(page, "H%d", pen_x);
	g_string_append(page, "\"/>");
	if (pen_y)
		g_string_append_printf(page,
				       "<circle class=\"now of-%s\" cx=\"%d\" cy=\"%d\" r=\"2\"/>",
				       line->class, pen_x, pen_y);
}

static void add_axis(GString *page, const struct plot *plot)
{
	int marked_x = 0;

	html_add(page, "<path class=\"axis\" d=\"M%d %dH%d\"/>", LEFT, AXIS, RIGHT);
	for (size_t i = 0; i < plot->count; i++) {
		if (plot->points[i].has_passed || x_of(plot, i) == marked_x)
			continue;
		g_string_append(page, marked_x ? "" : "<path class=\"failed\" d=\"");
		marked_x = x_of(plot, i);
		g_string_append_printf(page, "M%d %dv4", marked_x, AXIS - 2);
	}
	g_string_append(page, marked_x ? "\"/>" : "");
}

static void add_label(GString *page, int x, int y, bool is_end, const char *text)
{
	html_add(page,
		 is_end ? "<text class=\"end\" x=\"%d\" y=\"%d\">%s</text>"
			: "<text x=\"%d\" y=\"%d\">%s</text>",
		 x, y, text);
}

static void add_date(GString *page, int x, const struct trend_point *point)
{
	time_t time = (time_t)point->time_s;
	char date[32] = "";
	struct tm parts;

	if (time && localtime_r(&time, &parts))
		strftime(date, sizeof(date), "%F", &parts);
	add_label(page, x, HEIGHT - 3, x == RIGHT, date);
}

static void add_labels(GString *page, const struct plot *plot)
{
	int top = y_of(plot, plot->max), bottom = y_of(plot, plot->min);
	bool is_flat = strcmp(text_number(plot->min).text, text_number(plot->max).text) == 0;

	add_label(page, LEFT - 7, is_flat ? top + 3 : MIN(top + 3, 28), true,
		  text_number(plot->max).text);
	if (!is_flat)
		add_label(page, LEFT - 7, MAX(bottom + 3, 42), true, text_number(plot->min).text);
	if (plot->count > 1)
		add_date(page, LEFT, plot->points);
	add_date(page, RIGHT, &plot->points[plot->count - 1]);
	html_add(page, "<text class=\"middle\" x=\"%d\" y=\"%d\">%s</text>", (LEFT + RIGHT) / 2,
		 HEIGHT - 3, text_count(plot->count, "run").text);
}

static void add_mark(GString *page, const struct change *change, int x, int y)
{
	g_autofree char *step = change_step_text(change, true), *cause = change_cause_text(change);
	struct change_look look = change_look(change);

	html_add(page,
		 "<path class=\"mark %s\" d=\"M%d %d%sz\"><title>%s, job %" PRId64 " "
		 "%s\n%s\n%s</title></path>",
		 look.class, x, y, look.path, text_time(change->started).text, change->job,
		 text_commit(change->commit, change->has_local_changes).text, step, cause);
}

static void add_marks(GString *page, const struct plot *plot, const struct change_list *changes)
{
	size_t count = changes->count;

	for (size_t i = count - MIN(count, MOST_MARKS); i < count; i++) {
		const struct change *change = &changes->items[i];

		for (size_t index = 0; index < plot->count; index++) {
			double value = value_at(plot, index, change->statistic);

			if (plot->points[index].job == change->job)
				add_mark(page, change, x_of(plot, index),
					 isnan(value) ? BOTTOM : y_of(plot, value));
		}
	}
}

/* A budget, or the length of a frame. */
struct limit {
	double value;
	const char *class, *title;
};

/* Words go under the chart, where the browser keeps them apart. */
static void add_key(GString *page, const char *class, const char *title, double value)
{
	html_add(page, "<span class=\"of-%s\">%s %s</span> ", class, title,
		 text_number(value).text);
}

void add_history_chart(GString *page, const struct trend *trend, enum chart_figure figure,
		       const struct change_list *changes, double frame_clocks)
{
	struct plot plot = { trend->points.items, trend->points.count, figure, NAN, NAN };
	g_autoptr(GString) keys = g_string_new(NULL);

	for (size_t i = 0; i < plot.count; i++) {
		for (size_t line = 0; line < G_N_ELEMENTS(lines); line++) {
			plot.min = fmin(plot.min, value_at(&plot, i, lines[line].statistic));
			plot.max = fmax(plot.max, value_at(&plot, i, lines[line].statistic));
		}
	}
	if (isnan(plot.min))
		return;

	bool has_frames = !isnan(value_at(&plot, plot.count - 1, STATISTIC_WORST_FRAME));
	double farthest = FAR_LIMIT * plot.max;
	const struct limit limits[] = {
		{ figure == CHART_CYCLES ? trend->max_cycles : trend->max_elapsed, "budget",
		  "budget" },
		{ has_frames ? round(frame_clocks) : NAN, "period", "a frame is" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
		if (limits[i].value <= farthest) {
			plot.min = fmin(plot.min, limits[i].value);
			plot.max = fmax(plot.max, limits[i].value);
		}
	}
	html_add(page,
		 "<svg class=\"history\" role=\"img\" aria-label=\"from %s to %s\" width=\"%d\" "
		 "viewBox=\"0 0 %d %d\">",
		 text_number(plot.min).text, text_number(plot.max).text, HISTORY_WIDTH,
		 HISTORY_WIDTH, HEIGHT);
	add_axis(page, &plot);
	for (const struct line *line = lines; line < lines + G_N_ELEMENTS(lines); line++) {
		if (!is_drawn(&plot, line))
			continue;
		add_line(page, &plot, line);
		add_key(keys, line->class, line->title,
			value_at(&plot, plot.count - 1, line->statistic));
	}
	for (const struct limit *limit = limits; limit < limits + G_N_ELEMENTS(limits); limit++) {
		if (limit->value <= farthest)
			html_add(page, "<path class=\"%s\" d=\"M%d %dH%d\"/>", limit->class, LEFT,
				 y_of(&plot, limit->value), RIGHT);
		if (!isnan(limit->value))
			add_key(keys, limit->value <= farthest ? limit->class : "nothing",
				limit->title, limit->value);
	}
	add_marks(page, &plot, changes);
	add_labels(page, &plot);
	g_string_append_printf(page, "</svg><div class=\"keys\">%s</div>", keys->str);
}

static double bin_time(const struct histogram_bin *bin)
{
	return isnan(bin->elapsed) ? bin->cycles : bin->elapsed;
}

static void add_bars(GString *page, const double *passes, size_t count, double min, double step)
{
	int width = MIN(DISTRIBUTION_WIDTH / (int)count, 20);
	int left = (DISTRIBUTION_WIDTH - width * (int)count) / 2;
	double most = 1;

	for (size_t i = 0; i < count; i++)
		most = fmax(most, passes[i]);
	for (size_t i = 0; i < count; i++) {
		int height = (int)ceil(passes[i] / most * (AXIS - TOP));
		double first = min + (double)i * step;

		if (passes[i] <= 0)
			continue;
		html_add(page,
			 "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"><title>%.0f at "
			 "%s%s%s</title></rect>",
			 left + (int)i * width, AXIS - height, width - 1, height, passes[i],
			 text_number(first).text, step > 1 ? ".." : "",
			 step > 1 ? text_number(first + step - 1).text : "");
	}
}

void add_distribution_chart(GString *page, const struct result *result)
{
	g_autoptr(arena_t) arena = arena_new();
	struct histogram_bin_list bins = result_histogram(arena, result);
	double min = NAN, max = NAN, passes[MOST_BARS] = { 0 };

	FOR_EACH (bin, bins) {
		min = fmin(min, bin_time(bin));
		max = fmax(max, bin_time(bin));
	}
	if (!(max > min)) {
		html_add(page, "<span class=\"faint\">%s%s</span>", isnan(min) ? "" : "all ",
			 isnan(min) ? "" : text_number(min).text);
		return;
	}

	double step = floor((max - min) / MOST_BARS) + 1;

	FOR_EACH (bin, bins) {

		if (!isnan(bin_time(bin)))
			passes[MIN((size_t)((bin_time(bin) - min) / step), MOST_BARS - 1)] +=
				(double)bin->passes;
	}
	html_add(page,
		 "<svg class=\"spread\" role=\"img\" aria-label=\"from %s to %s\" width=\"%d\" "
		 "height=\"%d\">"
		 "<path class=\"axis\" d=\"M0 %dH%d\"/>",
		 text_number(min).text, text_number(max).text, DISTRIBUTION_WIDTH, HEIGHT, AXIS,
		 DISTRIBUTION_WIDTH);
	add_bars(page, passes, MIN((size_t)((max - min) / step) + 1, MOST_BARS), min, step);
	html_add(page, "<text class=\"middle\" x=\"%d\" y=\"%d\">%s to %s</text></svg>",
		 DISTRIBUTION_WIDTH / 2, HEIGHT - 3, text_number(min).text, text_number(max).text);
}
