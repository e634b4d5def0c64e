#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# decode against 6502Decoder, whose program DECODE6502 names, on the corpus's Model B boot repeated.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"

capture=$BUSRIG_CORPUS/captures/beeb/reset.bin.gz
[ -x "${DECODE6502-}" ] || skip "DECODE6502 does not name 6502Decoder's program"
[ -f "$capture" ] || skip "no corpus in $BUSRIG_CORPUS"

# From just before the end of its reset.
zcat "$capture" | tail -c +872001 >boot
cat boot boot boot boot boot >boots5
cat boots5 boots5 boots5 boots5 >boots20
cat boots5 boots5 | "$BUSRIG_BUILD/tests/bench/oversample" 6 >at12M
"$BUSRIG_BUILD/tests/bench/oversample" 12 <boots5 >at24M

decode='busrig decode -m bbc --format raw16 --pins data=0-7,rw=8,rdy=10,reset=14'
runs=5

# compare WHAT TARGET FILE PEER-OPTIONS OUR-OPTIONS
compare() {
	report_ratio "$1: 6502Decoder's time / ours" "$(median_ms "$DECODE6502 $4 $3")" \
		"$(median_ms "$decode$5 $3")" 'at least' "$2"
}

profile='-q --profile=instr'
compare 'profile, clocked' 5 boots20 "--machine=beeb --phi2= $profile" ',sync=9'
compare 'profile, clocked, no SYNC' 3 boots20 "--machine=beeb --phi2= --sync= $profile" ''
compare 'profile, 12 MS/s' 5 at12M "$profile" ',sync=9,clock=15 --rate 12M'
compare 'profile, 12 MS/s, no SYNC' 3 at12M "--sync= $profile" ',clock=15 --rate 12M'
compare 'profile, 24 MS/s' 5 at24M "$profile" ',sync=9,clock=15 --rate 24M'
compare 'text trace' 4 boots5 '--machine=beeb --phi2= -ahisy' ',sync=9 --trace'

peak_kib() {
	# shellcheck disable=SC2086
	command time -f %M $decode "$1" 2>&1 >/dev/null | tail -n 1
}

report_ratio 'profile: memory for 20 boots / for one' "$(peak_kib boots20)" "$(peak_kib boot)" \
	'at most' 1.1 KiB
