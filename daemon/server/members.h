/* SPDX-License-Identifier: MIT */
#pragma once

/* Checked reading of a request's members. A null one is absent, and leaves `value` alone. */

#include <jansson.h>

#include "lib/base/error.h"

#define MEMBER_MAX_TEXT_BYTES 1024
#define MEMBERS(...) ((const char *const[]){ __VA_ARGS__, NULL })

enum presence {
	OPTIONAL,
	REQUIRED
};

/* It is an object, with no member but these. */
bool members_check(json_t *object, const char *const *names, struct error *err);

bool member_text(const json_t *object, const char *name, enum presence presence, const char **value,
		 struct error *err);
bool member_integer(const json_t *object, const char *name, enum presence presence, int64_t lowest,
		    int64_t highest, int64_t *value, struct error *err);
bool member_flag(const json_t *object, const char *name, bool *value, struct error *err);
bool member_list(const json_t *object, const char *name, size_t longest, json_t **value,
		 struct error *err);
