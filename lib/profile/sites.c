/* SPDX-License-Identifier: MIT */
/* The instructions that have run, and the places where routines may start. */
#include "lib/profile/state.h"

/* Only a crashed program runs through more. */
#define MAX_SITES 0x80000

static struct site blank_site(uint32_t address)
{
	return (struct site){ .code = UINT32_MAX,
			      .marks = UINT32_MAX << FIRST_WAIT_BIT,
			      .patience = 1,
			      .address = address };
}

static guint hash_scope(const void *key)
{
	const struct scope *scope = key;

	return g_direct_hash(scope->outer) * 31 + g_direct_hash(scope->entry);
}

static gboolean are_scopes_equal(const void *first, const void *second)
{
	const struct scope *one = first, *other = second;

	return one->outer == other->outer && one->entry == other->entry;
}

void sites_start(struct profiler *profiler)
{
	struct arena *arena = profiler->arena;

	profiler->pages = arena_take(arena, g_new0(struct site **, PAGE_COUNT));
	profiler->sites = ARENA_ADOPT(arena, g_ptr_array_new(), g_ptr_array_unref);
	profiler->entries = ARENA_ADOPT(arena, g_ptr_array_new(), g_ptr_array_unref);
	profiler->routine_starts =
		ARENA_ADOPT(arena, g_array_new(false, false, sizeof(uint32_t)), g_array_unref);
	profiler->inlined =
		ARENA_ADOPT(arena, g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_unref);
	profiler->scopes = ARENA_ADOPT(arena, g_hash_table_new(hash_scope, are_scopes_equal),
				       g_hash_table_unref);
	profiler->unseen = blank_site(0);
	profiler->site = &profiler->unseen;
	profiler->outside = entry_new(profiler, STEP_NO_ADDRESS, "(outside any call)");
	profiler->unknown = entry_new(profiler, STEP_NO_ADDRESS, "(unknown)");
	profiler->filing = entry_new(profiler, STEP_NO_ADDRESS, "(filing system)");
}

struct routine_entry *entry_new(struct profiler *profiler, uint32_t address, const char *name)
{
	struct routine_entry *entry = arena_alloc(profiler->arena, sizeof(*entry));

	*entry = (struct routine_entry){ address, .name = name, .is_routine = name };
	g_ptr_array_add(profiler->entries, entry);
	note_change(profiler);
	return entry;
}

struct routine_entry *entry_at(struct profiler *profiler, struct site *site)
{
	if (site == &profiler->surplus)
		return profiler->outside;
	if (is_filing_address(profiler, site->address))
		return profiler->filing;
	if (!site->entry) {
		site->entry = entry_new(profiler, site->address, NULL);
		site->entry->label = code_map_label(profiler->map, site->address);
		site->marks |= MARK_ENTRY;
	}
	return site->entry;
}

static size_t starts_through(const struct profiler *profiler, uint32_t address)
{
	const uint32_t *starts = (void *)profiler->routine_starts->data;
	size_t low = 0, high = profiler->routine_starts->len;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (starts[middle] <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct extent extent_at(const struct profiler *profiler, uint32_t address)
{
	const uint32_t *starts = (void *)profiler->routine_starts->data;
	size_t next = starts_through(profiler, address);
	uint32_t low = next ? starts[next - 1] : 0;

	return (struct extent){
		low, (next < profiler->routine_starts->len ? starts[next] : UINT32_MAX) - low
	};
}

struct extent site_extent(const struct profiler *profiler, struct site *site)
{
	if (site->extent_starts != profiler->routine_starts->len || !site->extent.span) {
		site->extent = extent_at(profiler, site->address);
		site->extent_starts = profiler->routine_starts->len;
	}
	return site->extent;
}

void entry_confirm(struct profiler *profiler, struct site *site)
{
	struct routine_entry *entry = entry_at(profiler, site);

	if (entry->is_routine)
		return;
	/* It was given up on, and its arrivals went uncounted. */
	if (!(site->marks & MARK_ENTRY) && !entry->is_looped_to)
		entry->totals.calls = site->totals[0].count + site->totals[1].count;
	entry->is_routine = true;
	note_change(profiler);
	site->marks |= MARK_ENTRY;
	g_array_insert_val(profiler->routine_starts, (guint)starts_through(profiler, site->address),
			   site->address);
}

static struct scope *scope_within(struct profiler *profiler, struct scope *outer, const char *name,
				  uint32_t address)
{
	struct scope wanted = { outer, .entry = g_hash_table_lookup(profiler->inlined, name) },
		     *scope;

	if (!wanted.entry) {
		wanted.entry = entry_new(profiler, address, name);
		wanted.entry->is_inlined = true;
		g_hash_table_insert(profiler->inlined, (void *)name, wanted.entry);
	}
	scope = g_hash_table_lookup(profiler->scopes, &wanted);
	if (!scope) {
		scope = arena_copy(profiler->arena, &wanted, sizeof(wanted));
		g_hash_table_add(profiler->scopes, scope);
	}
	return scope;
}

static void add_scopes(struct profiler *profiler, struct site *site)
{
	const struct map_inline *inlines[MAX_INLINE_DEPTH];
	size_t count = code_map_inlines(profiler->map, site->address, inlines);

	for (size_t i = 0; i < count; i++) {
		uint32_t start = code_map_address(profiler->map, &inlines[i]->place);
		bool starts =
			inlines[i]->is_entry && !((start ^ site->address) & profiler->address_mask);

		site->scope = scope_within(profiler, site->scope, inlines[i]->name, site->address);
		site->inlined_calls = starts ? site->inlined_calls + 1 : 0;
	}
	site->marks |= site->inlined_calls ? MARK_INLINED_CALL : 0;
}

static void add_label(struct profiler *profiler, struct site *site)
{
	const struct map_label *label = code_map_label(profiler->map, site->address);

	if (label && label->kind == LABEL_FUNCTION)
		entry_confirm(profiler, site);
	else if (label && label->kind != LABEL_LOCAL &&
		 !code_map_is_inside_function(profiler->map, site->address))
		entry_at(profiler, site);
	FOR_EACH (place, profiler->config.idle_routines) {
		uint32_t address = code_map_address(profiler->map, place);
		bool are_banked = MIN(address, site->address) > profiler->address_mask;

		if (address == STEP_NO_ADDRESS ||
		    (address ^ site->address) & (are_banked ? UINT32_MAX : profiler->address_mask))
			continue;
		entry_confirm(profiler, site);
		site->entry->is_idle = true;
		*step_pause_of(&profiler->stream, site->address) = site->address;
	}
}

void site_take_code(struct profiler *profiler, struct site *site, const struct cpu_step *step)
{
	/* Other code has been loaded over it. */
	if (site->code != UINT32_MAX) {
		site->marks = (site->marks & ~(uint32_t)MARK_WAIT) | UINT32_MAX << FIRST_WAIT_BIT;
		site->wait = NULL;
		site->patience = MIN(site->patience, 1);
	}
	site->code = step->code & STEP_OPCODE;
	site->flow = (uint8_t)profiler->instructions->flow(site->code);
	site->operand = step->read;
	note_change(profiler);
}

struct site *site_at(struct profiler *profiler, uint32_t address)
{
	struct site ***page = &profiler->pages[(address >> STEP_PAGE_BITS) % PAGE_COUNT];
	struct site *site = site_find(profiler, address);

	if (site)
		return site;
	if (profiler->sites->len == MAX_SITES) {
		profiler->surplus = blank_site(address);
		return &profiler->surplus;
	}
	if (!*page)
		*page = arena_take(profiler->arena, g_new0(struct site *, PAGE_SITES));
	site = arena_alloc(profiler->arena, sizeof(*site));
	*site = blank_site(address);
	(*page)[address % PAGE_SITES] = site;
	g_ptr_array_add(profiler->sites, site);
	if (is_filing_address(profiler, address))
		return site;
	add_label(profiler, site);
	add_scopes(profiler, site);
	return site;
}

static int compare_addresses(const void *first, const void *second)
{
	const struct address_cost *one = first, *other = second;

	return (one->address > other->address) - (one->address < other->address);
}

GArray *profiler_list_addresses(const struct profiler *profiler)
{
	GArray *list = g_array_new(false, false, sizeof(struct address_cost));

	for (guint i = 0; i < profiler->sites->len; i++) {
		const struct site *site = profiler->sites->pdata[i];
		const struct site_totals *busy = &site->totals[0], *idle = &site->totals[1];
		const struct node *node = &profiler->nodes[site->node];

		if (busy->count + idle->count == 0)
			continue;
		while (node->parent && (!node->entry->is_routine || node->entry->is_inlined))
			node = &profiler->nodes[node->parent];

		struct address_cost cost = {
			.address = site->address,
			.routine = node->entry->address,
			.bytes = site->code | site->operand << 8,
			.count = busy->count + idle->count,
			.cycles = busy->cycles + idle->cycles,
			.stalls = busy->clocks + idle->clocks - busy->cycles - idle->cycles,
		};

		g_array_append_val(list, cost);
	}
	g_array_sort(list, compare_addresses);
	return list;
}
