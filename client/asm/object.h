/* SPDX-License-Identifier: MIT */
#pragma once

/* A user's source file, assembled exactly as it was written and ready to be placed. */

#include "lib/machine/machine.h"

/* A table of names: GHashTable from char * to int64_t *, both owned. */
GHashTable *symbols_new(void);
void symbols_set(GHashTable *symbols, const char *name, int64_t value);

struct source {
	enum cpu_model cpu;
	const char *path;
	char *const *defines; /* NAME=EXPRESSION or NAME. Lists end with NULL, and may be NULL. */
	char *const *include_dirs;
	char *const *exits;  /* Undefined names that are exits however they are used. */
	const char *dialect; /* NULL: work it out. */
	GHashTable *symbols; /* Values for names that nothing else defines. May be NULL. */
	/*
	 * A whole program's names, which `symbols` overrides. They give values to data, but a jump
	 * to one is an exit, and a call to one is an error unless it is in `exits`. May be NULL.
	 */
	GHashTable *outside_symbols;
	/* From a name to the text of that program's AS macro or function. May be NULL. */
	GHashTable *outside_macros;
	/* The machine's. Their names have values only if the OS will be there. */
	const struct system_call *system_calls;
	bool has_system;
};

enum section_kind {
	SECTION_CODE,	   /* Instructions and constant tables. */
	SECTION_DATA,	   /* RAM with starting values. */
	SECTION_BSS,	   /* RAM without. */
	SECTION_ZERO_PAGE, /* The same, in the 6502's page 0. */
};

struct section {
	char *name;
	enum section_kind kind;
	uint32_t size;
	uint32_t alignment;
	bool has_origin; /* The source fixed its address. */
	uint32_t origin;
};

/* An undefined label that the code jumps to. */
struct object_exit {
	char *name;
	/* Where the first short branch to it lies in sections[0], to bring it within reach. */
	bool has_short_branch;
	uint32_t first_branch_offset;
};

struct c_interface;

struct object {
	/* The first has the first instruction, and is timed from its start to its end. */
	struct section *sections;
	size_t section_count;
	struct object_exit *exits;
	size_t exit_count;
	const char *dialect;
	char *assembler; /* Its name and version. */
	/* Of C, and else NULL: the name, version and flags; what is timed. */
	const char *compiler;
	const struct c_interface *interface;
	char **notes; /* What the user should know, each starting "FILE:LINE: ". Ends with NULL. */
};

struct source_line {
	uint32_t address, size;
	const char *file; /* Interned. */
	unsigned line;
	bool is_instruction;
};

/* An object at its addresses. */
struct program {
	GPtrArray *contents; /* GBytes for each section; empty for those without starting values. */
	GHashTable *symbols; /* Labels, equates and defines. */
	GArray *lines;	     /* struct source_line, by address */
};

/*
 * Errors give the user's own file and line. Undefined names that are not exits are listed all at
 * once, and then `*has_undefined_names` is set, if it is not NULL.
 */
struct object *object_assemble(const struct source *source, bool *has_undefined_names,
			       struct error *err);
/* Ready-made bytes. Every section has an origin, and `symbols` is copied and may be NULL. */
struct object *object_wrap(const struct section *sections, GBytes *const *contents, size_t count,
			   GHashTable *symbols);
void object_free(struct object *object); /* Accepts NULL. */

/*
 * Takes an address for each section and each exit. No instruction changes length with them. An
 * operand that then does not fit is an error that gives its line.
 */
struct program *object_link(const struct object *object, const uint32_t *section_addresses,
			    const uint32_t *exit_addresses, struct error *err);
void program_free(struct program *program); /* Accepts NULL. */

/* Evaluates an expression of a manifest or command line. A name that is not known is an error. */
bool expression_evaluate(const char *written, GHashTable *symbols, int64_t *value,
			 struct error *err);

/* Two tables that are read as one, so that a whole program's names need no copying. */
struct symbol_layers {
	GHashTable *own, *weaker; /* Either may be NULL. */
};

const int64_t *symbol_layers_find(struct symbol_layers layers, const char *name);
bool expression_evaluate_layered(const char *written, struct symbol_layers layers, int64_t *value,
				 struct error *err);

/*
 * In any table keyed by names: the key that equals `name`, or else the only one that differs from
 * it in letter case alone. NULL if there is none, or several.
 */
const char *symbols_match(GHashTable *table, const char *name);

/* What a source is given for names that its text does not define. */

/* Whether it has one with just this spelling, which then is not another case of the text's own. */
bool source_has_name(const struct source *source, const char *name);
/* The spelling with which its list of exits has the name, or NULL. */
const char *source_find_exit(const struct source *source, const char *name);
/* NULL if there is none. `is_target` says that the code would jump there. */
const int64_t *source_find_value(const struct source *source, const char *name, bool is_target);
