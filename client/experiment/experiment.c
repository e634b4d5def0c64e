/* SPDX-License-Identifier: MIT */
#include "client/experiment/experiment.h"

static void variant_clear(struct variant *variant)
{
	g_free(variant->name);
	g_free(variant->where);
	g_free(variant->file);
	g_free(variant->command);
	g_strfreev(variant->symbol_files);
	g_free(variant->end);
	g_strfreev(variant->defines);
	g_strfreev(variant->include_dirs);
	g_free(variant->dialect);
	g_free(variant->entry);
	g_free(variant->falls_to);
	g_free(variant->origin);
	g_strfreev(variant->offset);
	g_strfreev(variant->set);
	g_strfreev(variant->broken);
}

static void test_case_clear(struct test_case *test_case)
{
	g_free(test_case->name);
	g_free(test_case->where);
	g_strfreev(test_case->set);
	g_strfreev(test_case->sweep);
	g_strfreev(test_case->expect);
	g_strfreev(test_case->same);
	g_strfreev(test_case->reads);
	g_free(test_case->exit);
	g_free(test_case->setup);
}

void experiment_free(struct experiment *experiment)
{
	if (!experiment)
		return;
	for (size_t i = 0; i < experiment->variant_count; i++)
		variant_clear(&experiment->variants[i]);
	for (size_t i = 0; i < experiment->case_count; i++)
		test_case_clear(&experiment->cases[i]);
	g_free(experiment->variants);
	g_free(experiment->cases);
	g_free(experiment->name);
	g_free(experiment->description);
	g_free(experiment->folder);
	g_free(experiment->manifest_name);
	g_free(experiment->exported_commit);
	g_free(experiment->machines);
	g_strfreev(experiment->exits);
	g_strfreev(experiment->stubs);
	g_free(experiment);
}
