#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# MAME boots the built ROMs, and gives the same cycles and exits as the virtual benches.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

PATH=$PATH:/usr/games
command -v mame >/dev/null || skip 'MAME is not installed'

# agree EXPERIMENT MACHINE
agree() {
	local folder=$BUSRIG_SOURCE/experiments/$1

	rm -rf built
	expect_status 0 busrig build "$folder" -m "$2" -o built
	rom=$(head -n 1 out)
	cp built/*.json plan.json
	expect_status 0 busrig run "$folder" --bench "virtual-$2" --json
	# Results come in the order of the ROM's case numbers.
	jq -r '[.jobs[].results[]] | to_entries[] | select(.value.cycles) |
		"\(.key) \(.value.cycles.max) \(.value.exit)"' out | sort >ours
	[ -s ours ] || fail "$1 gave no figures"

	expect_status 0 "$BUSRIG_SOURCE/tests/mame/mame.sh" "$2" "$rom" \
		"$(jq '[.images[0].segments[].input_count] | add' plan.json)"
	grep '^pass ' out | sort -u | jq -Rr --slurpfile plan plan.json '
		$plan[0].images[0] as $image |
		[$image.segments[] | . as $segment | range(.input_count) | $segment.program] as $programs |
		(split(" ")[1:] | map(tonumber)) as [$case, $cycles, $exit] |
		if $case < 0 or $case == ($programs | length) then
			select($cycles != $image.calibration[0]) | "calibration \($cycles)"
		else
			"\($case) \($cycles) \($image.programs[$programs[$case]].exits[$exit])"
		end' | sort >theirs
	diff ours theirs || fail "MAME disagrees on $1 for $2"
}

agree dispatch/two megadrive
agree dispatch/three megadrive
agree dispatch/three amiga
agree dot-plotter nes
agree dot-plotter bbc
