/* SPDX-License-Identifier: MIT */
#pragma once

/* A key and what follows its =, for conf.c. */

#include <confuse.h>

#include "lib/base/conf_scan.h"

/* Letter case, hyphens and underscores do not matter, nor whether a list's name is a plural. */
cfg_opt_t *conf_find_key(cfg_t *section, const char *word);

/* Stores the value or the list that starts at the current token, and moves past it. */
bool conf_read_values(struct conf_scanner *scanner, cfg_t *section, cfg_opt_t *option,
		      struct error *err);
