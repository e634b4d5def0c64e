#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Importing a VCD against sigrok-cli, and the memory that reading takes. SIGROK_CLI names the peer.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"
peer=${SIGROK_CLI:-sigrok-cli}
command -v "$peer" >/dev/null || skip "$peer is not installed"

busy_experiment nes nes 50
expect_status 0 busrig run nes
expect_status 0 busrig capture export 1 -o bus.bin
head -c 2000000 bus.bin >short.bin

# compare TITLE FILE: both turn the file into raw samples, which must be the same.
compare() {
	report_ratio "VCD import, $1: sigrok-cli / busrig" \
		"$(runs=3 median_ms "$peer -d demo -I vcd -i $2 -O binary -o theirs.bin")" \
		"$(runs=9 median_ms "busrig capture convert $2 -o ours.bin")" 'at least' 20
	tail -c "$(stat -c %s ours.bin)" theirs.bin | cmp - ours.bin || fail "$2 is read differently"
}

expect_status 0 busrig capture convert short.bin --format raw16 --rate 12M -o ours.vcd
compare 'an NES bus' ours.vcd
# At 10 MS/s sigrok's own timescale is the sample period, so that it does no more work than we do.
"$peer" -d demo -I binary:numchannels=16:samplerate=10000000 -i short.bin -o short.sr
"$peer" -d demo -i short.sr -O vcd -o theirs.vcd
compare "sigrok's own file" theirs.vcd

peak_kib() {
	command time -f %M -o peak busrig capture convert "$1" -o ours.bin >out 2>err || fail "$1"
	cat peak
}

for ending in vcd sr; do
	for length in short bus; do
		expect_status 0 busrig capture convert $length.bin --format raw16 -o $length.$ending
	done
	report_ratio ".$ending: peak memory, long capture / short" "$(peak_kib bus.$ending)" \
		"$(peak_kib short.$ending)" 'at most' 1.1 KiB
done
