#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# busrig time, from source to stored result, against MAME running the same ROMs.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"

# compare MACHINE WHAT MANIFEST-LINES TIME-OPTIONS FILE...
compare() {
	local machine=$1 what=$2 lines=$3 options=$4 file
	shift 4
	rm -rf twin roms.out
	mkdir twin
	cp "$@" twin
	{
		printf 'machines = {%s}\n%s\n' "$machine" "$lines"
		for file; do echo "variant ${file%.s} { }"; done
	} >twin/experiment.conf
	expect_status 0 busrig build twin -o roms.out
	mame=$(mame_ms roms.out)
	command="busrig time -m $machine $options $*"
	report_ratio "$machine: $what / MAME" "$(median_ms "$command")" "$mame" 'at most' 0.333
	report_ratio "$machine: the same, starting a daemon / MAME" \
		"$(median_ms --prepare 'busrig stop' "$command")" "$mame" 'at most' 0.333
}

snippet scale.s 'move.w 4(a0),d0' 'mulu #40,d0' 'add.l d0,(a1)'
snippet multiply.s 'sta 2' 'asl a' 'asl a' clc 'adc 2'
snippet add.s 'sta 2' 'asl a' clc 'adc 2' clc 'adc 2' clc 'adc 2'
for machine in $machines; do
	case $machine in
	megadrive | amiga) compare "$machine" 'time of one snippet' '' '' scale.s ;;
	*)
		compare "$machine" 'time of a 256-value sweep of two' 'sweep = {"a=0..255"} same = {a}' \
			'--sweep a=0..255 --same a' multiply.s add.s
		;;
	esac
done
