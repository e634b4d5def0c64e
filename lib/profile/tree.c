/* SPDX-License-Identifier: MIT */
/* The call tree. Once it is full, each routine that needs a new node gets one root for all. */
#include "lib/profile/state.h"

static uint32_t add_node(struct profiler *profiler, uint32_t parent, struct routine_entry *entry)
{
	uint32_t index = profiler->node_count++;

	note_change(profiler);
	if ((index & (index - 1)) == 0)
		profiler->nodes = g_renew(struct node, profiler->nodes, 2 * (size_t)index);

	struct node *nodes = profiler->nodes;

	nodes[index] = (struct node){ entry, parent, .sibling = nodes[parent].first_child };
	nodes[parent].first_child = index;
	for (uint32_t outer = parent; outer; outer = nodes[outer].parent)
		nodes[index].is_recursive |= nodes[outer].entry == entry;
	return index;
}

uint32_t tree_child(struct profiler *profiler, uint32_t parent, struct routine_entry *entry)
{
	struct node *nodes = profiler->nodes;

	/* A routine that calls itself stays in its node. */
	if (nodes[parent].entry == entry)
		return parent;
	for (uint32_t child = nodes[parent].first_child; child; child = nodes[child].sibling) {
		if (nodes[child].entry == entry)
			return child;
	}
	if (profiler->node_count < MAX_NODES)
		return add_node(profiler, parent, entry);
	if (!entry->is_routine)
		return parent;
	profiler->is_tree_full = true;
	if (!entry->spare_node)
		entry->spare_node = add_node(profiler, 0, entry);
	return entry->spare_node;
}

uint32_t tree_scope_node(struct profiler *profiler, uint32_t base, struct scope *scope)
{
	struct scope *stale[MAX_INLINE_DEPTH];
	size_t count = 0;

	for (; scope && scope->base != base; scope = scope->outer)
		stale[count++] = scope;

	uint32_t node = scope ? scope->node : base;

	while (count-- > 0) {
		stale[count]->base = base;
		node = stale[count]->node = tree_child(profiler, node, stale[count]->entry);
	}
	return node;
}
