/* SPDX-License-Identifier: MIT */
#include "client/build/product.h"

#include "client/asm/inputs.h"
#include "client/build/build.h"
#include "client/build/cache.h"
#include "client/build/cache_key.h"
#include "lib/job/record.h"

/* An entry of the cache: the inputs, the build's id, whether it needs the OS, and a packed plan. */
#define ENTRY_TYPE "(" INPUTS_TYPE "sbay)"
/* The JSON and the ROMs. */
#define PLAN_TYPE "(ayaay)"

struct product *product_new(const struct experiment *experiment, const struct machine *machine)
{
	struct product *product = g_new0(struct product, 1);

	product->experiment = experiment;
	product->machine = machine;
	product->roms = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	return product;
}

void product_free(struct product *product)
{
	g_free(product->build_id);
	g_clear_pointer(&product->sources, g_ptr_array_unref);
	json_decref(product->origin);
	g_bytes_unref(product->packed);
	json_decref(product->json);
	g_ptr_array_unref(product->roms);
	g_free(product);
}

/* An exported commit is in a new folder each time, so it would never be found again. */
static bool make_key(const struct product *product, struct hash *key)
{
	return !product->experiment->exported_commit &&
	       cache_key_make(product->experiment, product->machine, key);
}

bool product_recall(struct product *product)
{
	struct hash key;
	g_autoptr(GVariant) entry = make_key(product, &key) ? cache_find(&key, ENTRY_TYPE) : NULL;

	if (!entry)
		return false;

	g_autoptr(GVariant) inputs = NULL;
	g_autoptr(GVariant) packed = NULL;
	const char *build_id;
	gboolean needs_os;

	g_variant_get(entry, "(@" INPUTS_TYPE "&sb@ay)", &inputs, &build_id, &needs_os, &packed);
	if (!inputs_are_unchanged(inputs))
		return false;
	product->build_id = g_strdup(build_id);
	product->is_recalled = true;
	product->needs_os = needs_os;
	product->sources = inputs_list_files(inputs);
	product->packed = g_variant_get_data_as_bytes(packed);
	return true;
}

static GVariant *bytestring_of(GBytes *bytes)
{
	return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, true);
}

static GBytes *pack_plan(const struct product *product)
{
	g_autofree char *text = json_dumps(product->json, JSON_COMPACT);
	GVariantBuilder roms;

	g_variant_builder_init(&roms, G_VARIANT_TYPE_BYTESTRING_ARRAY);
	for (unsigned i = 0; i < product->roms->len; i++)
		g_variant_builder_add_value(&roms, bytestring_of(product->roms->pdata[i]));
	return cache_pack(g_variant_new("(^ayaay)", text ? text : "", &roms));
}

static bool unpack_plan(struct product *product, struct error *err)
{
	g_autoptr(GVariant) plan = cache_unpack(g_bytes_get_data(product->packed, NULL),
						g_bytes_get_size(product->packed), PLAN_TYPE, err);

	if (!plan)
		return false;

	g_autoptr(GVariant) roms = NULL;
	const char *text;

	g_variant_get(plan, "(^&ay@aay)", &text, &roms);
	for (size_t i = 0; i < g_variant_n_children(roms); i++) {
		g_autoptr(GVariant) rom = g_variant_get_child_value(roms, i);

		g_ptr_array_add(product->roms, g_variant_get_data_as_bytes(rom));
	}
	product->json = json_loads(text, 0, NULL);
	return true;
}

static void remember(const struct product *product, const struct hash *key, GVariant *inputs)
{
	g_autoptr(GBytes) packed = pack_plan(product);

	cache_add(key, g_variant_new("(@" INPUTS_TYPE "sb@ay)", inputs, product->build_id,
				     product->needs_os, bytestring_of(packed)));
}

bool product_build(struct product *product, struct error *err)
{
	struct hash key;
	bool has_key = make_key(product, &key) && cache_is_usable();

	inputs_begin();
	product->json = build_draft(product->experiment, product->machine, product->roms, err);

	g_autoptr(GVariant) inputs = inputs_end();

	if (!product->json)
		return false;
	product->build_id = g_uuid_string_random();
	product->needs_os = plan_kind_needs_os(record_text(product->json, "kind"));
	product->sources = inputs ? inputs_list_files(inputs) : NULL;
	if (has_key && inputs)
		remember(product, &key, inputs);
	return true;
}

GPtrArray *products_open(const GPtrArray *products, struct error *err)
{
	g_autoptr(GPtrArray) plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free);

	for (unsigned i = 0; i < products->len; i++) {
		struct product *product = products->pdata[i];

		if (!product->json && !unpack_plan(product, err))
			return NULL;
		json_object_update(product->json, product->origin);
		g_ptr_array_add(plans, plan_new(product->json, product->roms, err));
		if (!plans->pdata[i])
			return NULL;
	}
	return g_steal_pointer(&plans);
}
