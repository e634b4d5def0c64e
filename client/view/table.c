/* SPDX-License-Identifier: MIT */
#include "client/view/table.h"

#include <libsmartcols.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COLUMN_GAP "  "

struct column {
	char *title;
	enum table_align align;
	size_t first_word_width, rest_width; /* The widest of each in its cells. */
	bool has_text;
};

struct cell {
	char *text;
	enum table_tone tone;
};

struct table {
	size_t key_columns;
	GArray *columns;
	GArray *cells; /* Row by row. */
};

struct table *table_new(size_t key_columns)
{
	struct table *table = g_new(struct table, 1);

	table->key_columns = key_columns;
	table->columns = g_array_new(FALSE, FALSE, sizeof(struct column));
	table->cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
	return table;
}

static struct column *column_at(const struct table *table, size_t index)
{
	return &g_array_index(table->columns, struct column, index);
}

static struct cell *cell_at(const struct table *table, size_t index)
{
	return &g_array_index(table->cells, struct cell, index);
}

void table_column(struct table *table, const char *title, enum table_align align)
{
	struct column column = { .title = text_escape(title), .align = align };

	g_array_append_val(table->columns, column);
}

static size_t first_word_width(const struct column *column, const char *text)
{
	return column->align == TABLE_FIRST_WORD ? strcspn(text, " ") : 0;
}

void table_cell(struct table *table, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	struct cell cell = { .text = text_escape(text) };
	struct column *column = column_at(table, table->cells->len % table->columns->len);
	size_t first_word = first_word_width(column, cell.text);

	column->first_word_width = MAX(column->first_word_width, first_word);
	column->rest_width = MAX(column->rest_width, text_width(cell.text + first_word));
	column->has_text |= *cell.text != '\0';
	g_array_append_val(table->cells, cell);
}

void table_figure(struct table *table, double value)
{
	struct column *column = column_at(table, table->cells->len % table->columns->len);
	bool had_text = column->has_text;

	table_cell(table, "%s", text_number(value).text);
	column->has_text = had_text || !isnan(value);
}

void table_tone(struct table *table, enum table_tone tone)
{
	cell_at(table, table->cells->len - 1)->tone = tone;
}

/* With the gap that follows it. */
static size_t column_width(const struct column *column)
{
	size_t cells = column->first_word_width + column->rest_width;

	return column->has_text ? MAX(cells, text_width(column->title)) + strlen(COLUMN_GAP) : 0;
}

static void copy_column(const struct table *table, size_t index, struct libscols_table *part)
{
	static const char *const colours[] = {
		[TONE_BEST] = "lightgreen", [TONE_FAILED] = "lightred", [TONE_EXCUSED] = "brown"
	};
	const struct column *column = column_at(table, index);
	size_t place = scols_table_get_ncols(part);
	struct libscols_iter *lines = scols_new_iter(SCOLS_ITER_FORWARD);
	struct libscols_line *line;

	scols_table_new_column(part, column->title, 0,
			       column->align == TABLE_RIGHT ? SCOLS_FL_RIGHT : 0);
	for (size_t i = index; scols_table_next_line(part, lines, &line) == 0;
	     i += table->columns->len) {
		const struct cell *cell = cell_at(table, i);
		size_t indent = column->first_word_width - first_word_width(column, cell->text);
		g_autofree char *text = g_strdup_printf("%*s%s", (int)indent, "", cell->text);

		scols_line_set_data(line, place, text);
		if (cell->tone != TONE_PLAIN)
			scols_cell_set_color(scols_line_get_cell(line, place), colours[cell->tone]);
	}
	scols_free_iter(lines);
}

static bool wants_colour(void)
{
	const char *no_colour = getenv("NO_COLOR");

	return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
	       g_strcmp0(getenv("TERM"), "dumb") != 0;
}

/* Prints the key columns, and those from `first` up to but not including `end`. */
static void print_part(const struct table *table, size_t first, size_t end)
{
	struct libscols_table *part = scols_new_table();
	char *text = NULL;

	scols_table_set_termforce(part, SCOLS_TERMFORCE_NEVER);
	scols_table_set_column_separator(part, COLUMN_GAP);
	scols_table_enable_colors(part, wants_colour());
	scols_table_enable_noencoding(part, true);
	for (size_t row = 0; row < table->cells->len / table->columns->len; row++)
		scols_table_new_line(part, NULL);
	for (size_t i = 0; i < end; i++) {
		if ((i < table->key_columns || i >= first) && column_at(table, i)->has_text)
			copy_column(table, i, part);
	}
	scols_print_table_to_string(part, &text);
	/* An empty last cell leaves spaces at the end of its line. */
	for (char *rest = text; rest && *rest;)
		puts(g_strchomp(strsep(&rest, "\n")));
	free(text);
	scols_unref_table(part);
}

static void print_in_parts(const struct table *table)
{
	size_t key_width = 0, first = table->key_columns;

	for (size_t i = 0; i < table->key_columns; i++)
		key_width += column_width(column_at(table, i));

	size_t width = key_width;

	for (size_t i = first; table->key_columns && i < table->columns->len; i++) {
		size_t next = column_width(column_at(table, i));

		if (next && width > key_width && width + next > TEXT_COLUMNS + strlen(COLUMN_GAP)) {
			print_part(table, first, i);
			putchar('\n');
			first = i;
			width = key_width;
		}
		width += next;
	}
	print_part(table, first, table->columns->len);
}

void table_finish(struct table *table)
{
	if (table->cells->len)
		print_in_parts(table);
	for (size_t i = 0; i < table->columns->len; i++)
		g_free(column_at(table, i)->title);
	for (size_t i = 0; i < table->cells->len; i++)
		g_free(cell_at(table, i)->text);
	g_array_unref(table->columns);
	g_array_unref(table->cells);
	g_free(table);
}
