#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Submitting an unchanged experiment, durably, against task-spooler, which saves nothing.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"

XDG_CACHE_HOME=$scratch/cache
export TS_SOCKET=$scratch/spooler
trap 'tsp -K; busrig stop >/dev/null 2>&1; rm -rf "$scratch"' EXIT

cp -r "$BUSRIG_SOURCE/experiments/dispatch" .
git init -q checkout
cp -r dispatch checkout

# Our jobs wait, since running them is not what is timed, and `true` costs the other queue little.
expect_status 0 busrig hold virtual-megadrive --for 10m --reason timing

for folder in dispatch/two checkout/dispatch/two; do
	expect_status 0 busrig submit $folder
	# No assembler can run without a temporary folder.
	submit_ms=$(TMPDIR=/nonexistent runs=200 median_ms "busrig submit $folder")
	report_ratio "submit $folder, unchanged / task-spooler" "$submit_ms" \
		"$(runs=200 median_ms 'tsp -n true')" 'at most' 5
done
