/* SPDX-License-Identifier: MIT */
#include "daemon/server/members.h"

#include <inttypes.h>

bool members_check(json_t *object, const char *const *names, struct error *err)
{
	const char *name;
	json_t *member;

	if (!json_is_object(object))
		return error_set(err, ERROR_INPUT, "malformed request: an object is expected");
	json_object_foreach (object, name, member)
		if (!g_strv_contains(names, name))
			return error_set(err, ERROR_INPUT, "malformed request: unknown member '%s'",
					 name);
	return true;
}

static json_t *find(const json_t *object, const char *name)
{
	json_t *member = json_object_get(object, name);

	return json_is_null(member) ? NULL : member;
}

bool member_text(const json_t *object, const char *name, enum presence presence, const char **value,
		 struct error *err)
{
	const json_t *member = find(object, name);

	if (!member && presence == OPTIONAL)
		return true;
	if (!json_is_string(member) || json_string_length(member) > MEMBER_MAX_TEXT_BYTES)
		return error_set(err, ERROR_INPUT,
				 "malformed request: '%s' must be a text of at most %d bytes", name,
				 MEMBER_MAX_TEXT_BYTES);
	*value = json_string_value(member);
	return true;
}

bool member_integer(const json_t *object, const char *name, enum presence presence, int64_t lowest,
		    int64_t highest, int64_t *value, struct error *err)
{
	const json_t *member = find(object, name);
	int64_t number = json_integer_value(member);

	if (!member && presence == OPTIONAL)
		return true;
	if (!json_is_integer(member) || number < lowest || number > highest)
		return error_set(err, ERROR_INPUT,
				 "malformed request: '%s' must be a whole number from %" PRId64
				 " to %" PRId64,
				 name, lowest, highest);
	*value = number;
	return true;
}

bool member_flag(const json_t *object, const char *name, bool *value, struct error *err)
{
	const json_t *member = find(object, name);

	if (!member)
		return true;
	*value = json_is_true(member);
	return json_is_boolean(member) ||
	       error_set(err, ERROR_INPUT, "malformed request: '%s' must be true or false", name);
}

bool member_list(const json_t *object, const char *name, size_t longest, json_t **value,
		 struct error *err)
{
	*value = find(object, name);
	if (json_array_size(*value) == 0 || json_array_size(*value) > longest)
		return error_set(err, ERROR_INPUT,
				 "malformed request: '%s' must be a list of 1 to %zu items", name,
				 longest);
	return true;
}
