/* SPDX-License-Identifier: MIT */
#include "client/asm/unit.h"

#include <string.h>

static void part_free(void *pointer)
{
	struct part *part = pointer;

	g_free(part->section.name);
	g_byte_array_unref(part->bytes);
	g_array_unref(part->lines);
	g_free(part);
}

struct unit *unit_new(void)
{
	struct unit *unit = g_new0(struct unit, 1);

	unit->arena = arena_new();
	unit->parts = g_ptr_array_new_with_free_func(part_free);
	unit->fields = g_array_new(false, false, sizeof(struct asm_field));
	unit->symbols = g_array_new(false, false, sizeof(struct unit_symbol));
	unit->exits = g_array_new(false, false, sizeof(struct object_exit));
	unit->notes = g_ptr_array_new_with_free_func(g_free);
	unit->first_code_part = -1;
	return unit;
}

void unit_free(struct unit *unit)
{
	if (!unit)
		return;
	g_free(unit->object.sections);
	g_free(unit->object.assembler);
	g_ptr_array_unref(unit->notes);
	g_array_unref(unit->exits);
	g_array_unref(unit->symbols);
	g_array_unref(unit->fields);
	g_ptr_array_unref(unit->parts);
	arena_free(unit->arena);
	arena_free(unit->job_arena);
	g_free(unit);
}

struct part *unit_append_part(struct unit *unit, const char *name, enum section_kind kind)
{
	struct part *part = g_new0(struct part, 1);

	part->section = (struct section){ .name = g_strdup(name), .kind = kind, .alignment = 1 };
	part->bytes = g_byte_array_sized_new(1);
	part->lines = g_array_new(false, false, sizeof(struct source_line));
	part->section_index = -1;
	g_ptr_array_add(unit->parts, part);
	return part;
}

bool unit_add_part(struct unit *unit, const char *name, enum section_kind kind, unsigned *index,
		   struct error *err)
{
	if (unit->parts->len == MAX_PARTS)
		return error_set(err, ERROR_INPUT, "there are more than %d sections and origins",
				 MAX_PARTS);
	*index = unit->parts->len;
	return unit_append_part(unit, name, kind);
}

static void add_line(GArray *lines, struct source_line line)
{
	struct source_line *last =
		lines->len ? &g_array_index(lines, struct source_line, lines->len - 1) : NULL;

	if (last && !last->is_instruction && !line.is_instruction && last->file == line.file &&
	    last->line == line.line)
		last->size += line.size;
	else if (line.size)
		g_array_append_val(lines, line);
}

uint8_t *unit_grow(struct unit *unit, unsigned index, int64_t size, struct text_place place,
		   bool is_instruction, struct error *err)
{
	struct part *part = unit_part(unit, index);
	uint32_t offset = part->section.size;

	if (size < 0 || size > (int64_t)(MAX_OUTPUT_BYTES - unit->total_size)) {
		error_set(err, ERROR_INPUT,
			  "the size is negative, or takes the output past the limit of %d MiB",
			  MAX_OUTPUT_BYTES >> 20);
		return NULL;
	}
	unit->total_size += (size_t)size;
	part->section.size += (uint32_t)size;
	g_byte_array_set_size(part->bytes, part->section.size);
	add_line(part->lines, (struct source_line){ offset, (uint32_t)size, place.file, place.line,
						    is_instruction });
	if (is_instruction && unit->first_code_part < 0)
		unit->first_code_part = (int)index;
	return memset(part->bytes->data + offset, 0, (size_t)size);
}

unsigned unit_add_exit(struct unit *unit, const char *name)
{
	unsigned index = 0;

	while (index < unit->exits->len &&
	       g_ascii_strcasecmp(g_array_index(unit->exits, struct object_exit, index).name, name))
		index++;
	if (index == unit->exits->len) {
		struct object_exit exit = { .name = arena_take(unit->arena, g_strdup(name)) };
		struct expression address = { .operation = OP_EXIT, .index = index };

		g_array_append_val(unit->exits, exit);
		unit_add_symbol(unit, name, arena_copy(unit->arena, &address, sizeof(address)));
	}
	return index;
}

void unit_note_short_branch(struct unit *unit, unsigned exit_index, unsigned part, uint32_t offset)
{
	struct object_exit *exit = &g_array_index(unit->exits, struct object_exit, exit_index);

	if ((int)part != unit->first_code_part)
		return;
	if (!exit->has_short_branch)
		exit->first_branch_offset = offset;
	exit->has_short_branch = true;
}

void unit_add_note(struct unit *unit, struct text_place place, const char *text)
{
	struct error note;

	place_fail(place, &note, "%s", text);
	g_ptr_array_add(unit->notes, g_strdup(note.message));
}

void unit_add_symbol(struct unit *unit, const char *name, struct expression *value)
{
	struct unit_symbol symbol = { arena_text(unit->arena, name), value };

	g_array_append_val(unit->symbols, symbol);
}

bool unit_store_constants(struct unit *unit, struct error *err)
{
	unsigned waiting = 0;

	for (unsigned i = 0; i < unit->fields->len; i++) {
		struct asm_field field = g_array_index(unit->fields, struct asm_field, i);
		bool is_stored;

		if (!field_resolve(&field, (struct evaluation){ 0 },
				   unit_part(unit, field.part)->bytes->data, &is_stored, err))
			return false;
		if (!is_stored)
			g_array_index(unit->fields, struct asm_field, waiting++) = field;
	}
	g_array_set_size(unit->fields, waiting);
	return true;
}

static void publish_part(struct unit *unit, struct part *part)
{
	part->section_index = (int)unit->object.section_count;
	unit->object.sections[unit->object.section_count++] = part->section;
}

void unit_publish(struct unit *unit)
{
	unit->object.sections = g_new0(struct section, unit->parts->len);
	publish_part(unit, unit_part(unit, (unsigned)MAX(unit->first_code_part, 0)));
	for (unsigned i = 0; i < unit->parts->len; i++) {
		struct part *part = unit_part(unit, i);

		if (part->section_index >= 0 || !(part->section.size || part->has_labels))
			continue;
		/* An origin with only reserved space lays out variables. */
		if (part->section.has_origin && !part->has_contents &&
		    part->section.kind == SECTION_CODE)
			part->section.kind = SECTION_BSS;
		publish_part(unit, part);
	}
	unit->object.exits = (void *)unit->exits->data;
	unit->object.exit_count = unit->exits->len;
	g_ptr_array_add(unit->notes, NULL);
	unit->object.notes = (char **)unit->notes->pdata;
}

/* Names without a value, gathered so that one message lists them all. */

/* Leaves room in the error for the advice, and for callers' prefixes. */
#define MAX_LIST_BYTES 3400

struct first_use {
	const char *name;
	struct text_place place;
	bool is_call;
};

void undefined_add(struct undefined_names *names, const char *name, struct text_place place,
		   bool is_call)
{
	if (!names->by_name)
		names->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	struct first_use *use = g_hash_table_lookup(names->by_name, name);

	if (!use) {
		char *key = g_strdup(name);

		use = g_memdup2(&(struct first_use){ key, place, is_call }, sizeof(*use));
		g_hash_table_insert(names->by_name, key, use);
	}
	use->is_call |= is_call;
}

static int compare_uses(const void *a, const void *b)
{
	const struct first_use *first = a, *second = b;

	if (first->place.file != second->place.file)
		return strcmp(first->place.file, second->place.file);
	if (first->place.line != second->place.line)
		return first->place.line < second->place.line ? -1 : 1;
	return strcmp(first->name, second->name);
}

bool undefined_check(const struct undefined_names *names, struct error *err)
{
	if (!names->by_name)
		return true;

	g_autoptr(GList) uses = g_list_sort(g_hash_table_get_values(names->by_name), compare_uses);
	g_autoptr(GString) list = g_string_new(NULL);
	const char *file = NULL;
	bool has_call = false;
	const GList *item;

	for (item = uses; item && list->len < MAX_LIST_BYTES; item = item->next) {
		const struct first_use *use = item->data;

		g_string_append_printf(list, "%s%.200s ", file ? ", " : "", use->name);
		if (use->place.file == file)
			g_string_append_printf(list, "(line %u)", use->place.line);
		else if (use->place.line)
			g_string_append_printf(list, "(%s:%u)", use->place.file, use->place.line);
		else
			g_string_append_printf(list, "(%s)", use->place.file);
		file = use->place.file;
		has_call |= use->is_call;
	}
	if (item)
		g_string_append_printf(list, " and %u more", g_list_length((GList *)item));
	return error_set(err, ERROR_INPUT,
			 "undefined %s: %s; give a value in the source, with -D NAME=VALUE, or "
			 "with define in experiment.conf, or read it from --symbols FILE%s",
			 g_hash_table_size(names->by_name) > 1 ? "names" : "name", list->str,
			 has_call ? ". For a routine that is called, paste it, or declare it with "
				    "--stub NAME or stubs = {NAME}"
				  : "");
}

void undefined_clear(struct undefined_names *names)
{
	if (names->by_name)
		g_hash_table_unref(g_steal_pointer(&names->by_name));
}
