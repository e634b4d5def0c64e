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

make_inputs() {
	snippet v.s 'mulu d0,d1'
	experiment megadrive "sweep = {\"d0=1..$1\"} same = {d1}" 'variant v { } variant w { file = v.s }'
}

make_placements() {
	snippet v.s 'ldx #3' 'again:' dex 'bne again'
	experiment nes "sweep = {\"offset=0..$(($1 - 1))\"}" 'variant v { }'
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

# cost DIMENSION SIZE: the CPU milliseconds of the client, a new daemon and its workers, and the KiB
# of the largest of them. CPU time, since it changes least on a busy host.
cost() (
	cd "$(mktemp -d -p "$scratch")"
	export BUSRIG_STATE=$PWD/state
	"make_$1" "$2"
	/usr/bin/time -o daemon.cost -f '%U %S %M' busrigd 2>daemon.log &
	trap 'busrig stop >/dev/null 2>&1' EXIT
	until [ -S state/socket ]; do sleep 0.01; done
	expect_status 0 /usr/bin/time -o client.cost -f '%U %S %M' busrig "${command[@]}"
	busrig stop >/dev/null
	wait
	awk '{ ms += 1000 * ($1 + $2); if ($3 > kib) kib = $3 } END { print ms, kib }' ./*.cost
)

# The margin is for noise and caches. What grows with the square gives up to 100.
for dimension in ${DIMENSIONS-variants:100 cases:300 68000_lines:10000 6502_lines:1400 \
	symbols:50000 inputs:10000 placements:25 jobs:50 rom_kib:400}; do
	name=${dimension%:*} size=${dimension#*:}
	small=$(cost "$name" "$size")
	large=$(cost "$name" $((10 * size)))
	what="${name/_/ }, $size to $((10 * size))"
	report_ratio "$what: time" "${large% *}" "${small% *}" 'at most' 12
	report_ratio "$what: memory" "${large#* }" "${small#* }" 'at most' 10 KiB
done
