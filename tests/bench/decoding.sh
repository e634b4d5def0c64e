#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Decoding a busy capture against reading it, and each virtual bench against its console.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"

for machine in $machines; do
	busy_experiment "$machine" "$machine" 700
	rom=$(busrig build "$machine" -o "$machine.out" | head -n 1)
	times=$("$BUSRIG_BUILD/tests/bench/decoding" "$machine" "$rom" capture)
	report_ratio "$machine: speed of decoding / of reading the cached file" "${times% *}" "${times#* }" \
		'at least' 0.1
done

for machine in $machines; do
	expect_status 0 busrig run "$machine" --json
	# Only the timed passes count as console time, so this understates the speed a little.
	console_ms=$(jq --arg machine "$machine" '[.jobs[].results[] | .elapsed.mean * .passes] | add * 1000 /
		{megadrive: 7670454, amiga: 7093790, nes: 1789773, bbc: 2000000}[$machine]' out)
	report_ratio "$machine: console time / time of a whole job" "$console_ms" \
		"$(runs=3 median_ms "busrig run $machine")" 'at least' 20
done
