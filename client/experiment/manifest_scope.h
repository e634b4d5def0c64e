/* SPDX-License-Identifier: MIT */
#pragma once

/* The keys of a manifest as one of its sections sees them, for the files that read it. */

#include "client/experiment/experiment.h"
#include "lib/base/conf.h"

/* A variant or a case, with the top level that it inherits from. */
struct scope {
	cfg_t *root;
	cfg_t *section; /* The root again, for one that is implied. */
	const char *folder;
};

/* The section of a kind, variant or case, or the top level if there is none. */
struct scope scope_enter(const struct scope *top, const char *kind, unsigned index);
/* The section if it gives the key, or else the top level. */
cfg_t *scope_giver(const struct scope *scope, const char *key);
/* NULL if there is none. An empty string cancels an inherited value. */
const char *scope_text(const struct scope *scope, const char *key);
/* The caller frees these lists. The top level's items come first. */
char **scope_list(const struct scope *scope, const char *key);
char **scope_items(const struct scope *scope, const char *key); /* "a=1, x=2" is two. */
char **scope_paths(const struct scope *scope, const char *key);
/* Whether any section of the kind gives the key. */
bool scope_is_given_in(cfg_t *root, const char *kind, const char *key);
/* Puts the key and its place before the message, and returns false. */
bool scope_blame(const struct scope *scope, const char *key, struct error *err);

/* manifest_rom.c */
bool manifest_read_rom_settings(const struct scope *top, struct experiment *experiment,
				struct error *err);
