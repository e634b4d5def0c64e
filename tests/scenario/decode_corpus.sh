#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# decode on real captures, against 6502Decoder's trace and profile of them.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

[ -d "$BUSRIG_CORPUS/captures" ] || skip "no corpus in $BUSRIG_CORPUS"

check_capture() {
	local folder=$BUSRIG_CORPUS/captures/$1 cpu=$2 interrupts=$3 pins
	local decode=(busrig decode "$folder/reset.bin.gz" -m bbc --cpu "$cpu" --format raw16)

	zstdcat "$folder/reset.profile.txt.zst" |
		sed -En 's/^([0-9a-f]{4}) .*: +([0-9]+) cycles.* ([0-9]+) ins.*/\1 \3 \2/p' >reference
	[ "$(wc -l <reference)" -gt 2000 ] || fail "$1's reference profile was not read"
	for pins in ,rw=8,sync=9,rdy=10,reset=14 ,rw=8,rdy=10,reset=14 ''; do
		expect_status 0 "${decode[@]}" --pins "data=0-7$pins" --profile --json
		expect_json '[.interrupts, .contradictions]' "[$interrupts,0]"
		expect_json '.cycles == ([.routines[].exclusive] | add)' true
		jq -r '.profile[] | "\(.address) \(.count) \(.cycles + .stalls)"' out |
			awk '{ printf "%04x %s %s\n", $1, $2, $3 }' | cmp -s - reference ||
			fail "$1's profile differs with the pins data=0-7$pins"
	done

	# The reference took its starts from SYNC, and counts samples from 1. We are not given that pin.
	zstdcat "$folder/reset.trace.txt.zst" |
		awk '!/RESET/ { print tolower($1), tolower($3) }' >reference
	"${decode[@]}" --pins data=0-7,rw=8,rdy=10,reset=14 --trace |
		awk 'NR > 1 && $2 != ";" { printf "%08x %s\n", $1 + 1, $2 }' | cmp - reference ||
		fail "$1's instructions start elsewhere than SYNC says"
}

check_capture beeb 6502 190
check_capture master 65c02 152
