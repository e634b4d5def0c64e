#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# What `make install` gives works away from the checkout: programs, templates, pages and completion.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

expect_status 0 env -u MAKEFLAGS make -C "$BUSRIG_BUILD" -o all-am install DESTDIR="$scratch/root"
bin=$(dirname "$(find "$scratch/root" -name busrigd -type f)")
PATH=$bin:$PATH

expect_status 0 busrig run "$bin/../share/busrig/experiments/calibration" --json
expect_json '[.jobs[] | select(.machine == "bbc").results[] | [.case, .cycles.max, .elapsed.min, .elapsed.max]]' \
	'[["ram",5,5,5],["rom",5,5,5],["fred",5,6,7],["crtc",5,6,7],["via",5,6,7]]'

for machine in megadrive bbc; do
	expect_status 0 busrig new "$machine" -m "$machine"
	expect_status 0 busrig run "$machine"
	expect_text 'Fastest.*: after'
done
echo mine >bbc/before.s
expect_status 2 busrig new bbc
[ "$(cat bbc/before.s)" = mine ] || fail 'new overwrote a file'

grep -q 'sweep=PLACE' "$bin/../share/man/man1/busrig.1" || fail 'the man page lacks the options of time'

# shellcheck source=../../dist/completion.sh
. "$bin/../share/bash-completion/completions/busrig"
COMP_WORDS=(busrig can) COMP_CWORD=1
_busrig busrig
[ "${COMPREPLY[*]}" = cancel ] || fail "can completes to ${COMPREPLY[*]}"
COMP_WORDS=(busrig time --swe) COMP_CWORD=2
_busrig busrig
[ "${COMPREPLY[*]}" = --sweep ] || fail "--swe completes to ${COMPREPLY[*]}"
