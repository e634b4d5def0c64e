/* SPDX-License-Identifier: MIT */
#include "lib/job/plan.h"

#include "lib/base/hash.h"

static bool unpack(json_t *json, struct error *err, const char *format, ...)
{
	va_list arguments;
	json_error_t cause;

	va_start(arguments, format);
	int status = json_vunpack_ex(json, &cause, 0, format, arguments);
	va_end(arguments);
	return status == 0 || error_set(err, ERROR_INPUT, "%s", cause.text);
}

static bool require(bool condition, const char *member, struct error *err)
{
	return condition || error_set(err, ERROR_INPUT, "impossible value in '%s'", member);
}

static bool within(json_int_t value, json_int_t least, json_int_t most)
{
	return value >= least && value <= most;
}

/* Leaves `*bytes` NULL when there is no text. */
static bool read_bytes(const char *base64, size_t size, GBytes **bytes, const char *member,
		       struct error *err)
{
	size_t found;

	if (!base64)
		return true;

	uint8_t *data = g_base64_decode(base64, &found);

	*bytes = g_bytes_new_take(data, found);
	return require(found == size, member, err);
}

static bool read_variant(struct plan_variant *variant, json_t *json, struct error *err)
{
	return unpack(json, err, "{s?o, s:s, s:s, s:I, s:I, s:o, s?s}", "details",
		      &variant->details, "name", &variant->name, "code_hash", &variant->code_hash,
		      "bytes", &variant->bytes, "ram", &variant->ram, "zero_page",
		      &variant->zero_page, "over_budget", &variant->over_budget) &&
	       require(json_is_integer(variant->zero_page) || json_is_null(variant->zero_page),
		       "zero_page", err);
}

static bool read_axes(struct plan_series *series, struct error *err)
{
	json_int_t inputs = 1;

	series->axis_count = json_array_size(series->axes_json);
	if (!require(json_is_array(series->axes_json) && series->axis_count <= PLAN_MAX_AXES,
		     "axes", err))
		return false;
	for (size_t i = 0; i < series->axis_count; i++) {
		struct plan_axis axis;

		if (!unpack(json_array_get(series->axes_json, i), err, "{s:s, s:I, s:I, s:I}",
			    "name", &axis.name, "first", &axis.first, "step", &axis.step, "count",
			    &axis.count) ||
		    !require(within(axis.count, 1, PLAN_MAX_INPUTS / inputs) &&
				     within(axis.first, INT32_MIN, UINT32_MAX) &&
				     within(axis.step, -(json_int_t)UINT32_MAX, UINT32_MAX),
			     "axes", err))
			return false;
		inputs *= axis.count;
	}
	series->input_count = (uint32_t)inputs;
	return true;
}

static bool read_outputs(struct plan_series *series, json_t *outputs, struct error *err)
{
	series->output_count = json_array_size(outputs);
	series->outputs = g_new0(struct plan_output, series->output_count);
	for (size_t i = 0; i < series->output_count; i++) {
		struct plan_output *output = &series->outputs[i];
		const char *expected = NULL;

		if (!unpack(json_array_get(outputs, i), err, "{s:s, s:I, s:I, s?s}", "name",
			    &output->name, "size", &output->size, "mask", &output->mask, "expected",
			    &expected) ||
		    !require(within(output->size, 1, UINT16_MAX), "outputs", err) ||
		    !read_bytes(expected, (size_t)output->size, &output->expected, "expected", err))
			return false;
		series->output_size += (size_t)output->size;
	}
	return true;
}

static bool read_findings(struct plan_findings *findings, json_t *json, struct error *err)
{
	return unpack(json, err, "{s?s, s?s, s?s, s?s, s?s, s?b, s?b}", "refusal",
		      &findings->refusal, "mistake", &findings->mistake, "remark",
		      &findings->remark, "hidden_cycles", &findings->hidden_cycles, "unmodelled",
		      &findings->unmodelled, "is_untimed", &findings->is_untimed, "is_steered",
		      &findings->is_steered);
}

static bool read_series(struct plan *plan, struct plan_series *series, json_t *json,
			struct error *err)
{
	json_int_t variant, reference;
	json_t *outputs, *findings;
	const char *writes = NULL;

	if (!unpack(json, err,
		    "{s:I, s:I, s:s, s:o, s:b, s:b, s?s, s:I, s:I, s:F, s:o, s:o, s?s, s:o, s?s}",
		    "variant", &variant, "reference", &reference, "case", &series->case_name,
		    "weight", &series->weight, "is_broken", &series->is_broken, "is_varying",
		    &series->is_varying, "exit", &series->exit, "max_cycles", &series->max_cycles,
		    "max_elapsed", &series->max_elapsed, "timeout_s", &series->timeout_s, "axes",
		    &series->axes_json, "outputs", &outputs, "writes", &writes, "findings",
		    &findings, "inputs_hash", &series->inputs_hash) ||
	    !require(within(variant, 0, (json_int_t)plan->variant_count - 1), "variant", err) ||
	    !require(within(reference, 0, (json_int_t)plan->series_count - 1), "reference", err) ||
	    !require(json_is_number(series->weight) || json_is_null(series->weight), "weight",
		     err) ||
	    !require(series->timeout_s > 0 && series->timeout_s <= PLAN_MAX_TIMEOUT_S, "timeout_s",
		     err))
		return false;
	series->variant = &plan->variants[variant];
	series->reference = &plan->series[reference];
	return read_axes(series, err) && read_outputs(series, outputs, err) &&
	       read_bytes(writes, sizeof(uint32_t) * series->input_count, &series->writes, "writes",
			  err) &&
	       read_findings(&series->findings, findings, err);
}

static bool matches_reference(const struct plan_series *series)
{
	const struct plan_series *reference = series->reference;

	if (reference->reference != reference || series->input_count != reference->input_count ||
	    series->output_count != reference->output_count ||
	    !series->writes != !reference->writes)
		return false;
	for (size_t i = 0; i < series->output_count; i++)
		if (series->outputs[i].size != reference->outputs[i].size)
			return false;
	return true;
}

static bool check_series(const struct plan *plan, struct error *err)
{
	uint64_t inputs = 0, output_bytes = 0;

	for (size_t i = 0; i < plan->series_count; i++) {
		const struct plan_series *series = &plan->series[i];

		inputs += series->input_count;
		output_bytes += series->input_count * series->output_size;
		if (!require(matches_reference(series), "reference", err) ||
		    !require(inputs <= PLAN_MAX_INPUTS, "axes", err) ||
		    !require(output_bytes <= PLAN_MAX_OUTPUT_BYTES, "outputs", err))
			return false;
	}
	return true;
}

static bool read_segment(const struct plan *plan, struct plan_segment *segment, json_t *json,
			 json_t *programs, struct error *err)
{
	json_int_t series, program;

	if (!unpack(json, err, "{s?I, s?I, s:I, s:I, s:I, s:I, s:I, s:b}", "listed_input",
		    &segment->listed_input, "script", &segment->script, "series", &series,
		    "program", &program, "first_input", &segment->first_input, "input_count",
		    &segment->input_count, "passes", &segment->passes, "has_setup",
		    &segment->has_setup) ||
	    !require(within(series, 0, (json_int_t)plan->series_count - 1), "series", err) ||
	    !unpack(json_array_get(programs, (size_t)program), err, "{s?[II], s:o, s:o}",
		    "uncounted_return", &segment->return_cycles, &segment->return_accesses, "exits",
		    &segment->exits, "lines", &segment->lines))
		return false;
	segment->series = &plan->series[series];

	json_int_t inputs = segment->series->input_count;

	return require(within(segment->first_input, 0, inputs - 1) &&
			       within(segment->input_count, 1, inputs - segment->first_input),
		       "input_count", err) &&
	       require(within(segment->listed_input, 0, segment->input_count - 1), "listed_input",
		       err) &&
	       require(within(segment->passes, 2, PLAN_MAX_PASSES), "passes", err);
}

static bool read_harness(struct plan_image *image, json_t *json, struct error *err)
{
	json_int_t size = (json_int_t)g_bytes_get_size(image->rom);
	const char *identity;

	return unpack(json, err, "{s:s, s:I, s:[III]}", "identity", &identity, "first_case_offset",
		      &image->first_case_offset, "calibration", &image->calibration_cycles,
		      &image->calibration_min_elapsed, &image->calibration_max_elapsed) &&
	       require(within(image->first_case_offset, 0, size - 4), "first_case_offset", err) &&
	       read_bytes(identity, PLAN_IDENTITY_BYTES, &image->identity, "identity", err);
}

static bool read_image(const struct plan *plan, struct plan_image *image, json_t *json,
		       struct error *err)
{
	const char *hash;
	json_t *programs, *segments;
	size_t size;
	const void *rom = g_bytes_get_data(image->rom, &size);

	if (!unpack(json, err, "{s?[II], s?o, s:s, s:F, s:o, s:o}", "rom_map", &image->rom_mask,
		    &image->rom_offset, "reads", &image->reads, "rom", &hash, "max_idle_s",
		    &image->max_idle_s, "programs", &programs, "segments", &segments) ||
	    !require(strcmp(hash_bytes(rom, size).hex, hash) == 0, "rom", err) ||
	    !require(image->max_idle_s > 0 && image->max_idle_s <= PLAN_MAX_CONSOLE_S, "max_idle_s",
		     err) ||
	    (g_str_equal(plan->kind, PLAN_KIND_CASES) && !read_harness(image, json, err)))
		return false;

	image->segment_count = json_array_size(segments);
	image->segments = g_new0(struct plan_segment, image->segment_count);
	for (size_t i = 0; i < image->segment_count; i++) {
		struct plan_segment *segment = &image->segments[i];

		if (!read_segment(plan, segment, json_array_get(segments, i), programs, err))
			return false;
		segment->first_case = image->case_count;
		image->case_count += (uint32_t)segment->input_count;
		if (!require(image->case_count <= PLAN_MAX_INPUTS, "segments", err))
			return false;
	}
	return true;
}

static bool check_roms(const struct plan *plan, struct error *err)
{
	size_t total = 0, largest = 0;

	for (size_t i = 0; i < plan->roms->len; i++) {
		total += g_bytes_get_size(plan->roms->pdata[i]);
		largest = MAX(largest, g_bytes_get_size(plan->roms->pdata[i]));
	}
	if (plan->roms->len == 0 || largest > PLAN_MAX_ROM_BYTES ||
	    total > PLAN_MAX_TOTAL_ROM_BYTES)
		return error_set(err, ERROR_INPUT,
				 "it needs a ROM, of at most %d MiB each and %d MiB in all",
				 PLAN_MAX_ROM_BYTES >> 20, PLAN_MAX_TOTAL_ROM_BYTES >> 20);
	return true;
}

static bool read_images(struct plan *plan, json_t *images, struct error *err)
{
	if (!require(plan->series_count > 0, "series", err) ||
	    !require(json_array_size(images) == plan->roms->len, "images", err))
		return false;
	for (size_t i = 0; i < plan->roms->len; i++) {
		plan->images[i].rom = plan->roms->pdata[i];
		if (!read_image(plan, &plan->images[i], json_array_get(images, i), err))
			return false;
	}
	return true;
}

static bool read_plan(struct plan *plan, struct error *err)
{
	const char *machine;
	json_t *variants = NULL, *series = NULL, *images = NULL;
	int format, has_local_changes = false;

	if (!unpack(plan->json, err, "{s:i}", "format", &format))
		return false;
	if (format != PLAN_FORMAT)
		return error_set(err, ERROR_INPUT,
				 "its format is %d, not %d; use a client of this daemon's version",
				 format, PLAN_FORMAT);
	if (!unpack(plan->json, err, "{s:s, s?o, s:s, s:s, s?s, s?b, s?b, s:F, s:o, s?o, s?o, s?o}",
		    "kind", &plan->kind, "details", &plan->details, "experiment", &plan->experiment,
		    "machine", &machine, "commit", &plan->commit, "has_local_changes",
		    &has_local_changes, "aside", &plan->is_aside, "calls_per_frame",
		    &plan->calls_per_frame, "tools", &plan->tools, "variants", &variants, "series",
		    &series, "images", &images) ||
	    !require(json_is_object(plan->tools), "tools", err))
		return false;
	plan->has_local_changes = has_local_changes;
	plan->machine = machine_find(machine, err);
	if (!plan->machine)
		return false;

	plan->variant_count = json_array_size(variants);
	plan->variants = g_new0(struct plan_variant, plan->variant_count);
	for (size_t i = 0; i < plan->variant_count; i++)
		if (!read_variant(&plan->variants[i], json_array_get(variants, i), err))
			return false;

	plan->series_count = json_array_size(series);
	plan->series = g_new0(struct plan_series, plan->series_count);
	for (size_t i = 0; i < plan->series_count; i++)
		if (!read_series(plan, &plan->series[i], json_array_get(series, i), err))
			return false;
	if (!check_series(plan, err) || !check_roms(plan, err))
		return false;
	return (!g_str_equal(plan->kind, PLAN_KIND_CASES) &&
		!g_str_equal(plan->kind, PLAN_KIND_OS)) ||
	       read_images(plan, images, err);
}

bool plan_kind_needs_os(const char *kind)
{
	return g_str_equal(kind, PLAN_KIND_OS) || g_str_equal(kind, PLAN_KIND_OS_REGIONS);
}

bool plan_needs_os(const struct plan *plan)
{
	return plan_kind_needs_os(plan->kind);
}

bool plan_output_is_pointer(const char *name)
{
	return g_regex_match_simple("^(a[0-7]|sp)(\\.l)?$", name, G_REGEX_CASELESS, 0);
}

struct plan *plan_new(json_t *json, GPtrArray *roms, struct error *err)
{
	struct plan *plan = g_new0(struct plan, 1);

	plan->json = json_incref(json);
	plan->roms = g_ptr_array_ref(roms);
	plan->images = g_new0(struct plan_image, roms->len);
	if (read_plan(plan, err))
		return plan;
	error_prefix(err, "the job's plan is malformed");
	plan_free(plan);
	return NULL;
}

void plan_free(struct plan *plan)
{
	if (!plan)
		return;
	for (size_t i = 0; i < plan->series_count; i++) {
		struct plan_series *series = &plan->series[i];

		for (size_t j = 0; j < series->output_count; j++)
			g_bytes_unref(series->outputs[j].expected);
		g_free(series->outputs);
		g_bytes_unref(series->writes);
	}
	for (size_t i = 0; i < plan->roms->len; i++) {
		g_bytes_unref(plan->images[i].identity);
		g_free(plan->images[i].segments);
	}
	g_free(plan->images);
	g_free(plan->series);
	g_free(plan->variants);
	g_ptr_array_unref(plan->roms);
	json_decref(plan->json);
	g_free(plan);
}
