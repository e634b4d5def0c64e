/* SPDX-License-Identifier: MIT */
/* The directives that make data, space and names. */

#include <string.h>

#include "client/asm/m68k/assembly.h"

#define ADDRESS_LIMIT (INT64_C(1) << 32)
#define MAX_ALIGNMENT (1 << 20)

struct job {
	struct assembly *assembly;
	const struct statement *statement;
	GArray *items; /* The operands. */
	enum field_kind kind;
	struct error *err;
};

struct directive {
	const char *names;
	bool (*run)(const struct job *job);
	unsigned least_items, most_items;
	bool owns_label; /* The label is not simply the address before the line. */
};

static bool item_value(const struct job *job, unsigned index, int64_t stand_in, int64_t *value)
{
	return names_evaluate_now(job->assembly, span_at(job->items, index), UINT32_MAX, stand_in,
				  value, job->err);
}

static int64_t current_position(const struct job *job)
{
	const struct section *section = &assembly_part(job->assembly)->section;

	return (int64_t)section->origin + section->size;
}

static bool define_label(const struct job *job)
{
	return !span_length(job->statement->label) ||
	       names_define_label(job->assembly, job->statement, job->err);
}

static bool check_even(const struct job *job, int64_t position)
{
	if (job->kind == FIELD_BYTE || position % 2 == 0 ||
	    job->assembly->dialect->flags & DIALECT_HAS_ODD_WORDS)
		return true;
	return error_set(job->err, ERROR_INPUT,
			 "this word is at an odd address, where only some assemblers pad; put "
			 "'even' or a spare byte before it, or give --dialect");
}

static bool reserve(const struct job *job, int64_t size)
{
	struct assembly *assembly = job->assembly;

	return unit_grow(assembly->unit, assembly->part, size, assembly->place, false, job->err);
}

static bool add_text(const struct job *job, const struct token *string)
{
	g_autofree char *text = token_unquote(string);
	size_t length = strlen(text);

	if (strchr(text, '\\') || !g_str_is_ascii(text))
		return error_set(job->err, ERROR_INPUT,
				 "assemblers differ on backslashes and on characters outside "
				 "ASCII; write those bytes as numbers");

	uint8_t *bytes = assembly_emit(job->assembly, (int64_t)length, false, job->err);

	return bytes && memcpy(bytes, text, length);
}

static bool uses_current_address(struct span item)
{
	for (const struct token *token = item.first; token < item.end; token++) {
		if (token_is(token, "*") && token[-1].kind == TOKEN_SIGN &&
		    !token_is(token - 1, ")"))
			return true;
	}
	return false;
}

static bool add_value(const struct job *job, struct span item)
{
	struct assembly *assembly = job->assembly;
	struct part *part = assembly_part(assembly);
	struct field field = { .kind = job->kind, .offset = part->section.size };
	int64_t number;

	if (!assembly_emit(assembly, field_size(job->kind), false, job->err))
		return false;
	/* Tables of plain numbers can be large, and need no trees. */
	if (span_length(item) == 1 && number_parse(item.first, &number) &&
	    field_fits(job->kind, number))
		return field_store(&field, number, part->bytes->data, job->err);
	if (field.offset != assembly->statement_offset && uses_current_address(item))
		return error_set(job->err, ERROR_INPUT,
				 "assemblers differ on * after the first item of a list; give "
				 "each item a line of its own");

	struct expression *value = names_parse(assembly, item, job->err);

	if (value)
		assembly_add_field(assembly, job->kind, field.offset, value, USE_TABLE);
	return value;
}

static bool fill(const struct job *job, struct span count_item, const struct span *value_item)
{
	unsigned size = field_size(job->kind);
	int64_t count, value = 0;

	if (!names_evaluate_now(job->assembly, count_item, UINT32_MAX, 0, &count, job->err) ||
	    (value_item &&
	     !names_evaluate_now(job->assembly, *value_item, UINT32_MAX, 0, &value, job->err)))
		return false;
	if (!field_fits(job->kind, value))
		return error_set(job->err, ERROR_INPUT, "the value to fill with does not fit");

	uint8_t *bytes =
		assembly_emit(job->assembly, CLAMP(count, -1, INT32_MAX) * size, false, job->err);

	for (uint32_t i = 0; bytes && i < count; i++)
		field_store(&(struct field){ .kind = job->kind, .offset = i * size }, value, bytes,
			    job->err);
	return bytes;
}

static bool add_item(const struct job *job, struct span item)
{
	const struct token *close = item.first;
	bool is_string = span_length(item) == 1 && item.first->kind == TOKEN_STRING;

	if (is_string && job->kind == FIELD_BYTE)
		return add_text(job, item.first);
	if (is_string && item.first->text[0] == '"' && strlen(item.first->text) > 3)
		return error_set(job->err, ERROR_INPUT,
				 "assemblers differ on \"text\" in words; use dc.b, or single "
				 "quotes for one value");
	/* AS repeats a value with [count]value. */
	while (token_is(item.first, "[") && close < item.end && !token_is(close, "]"))
		close++;
	if (close > item.first && close + 1 < item.end &&
	    (close[1].kind != TOKEN_SIGN || token_is(close + 1, "(")))
		return fill(job, (struct span){ item.first + 1, close },
			    &(struct span){ close + 1, item.end });
	if (close > item.first)
		return error_set(job->err, ERROR_INPUT, "write [COUNT](VALUE), or round brackets");
	return add_value(job, item);
}

static bool run_constants(const struct job *job)
{
	bool ok = check_even(job, current_position(job));

	for (unsigned i = 0; ok && i < job->items->len; i++)
		ok = add_item(job, span_at(job->items, i));
	return ok;
}

static bool run_block(const struct job *job)
{
	return check_even(job, current_position(job)) &&
	       fill(job, span_at(job->items, 0),
		    job->items->len > 1 ? &g_array_index(job->items, struct span, 1) : NULL);
}

static bool run_space(const struct job *job)
{
	int64_t count;

	if (!item_value(job, 0, 2, &count))
		return false;
	/* "ds.w 0" is an old way to write "even". */
	if (count == 0 && job->kind != FIELD_BYTE)
		return reserve(job, current_position(job) % 2) && define_label(job);
	return check_even(job, current_position(job)) && define_label(job) &&
	       reserve(job, CLAMP(count, -1, INT32_MAX) * field_size(job->kind));
}

static bool run_align(const struct job *job)
{
	const struct token *name = job->statement->operation;
	struct section *section = &assembly_part(job->assembly)->section;
	int64_t boundary = 2, offset = 0;

	if ((job->items->len && !item_value(job, job->items->len - 1, 2, &boundary)) ||
	    (job->items->len > 1 && !item_value(job, 0, 0, &offset)))
		return false;
	if (token_is(name, "align") && job->assembly->dialect->flags & DIALECT_ALIGNS_BY_BITS)
		boundary = INT64_C(1) << CLAMP(boundary, 0, 31);
	if (boundary < 1 || boundary > MAX_ALIGNMENT || boundary & (boundary - 1) || offset < 0 ||
	    offset >= boundary)
		return error_set(job->err, ERROR_INPUT,
				 "an alignment is a power of two up to $%X, and cnop's offset is "
				 "less than it",
				 MAX_ALIGNMENT);
	if (!section->has_origin)
		section->alignment = MAX(section->alignment, (uint32_t)boundary);
	return reserve(job, (offset - current_position(job)) & (boundary - 1));
}

static bool run_origin(const struct job *job)
{
	struct assembly *assembly = job->assembly;
	int64_t origin;

	if (!item_value(job, 0, 0, &origin))
		return false;
	if (origin < INT32_MIN || origin >= ADDRESS_LIMIT)
		return error_set(job->err, ERROR_INPUT, "the origin is not a 32-bit address");

	g_autofree char *name = g_strdup_printf("org $%X", (uint32_t)origin);

	if (!assembly_start_part(assembly, name, SECTION_CODE, job->err))
		return false;
	assembly_part(assembly)->section.has_origin = true;
	assembly_part(assembly)->section.origin = (uint32_t)origin;
	return define_label(job);
}

static bool run_section(const struct job *job)
{
	struct assembly *assembly = job->assembly;
	g_autofree char *name = span_text(span_at(job->items, 0));
	const struct token *type = span_at(job->items, MIN(job->items->len - 1, 1)).first;
	enum section_kind kind = token_is_in(type, "bss .bss bss_c bss_f")	 ? SECTION_BSS
				 : token_is_in(type, "data .data data_c data_f") ? SECTION_DATA
										 : SECTION_CODE;

	for (unsigned i = 0; i < assembly->unit->parts->len; i++) {
		if (g_ascii_strcasecmp(unit_part(assembly->unit, i)->section.name, name) == 0) {
			assembly->part = i;
			return true;
		}
	}
	return assembly_start_part(assembly, name, kind, job->err);
}

char *directive_find_file(const struct assembly *assembly, struct span name, struct error *err)
{
	if (!span_length(name)) {
		error_set(err, ERROR_INPUT, "the name of the file is missing");
		return NULL;
	}

	bool is_quoted = span_length(name) == 1 && name.first->kind == TOKEN_STRING;
	g_autofree char *text = is_quoted ? token_unquote(name.first) : span_text(name);

	return text_find_include(assembly->source, text, assembly->place, err);
}

static bool run_binary(const struct job *job)
{
	g_autofree char *path =
		directive_find_file(job->assembly, span_at(job->items, 0), job->err);
	size_t size = 0;
	g_autofree char *contents = path ? text_read_bytes(path, &size, job->err) : NULL;
	int64_t start = 0, length;

	if (!contents || (job->items->len > 1 && !item_value(job, 1, 0, &start)))
		return false;
	length = (int64_t)size - MAX(start, 0);
	if (job->items->len > 2 && !item_value(job, 2, 0, &length))
		return false;
	if (start < 0 || length < 0 || length > (int64_t)size - start)
		return error_set(job->err, ERROR_INPUT,
				 "%s has %zu bytes, so that start and length are outside it", path,
				 size);

	uint8_t *bytes = assembly_emit(job->assembly, length, false, job->err);

	return bytes && memcpy(bytes, contents + start, (size_t)length);
}

static bool name_value(const struct job *job, struct expression *value, bool is_variable)
{
	const struct span label = job->statement->label;

	if (!span_length(label) || label.first->kind != TOKEN_NAME)
		return error_set(job->err, ERROR_INPUT, "'%s' needs a name before it%s",
				 job->statement->operation->text,
				 span_length(label) ? "" : "; write an origin with org");
	return names_define(job->assembly, label.first->text, value, is_variable, job->err);
}

static bool run_equate(const struct job *job)
{
	struct expression *value = names_parse(job->assembly, span_at(job->items, 0), job->err);

	return value && name_value(job, value, !token_is(job->statement->operation, "equ"));
}

static bool run_rs_set(const struct job *job)
{
	int64_t start = 0;
	bool ok = !job->items->len || item_value(job, 0, 0, &start);

	job->assembly->rs_counter = CLAMP(start, -ADDRESS_LIMIT, ADDRESS_LIMIT);
	return ok;
}

static bool run_rs(const struct job *job)
{
	struct assembly *assembly = job->assembly;
	int64_t count;

	if (!item_value(job, 0, 2, &count))
		return false;
	if (count != (int32_t)count)
		return error_set(job->err, ERROR_INPUT, "the count does not fit in 32 bits");
	if (!check_even(job, assembly->rs_counter))
		return false;

	struct expression *offset = expression_number(assembly->unit->pool, assembly->rs_counter);

	assembly->rs_counter += count * field_size(job->kind);
	return !span_length(job->statement->label) || name_value(job, offset, false);
}

static bool run_cpu(const struct job *job)
{
	return token_is_in(job->statement->operands.first, "68000 mc68000") ||
	       error_set(job->err, ERROR_INPUT, "only 68000 code can be timed on this machine");
}

static bool run_failure(const struct job *job)
{
	g_autofree char *text = span_text(job->statement->operands);

	return error_set(job->err, ERROR_INPUT, "the source stops itself: %s", text);
}

static bool run_nothing(const struct job *job)
{
	(void)job;
	return true;
}

static bool run_refusal(const struct job *job)
{
	return error_set(job->err, ERROR_INPUT,
			 "the directive '%s' is not supported; write its result out, as your own "
			 "assembler's listing shows it",
			 job->statement->operation->text);
}

static const struct directive directives[] = {
	{ "dc", run_constants, 1, UINT_MAX, false },
	{ "dcb blk", run_block, 1, 2, false },
	{ "ds", run_space, 1, 1, true },
	{ "equ = set :=", run_equate, 1, 1, true },
	{ "rs", run_rs, 1, 1, true },
	{ "rsreset", run_rs_set, 0, 0, false },
	{ "rsset", run_rs_set, 1, 1, false },
	{ "even", run_align, 0, 0, false },
	{ "align", run_align, 1, 1, false },
	{ "cnop", run_align, 2, 2, false },
	{ "org", run_origin, 1, 1, true },
	{ "section", run_section, 1, 3, false },
	{ "incbin binclude", run_binary, 1, 3, false },
	{ "cpu", run_cpu, 1, 1, false },
	{ "fail fatal", run_failure, 0, UINT_MAX, false },
	{ "xdef xref nolist listing supmode incdir printt printv", run_nothing, 0, UINT_MAX,
	  false },
	{ "function equr reg equs", run_refusal, 0, UINT_MAX, true },
	{ "phase dephase obj objend irp irpc while switch charset opt padding", run_refusal, 0,
	  UINT_MAX, false },
};

static const struct directive *find(const struct token *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
		if (token_is_in(name, directives[i].names))
			return &directives[i];
	}
	return NULL;
}

bool directive_exists(const struct token *name)
{
	return find(name) || token_is_in(name, reader_directives);
}

bool directive_owns_label(const struct token *name)
{
	return find(name) && find(name)->owns_label;
}

bool directive_run(struct assembly *assembly, const struct statement *statement, struct error *err)
{
	const struct directive *directive = find(statement->operation);
	g_autoptr(GArray) items = span_split(statement->operands);
	struct job job = { assembly, statement, items, FIELD_WORD, err };

	if (!directive || statement->size == 's')
		return error_set(err, ERROR_INPUT, "'%s' is not a directive, or not with that size",
				 statement->operation->text);
	if (items->len < directive->least_items || items->len > directive->most_items)
		return error_set(err, ERROR_INPUT,
				 "'%s' has too %s operands; if it is a label, add a colon",
				 statement->operation->text,
				 items->len < directive->least_items ? "few" : "many");
	if (statement->size && statement->size != 'w')
		job.kind = statement->size == 'b' ? FIELD_BYTE : FIELD_LONG;
	return (directive->owns_label || define_label(&job)) && directive->run(&job);
}
