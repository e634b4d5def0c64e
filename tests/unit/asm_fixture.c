/* SPDX-License-Identifier: MIT */
#include "tests/unit/asm_fixture.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/seed.h"

int fixture_enter(void **state)
{
	*state = g_dir_make_tmp("asm-test-XXXXXX", NULL);
	return *state ? chdir(*state) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	(void)status, (void)kind, (void)walk;
	return remove(path);
}

int fixture_leave(void **state)
{
	g_autofree char *folder = *state;

	return chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void fixture_write(const char *name, const char *text)
{
	g_autofree char *folder = g_path_get_dirname(name);

	g_mkdir_with_parents(folder, 0700);
	unlink(name);
	if (!g_file_set_contents_full(name, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
		g_error("cannot write %s", name);
}

static struct program *link_in_order(const struct object *object, struct error *err)
{
	g_autofree uint32_t *sections = g_new(uint32_t, object->section_count);
	g_autofree uint32_t *exits = g_new(uint32_t, object->exit_count);
	uint32_t code = FIXTURE_CODE, zero_page = FIXTURE_ZERO_PAGE;

	for (size_t i = 0; i < object->section_count; i++) {
		const struct section *section = &object->sections[i];
		uint32_t *next = section->kind == SECTION_ZERO_PAGE ? &zero_page : &code;

		sections[i] = section->origin;
		if (section->has_origin)
			continue;
		sections[i] = (*next + section->alignment - 1) & -section->alignment;
		*next = sections[i] + section->size;
	}
	for (uint32_t i = 0; i < object->exit_count; i++)
		exits[i] = FIXTURE_EXITS + 2 * i;
	return object_link(object, sections, exits, err);
}

struct assembled fixture_assemble(struct source source, const char *text)
{
	struct assembled result = { 0 };

	source.path = source.path ? source.path : "test.s";
	if (text)
		fixture_write(source.path, text);
	result.object = object_assemble(&source, &result.has_undefined_names, &result.err);
	if (result.object)
		result.program = link_in_order(result.object, &result.err);
	return result;
}

struct assembled fixture_accept(struct source source, const char *text)
{
	struct assembled result = fixture_assemble(source, text);

	if (!result.program)
		fail_msg("%s", result.err.message);
	return result;
}

void assembled_clear(struct assembled *assembled)
{
	program_free(assembled->program);
	object_free(assembled->object);
}

int64_t assembled_symbol(const struct assembled *assembled, const char *name)
{
	const int64_t *value = g_hash_table_lookup(assembled->program->symbols, name);

	return value ? *value : INT64_MIN;
}

static char *describe(const struct assembled *assembled)
{
	if (!assembled->program)
		return g_strconcat("!", assembled->err.message, NULL);

	GString *text = g_string_new(NULL);
	size_t size;
	const uint8_t *bytes = g_bytes_get_data(assembled->program->contents->pdata[0], &size);

	assert_int_equal(size, assembled->object->sections[0].size);
	for (size_t i = 0; i < size; i++)
		g_string_append_printf(text, "%02X", bytes[i]);
	for (size_t i = 0; i < assembled->object->exit_count; i++)
		g_string_append_printf(text, ">%s", assembled->object->exits[i].name);
	return g_string_free(text, false);
}

static bool is_as_expected(const struct assembled *assembled, const char *found,
			   const char *expected)
{
	g_autoptr(GString) unspaced = g_string_new(expected);

	if (expected[0] == '!')
		return assembled->err.class == ERROR_INPUT && !assembled->program &&
		       strstr(found, expected + 1);
	g_string_replace(unspaced, " ", "", 0);
	return strcmp(found, unspaced->str) == 0;
}

void fixture_check(struct source source, const struct example *examples, size_t count)
{
	unsigned failures = 0;

	for (size_t i = 0; i < count; i++) {
		struct assembled assembled = fixture_assemble(source, examples[i].text);
		g_autofree char *found = describe(&assembled);

		if (!is_as_expected(&assembled, found, examples[i].expected)) {
			print_error("%s\n  gives %.300s\n  not %s\n", examples[i].text, found,
				    examples[i].expected);
			failures++;
		}
		assembled_clear(&assembled);
	}
	assert_int_equal(failures, 0);
}

const char *fixture_pick(GRand *random, const char *choices)
{
	g_auto(GStrv) list = g_strsplit(choices, "|", 0);

	return g_intern_string(list[g_rand_int_range(random, 0, (int)g_strv_length(list))]);
}

void fixture_compare(const struct assembled *assembled, const GByteArray *expected,
		     const char *text)
{
	uint32_t seed = test_seed();

	if (!assembled->program) {
		fail_msg("BUSRIG_SEED=%u: %s", seed, assembled->err.message);
		return;
	}

	size_t size, offset = 0;
	const uint8_t *bytes = g_bytes_get_data(assembled->program->contents->pdata[0], &size);
	const GArray *lines = assembled->program->lines;

	for (unsigned i = 0; i < lines->len; i++) {
		struct source_line line = g_array_index(lines, struct source_line, i);

		if (line.address < FIXTURE_CODE)
			continue;
		if (!line.is_instruction || offset + line.size > expected->len ||
		    memcmp(bytes + offset, expected->data + offset, line.size) != 0)
			fail_msg("BUSRIG_SEED=%u: wrong bytes for '%s'", seed,
				 g_strsplit(text, "\n", 0)[line.line - 1]);
		offset += line.size;
	}
	assert_int_equal(offset, expected->len);
	assert_int_equal(size, expected->len);
}
