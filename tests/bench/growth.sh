#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# A job ten times the size, in each of its dimensions, may cost ten times as much and no more.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"

# Each make_* function writes a job of size $1 into the current folder, and sets `command`.

experiment() {
	printf '%s\n' "machines = {$1}" "${@:2}" >experiment.conf
	command=(run .)
}

make_variants() {
	seq "$1" | awk '{ printf "\tmove.w #%d,d0\n", $1 >("v" $1 ".s"); close("v" $1 ".s") }'
	experiment megadrive "$(seq -f 'variant v%g { }' "$1")"
}

make_cases() {
	snippet v.s 'mulu d0,d1'
	experiment megadrive 'variant v { }' "$(seq "$1" | sed 's/.*/case c& { set = {"d0=&"} }/')"
}

make_wrong_cases() {
	snippet v.s 'mulu d0,d1'
	experiment megadrive 'variant v { }' \
		"$(seq "$1" | sed 's/.*/case c& { set = {"d0=&"} expect = {"d0=0"} }/')"
	status=1
}

make_settings() {
	snippet v.s 'tst.b (a0)'
	experiment megadrive 'variant v { }' "set = {$(printf '"$%X.b=1",' $(seq $((0xFF0001)) $((0xFF0000 + $1))))}"
}

make_68000_lines() {
	seq "$1" | sed 's/.*/line&:\tadd.w #(line&-line1)\&255,d0/' >v.s
	experiment megadrive 'variant v { }'
}

make_6502_lines() {
	seq "$1" | sed 's/.*/line&:\tlda #<line&/' >v.s
	experiment nes 'variant v { }'
}

make_symbols() {
	seq "$1" | sed "s/.*/name& = \$FF0000/" >names.txt
	snippet v.s 'tst.w name1'
	experiment megadrive 'variant v { symbols = {names.txt} }'
}

# Both grow, so that the job is still ten times the size, and what multiplies them shows.
make_symbols_and_placements() {
	seq $((1000 * $1)) | sed "s/.*/name& = \$0400/" >names.txt
	snippet v.s 'lda name1'
	experiment nes "sweep = {\"offset=0..$(($1 - 1))\"}" 'variant v { symbols = {names.txt} }'
}

make_symbols_and_variants() {
	seq $((2000 * $1)) | sed "s/.*/name& = \$0400/" >names.txt
	snippet v.s 'lda name1'
	experiment nes 'symbols = {names.txt}' "$(seq -f 'variant v%g { file = v.s }' "$1")"
}

make_inputs() {
	snippet v.s 'mulu d0,d1'
	experiment megadrive "sweep = {\"d0=1..$1\"} same = {d1}" 'variant v { } variant w { file = v.s }'
}

make_jobs() {
	snippet v.s nop
	experiment nes 'variant v { }'
	mapfile -t command < <(echo run && seq "$1" | sed 's/.*/./')
}

make_rom_kib() {
	snippet v.s rts "dcb.b $1*1024,1"
	experiment megadrive 'variant v { }'
}

# Runs the job, and reads its results back in each way.
run_and_read() {
	local words
	/usr/bin/time -o daemon.kib -f %M busrigd 2>daemon.log &
	until [ -S state/socket ]; do sleep 0.05; done
	expect_status "$status" /usr/bin/time -q -o client.kib -f %M busrig "${command[@]}"
	for words in 'show 1 --json' 'show 1 --csv'; do
		# shellcheck disable=SC2086 # They are several arguments.
		expect_status "$status" busrig $words
	done
	expect_status 0 busrig compare 1 1
	expect_status 0 busrig report -o report.html
	expect_status 0 busrig stop
	wait
}

# cost DIMENSION SIZE: the CPU milliseconds of the clients, a new daemon and its workers, and the KiB
# of the largest of them. CPU time, since it changes least on a busy host.
cost() (
	cd "$(mktemp -d -p "$scratch")"
	export BUSRIG_STATE=$PWD/state
	status=0 TIMEFORMAT='%3U %3S'
	"make_$1" "$2"
	trap 'busrig stop >/dev/null 2>&1' EXIT
	{ time run_and_read 2>&3; } 3>&2 2>seconds
	echo "$(awk '{ print 1000 * ($1 + $2) }' seconds) $(sort -n ./*.kib | tail -n 1)"
)

# The time of the smallest job is taken off, or it would hide how the rest grows. The margin is for
# sorting, caches and noise. What grows with the square gives up to 100.
for dimension in ${DIMENSIONS-variants:100 cases:300 wrong_cases:300 settings:3000 68000_lines:10000 \
	6502_lines:1400 symbols:50000 symbols_and_placements:25 symbols_and_variants:10 \
	inputs:10000 jobs:50 rom_kib:400}; do
	name=${dimension%:*} size=${dimension#*:}
	least=$(cost "$name" 1)
	small=$(cost "$name" "$size")
	large=$(cost "$name" $((10 * size)))
	what="${name//_/ }, $size to $((10 * size))"
	report_ratio "$what: time" "$(jq -n "${large% *} - ${least% *}")" \
		"$(jq -n "[${small% *} - ${least% *}, 1] | max")" 'at most' 15
	report_ratio "$what: memory" "${large#* }" "${small#* }" 'at most' 10 KiB
done
