/* SPDX-License-Identifier: MIT */
/* Expressions in manifests and on the command line. */

#include "client/asm/parse.h"
#include "client/asm/pasted.h"
#include "client/asm/pool.h"
#include "client/asm/symbols.h"
#include "lib/base/plain_text.h"

struct known_names {
	GHashTable *symbols;
	GPtrArray *pool;
};

static bool bind_name(void *context, struct expression *name, struct error *err)
{
	const struct known_names *known = context;
	const char *match = symbols_match(known->symbols, name->name);

	if (!match)
		return error_set(err, ERROR_INPUT,
				 "'%s' is not defined; write a number ($FF for hex), or define it",
				 name->name);

	const int64_t *value = g_hash_table_lookup(known->symbols, match);

	name->left = expression_number(known->pool, *value);
	return true;
}

bool expression_evaluate(const char *written, GHashTable *symbols, int64_t *value,
			 struct error *err)
{
	g_autoptr(GPtrArray) pool = pool_new();
	g_autofree char *text = pasted_straighten(plain_text(g_strdup(written)));
	g_autofree struct token *tokens = tokens_read(text, CPU_68000);
	struct span span = span_to_end(tokens);
	struct known_names known = { symbols, pool };
	struct expression_reader reader = {
		.dialect = &dialect_plain, .pool = pool, .on_name = bind_name, .context = &known
	};
	struct value result;

	if (text[span.end->column])
		return error_set(err, ERROR_INPUT, "cannot read '%s' at '%s': expected one value",
				 text, text + span.end->column);

	const struct expression *expression = expression_parse(&reader, span, err);

	if (!expression)
		return false;
	if (!expression_value(expression, &(struct evaluation){ 0 }, &result, err))
		return error_prefix(err, "'%s'", text);
	*value = result.number;
	return true;
}
