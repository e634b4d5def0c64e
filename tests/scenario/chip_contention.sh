#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# virtual-amiga is within 1% of FS-UAE's cycle-exact A500 on every case of chip-contention. FS-UAE
# runs the same two sources from a ROM that times them by the beam counters.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"
# shellcheck source=../fs-uae/lib.sh
. "$BUSRIG_SOURCE/tests/fs-uae/lib.sh"

experiment=$BUSRIG_SOURCE/experiments/chip-contention

expect_status 0 busrig run "$experiment" --bench virtual-amiga --json
expect_json '[.jobs[].results[].verdict] | unique' '["ok"]'
# 12 + 18 + 12 + 12 + 4 + 8, and 800 x (8 + 4 + 8 + 10) + 4
expect_json '[.jobs[].results[].cycles | .min, .max] | unique' '[24070]'
jq -r '.jobs[].results[] | "\(.case) \(.elapsed.mean)"' out >ours

for source in setup move-points; do
	m68k-linux-gnu-as --mri -m68000 -o source.o "$experiment/$source.asm"
	m68k-linux-gnu-objcopy -O binary source.o "$source.bin"
done

# Each case runs from four places in a line, as the harness's passes also start in different places.
{
	cat <<-'EOF'
			routine	empty
			end_routine empty
			routine	move_points
			.incbin	"move-points.bin"
			end_routine move_points
		setup:	.incbin	"setup.bin"
			rts

			.macro	time name, routine, d4, d5, d6
			.irp	delay, 0, 11, 22, 33
			case	\name
			place	\routine, CHIP_CODE
			move.w	#\d4,d4
			move.w	#\d5,d5
			move.w	#\d6,d6
			jsr	setup
			moveq	#\delay,d0
		1:	dbra	d0,1b
			jsr	(a5)
			jsr	close_case
			.endr
			.endm

		cases:	time	overhead, empty, 0x200, 0, 0
	EOF
	sed -En 's/^case (\S+) .*"d4=.(\w+)", "d5=.(\w+)", "d6=.(\w+)".*/ time \1, move_points, 0x\2, 0x\3, 0x\4/p' \
		"$experiment/experiment.conf"
	echo ' rts'
} >cases.s
build_stopwatch stopwatch.rom
run_fs_uae pal stopwatch.rom | read_stopwatch pal >theirs

awk '
	FILENAME == "theirs" { sum[$1] += $2; count[$1]++; next }
	!($1 in count) { print $1, "did not run on FS-UAE"; failed = 1; next }
	{
		theirs = sum[$1] / count[$1] - sum["overhead"] / count["overhead"]
		percent = 100 * ($2 - theirs) / theirs
		printf "%-18s %8.0f %8.0f %+6.2f%%\n", $1, $2, theirs, percent
		if (percent < -1 || percent > 1)
			failed = 1
	}
	END { exit failed }' theirs ours || fail 'virtual-amiga is over 1% from FS-UAE'
