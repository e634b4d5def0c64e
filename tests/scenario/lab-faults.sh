#!/bin/bash
# A passing fault costs an attempt, and a lasting one gives its cause. Neither gives a wrong number.
# shellcheck source=tests/scenario/lab-lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lab-lib.sh"

# once FAULT ATTEMPTS MACHINE LAB_OPTION...
once() {
	expect_measured "${@:2}" --trace --fault "$1"
	expect_text "$1 strikes|RUN_APP"
}

# always FAULT CAUSE MACHINE LAB_OPTION...
always() {
	expect_rig_fault "${@:2}" --fault "$1:always"
}

# For checks that spend their time waiting for a driver to give up.
waiting=()
meanwhile() {
	local folder=waiting-${#waiting[@]}

	mkdir "$folder"
	cp ./*.s "$folder"
	(cd "$folder" && "$@") &
	waiting+=($!)
}

meanwhile once overrun 2 nes
meanwhile always overrun "overrun" megadrive
meanwhile always service-mode "service mode" nes

for machine in megadrive nes bbc amiga; do
	once dropped-samples 2 $machine
	once stale-rom 2 $machine
	once corrupt-upload 2 $machine
	always dropped-samples "lost" $machine
done
always stale-rom "stale ROM" bbc
always corrupt-upload "differs" nes

once unplug 2 megadrive
always unplug "unplugged" bbc
always full-speed "full speed" megadrive

# Each attempt at these decodes many seconds of samples, so each takes one machine.
once swapped-probes 2 megadrive
always swapped-probes "swapped" nes
once swapped-clock 2 bbc
always swapped-clock "clock" megadrive
once dead-console 2 nes
always dead-console "no clock" bbc
once wrong-rate 2 megadrive
always wrong-rate "MS/s" amiga

once service-mode 1 megadrive
once service-mode 1 nes
once cart-drops 1 megadrive
expect_measured 1 nes --fault cart-drops:always

for pid in "${waiting[@]}"; do
	wait "$pid" || fail "a check that ran in the background failed; see above"
done
