#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# A job on the fs-uae bench, from source to stored result, once the emulator has booted.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"

command -v fs-uae >/dev/null || skip "fs-uae is not installed"

snippet scale.s 'move.w 4(a0),d0' 'mulu #40,d0' 'add.l d0,(a1)'
command='busrig time -m amiga --needs os scale.s'
first_ms=$(runs=3 median_ms --prepare 'busrig stop' "$command")
report 'amiga: a second OS job, start to finish' "$(median_ms "$command")" ms 'at most' 1000 \
	"$(printf '(the first, which boots: %.0f ms)' "$first_ms")"
