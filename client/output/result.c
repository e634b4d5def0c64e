/* SPDX-License-Identifier: MIT */
#include "client/output/result.h"
#include "lib/base/decimal.h"
#include "lib/record/json.h"

struct short_text figure_range_text(struct figure figure)
{
	struct short_text range = text_number(figure.min);

	if (figure.max > figure.min)
		g_snprintf(range.text, sizeof(range.text), "%.0f..%.0f", figure.min, figure.max);
	return range;
}

struct short_text figure_mean_text(struct figure figure)
{
	struct short_text mean = text_number(figure.mean);

	if (figure.max > figure.min)
		g_snprintf(mean.text, sizeof(mean.text), "%.1f", figure.mean);
	return mean;
}

struct short_text result_cycles_text(const struct result *result)
{
	struct figure cycles = result->cycles;
	bool is_unconfirmed = !isnan(cycles.mean) && !result->confirmed;
	struct short_text text;

	g_snprintf(text.text, sizeof(text.text), "%s%s", is_unconfirmed ? "~" : "",
		   figure_range_text(cycles).text);
	return text;
}

struct short_text result_elapsed_text(const struct result *result)
{
	bool is_unconfirmed = !isnan(result->elapsed.mean) && !result->confirmed;
	struct short_text text;

	g_snprintf(text.text, sizeof(text.text), "%s%s", is_unconfirmed ? "~" : "",
		   figure_mean_text(result->elapsed).text);
	return text;
}

struct short_text result_verdict_text(const struct result *result)
{
	struct short_text verdict;

	if (result->passed)
		return result->broken ? (struct short_text){ "broken" }
				      : (struct short_text){ "ok" };
	if (result->verdict == VERDICT_OK)
		return (struct short_text){ "NOT-BROKEN" };
	g_strlcpy(verdict.text, verdict_name(result->verdict), sizeof(verdict.text));
	for (char *letter = verdict.text; *letter; letter++)
		*letter = g_ascii_toupper(*letter);
	return verdict;
}

enum table_tone result_tone(const struct result *result)
{
	if (!result->passed)
		return TONE_FAILED;
	return result->broken ? TONE_EXCUSED : TONE_PLAIN;
}

char *input_text(const struct sweep_input *input)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; input && i < input->values.count; i++) {
		g_string_append(g_string_append(text, i ? ", " : ""), input->values.items[i].name);
		decimal_append_integer(g_string_append_c(text, '='), input->values.items[i].value);
	}
	return g_string_free(text, FALSE);
}

char *step_text(double before, double after)
{
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%s -> %s", text_number(before).text, text_number(after).text);
	if (!isnan(after - before))
		g_string_append_printf(text, " (%s)", text_signed(after - before).text);
	return g_string_free(text, FALSE);
}

char *routine_steps_text(struct routine_step_list steps)
{
	GString *text = g_string_new(NULL);

	FOR_EACH (step, steps)
		g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", step->name,
				       text_signed(step->after - step->before).text);
	return g_string_free(text, FALSE);
}

char *value_text(const char *json)
{
	json_auto_t *value = json_loads(json, JSON_DECODE_ANY, NULL);

	if (!json_is_number(value))
		return g_strdup(json_string_value(value));

	GString *text = g_string_new(NULL);

	decimal_append(text, json_number_value(value));
	return g_string_free(text, FALSE);
}
