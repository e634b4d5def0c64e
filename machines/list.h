/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * The machines. Each folder here defines machine_NAME, decoder_NAME, rom_forms_NAME, model_NAME and
 * target_NAME. Every table of those is made from this list, so machine_index() fits them all.
 */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `part` may be a name with & before it. */
#define EACH_MACHINE(part) part##_megadrive, part##_nes, part##_amiga, part##_bbc
