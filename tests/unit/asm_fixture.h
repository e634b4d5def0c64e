/* SPDX-License-Identifier: MIT */
#pragma once

/* Assembles text from a temporary folder, and shows the result as text that a test can compare. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "client/asm/object.h"

enum {
	/* Where sections without an origin go, one after another. */
	FIXTURE_CODE = 0x1000,
	FIXTURE_ZERO_PAGE = 0x10,
	FIXTURE_EXITS = 0x1040, /* Two bytes apart. */
};

struct assembled {
	struct object *object; /* NULL if it was refused. */
	struct program *program;
	struct error err;
	bool has_undefined_names;
};

/* A cmocka group's set-up and tear-down: the tests run in an empty folder. */
int fixture_enter(void **state);
int fixture_leave(void **state);
void fixture_write(const char *name, const char *text);

/* The source's path is "test.s" unless it has one. */
struct assembled fixture_assemble(struct source source, const char *text);
/* The same, failing the test if the text is refused. */
struct assembled fixture_accept(struct source source, const char *text);
void assembled_clear(struct assembled *assembled);
int64_t assembled_symbol(const struct assembled *assembled, const char *name);

struct example {
	const char *text;
	/* The first section in hex, then " >Exit" for each exit; or "!" and part of the message. */
	const char *expected;
};

void fixture_check(struct source source, const struct example *examples, size_t count);

#define CHECK_EXAMPLES(source, ...)                                      \
	do {                                                             \
		const struct example examples[] = { __VA_ARGS__ };       \
		fixture_check(source, examples, G_N_ELEMENTS(examples)); \
	} while (0)
/* One of the texts between the bars. It lasts as long as the program. */
const char *fixture_pick(GRand *random, const char *choices);
/* Fails with the seed, and with the first line of `text` whose bytes are not those expected. */
void fixture_compare(const struct assembled *assembled, const GByteArray *expected,
		     const char *text);
