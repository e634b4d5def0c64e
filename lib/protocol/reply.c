/* SPDX-License-Identifier: MIT */
#include "lib/protocol/reply.h"

static const char *const class_names[] = {
	[ERROR_NONE] = NULL,
	[ERROR_INPUT] = "input",
	[ERROR_RIG] = "rig",
	[ERROR_SYSTEM] = "system",
};

static const char *const attached_members[] = { "outcomes", "timings" };

const char *error_class_name(enum error_class class)
{
	return class_names[class];
}

enum error_class error_class_find(const char *name)
{
	for (enum error_class each = ERROR_INPUT; each <= ERROR_SYSTEM; each++)
		if (g_strcmp0(name, class_names[each]) == 0)
			return each;
	return ERROR_SYSTEM;
}

struct message *reply_new(const char *type, json_t *value)
{
	return message_new(json_pack("{s:s, s:o*}", "type", type, type, value));
}

struct message *reply_from_text(const char *type, const char *value)
{
	if (!value)
		return NULL;

	struct message *reply = message_new(NULL);

	reply->json_text =
		g_strconcat("{\"type\":\"", type, "\",\"", type, "\":", value, "}", NULL);
	return reply;
}

struct message *reply_from_error(const struct error *err)
{
	return message_new(json_pack("{s:s, s:s?, s:s}", "type", "error", "class",
				     error_class_name(err->class), "message", err->message));
}

bool reply_read_error(const json_t *error, struct error *err)
{
	const char *text = json_string_value(json_object_get(error, "message"));

	return error_set(err, error_class_find(json_string_value(json_object_get(error, "class"))),
			 "%s", text ? text : "an error came with no message");
}

static void release_string(void *string)
{
	json_decref(string);
}

struct message *reply_from_result(json_t *result)
{
	struct message *reply = reply_new("result", json_incref(result));
	json_t *sweep = json_object_get(result, "sweep");

	for (size_t i = 0; i < G_N_ELEMENTS(attached_members); i++) {
		json_t *string = json_object_get(sweep, attached_members[i]);

		if (!json_is_string(string))
			break;
		g_ptr_array_add(reply->attachments,
				g_bytes_new_with_free_func(json_string_value(string),
							   json_string_length(string),
							   release_string, json_incref(string)));
		json_object_del(sweep, attached_members[i]);
	}
	return reply;
}

json_t *reply_read_result(struct message *reply)
{
	json_t *result = json_object_get(reply->json, "result");

	for (size_t i = 0; i < MIN(reply->attachments->len, G_N_ELEMENTS(attached_members)); i++) {
		size_t size;
		const char *text = g_bytes_get_data(reply->attachments->pdata[i], &size);

		json_object_set_new(json_object_get(result, "sweep"), attached_members[i],
				    json_stringn(text, size));
	}
	return result;
}

struct message *reply_from_lines(GString *lines)
{
	struct message *reply = reply_new("lines", NULL);

	g_ptr_array_add(reply->attachments, g_string_free_to_bytes(lines));
	return reply;
}

json_t *reply_read_content(struct message *reply, const char *type)
{
	if (message_is(reply, "result"))
		return reply_read_result(reply);
	if (message_is(reply, "lines") && reply->attachments->len == 1) {
		size_t size;
		const char *text = g_bytes_get_data(reply->attachments->pdata[0], &size);

		json_object_set_new(reply->json, type, json_stringn_nocheck(text, size));
	}
	return json_object_get(reply->json, type);
}
