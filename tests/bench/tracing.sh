#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# decode against 6502Decoder, whose program DECODE6502 names, on the corpus's boots repeated.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"

captures=$BUSRIG_CORPUS/captures
[ -x "${DECODE6502-}" ] || skip "DECODE6502 does not name 6502Decoder's program"
[ -d "$captures" ] || skip "no corpus in $BUSRIG_CORPUS"

zcat "$captures/beeb/reset.bin.gz" >beeb
zcat "$captures/master/reset.bin.gz" >master
# From just before the end of its reset.
tail -c +872001 beeb >boot
cat boot boot boot boot boot >boots5
cat boots5 boots5 boots5 boots5 >boots20
cat master{,,,}{,,,} >masters16
cat boots5 boots5 | "$BUSRIG_BUILD/tests/bench/oversample" 6 >at12M
"$BUSRIG_BUILD/tests/bench/oversample" 12 <boots5 >at24M
gzip -k boots20
cp beeb damaged
RANDOM=1
for _ in {1..200}; do
	printf -v byte '\\x%x' $((RANDOM % 256))
	sample=$((436000 + 66 * RANDOM))
	printf '%b' "$byte" | dd of=damaged bs=2 seek=$sample conv=notrunc status=none
done

# The boots spend most of their time in two loops. This has none that runs long.
snippet multiply.s "sta \$70" "stx \$71" 'lda #0' "lsr \$70" 'ldx #8' again: 'bcc skip' clc \
	"adc \$71" skip: 'ror a' "ror \$70" dex 'bne again'
expect_status 0 busrig time -m bbc multiply.s --sweep a=0..255 --sweep x=0..127 --passes 2 --json
expect_status 0 busrig capture export "$(jq '.jobs[0].id' out)" -o busy.bin

decode='busrig decode -m bbc --format raw16 --pins data=0-7,rw=8,rdy=10,reset=14'
runs=5

# Of the command that median_ms ran last.
cpu_ms() {
	jq '.results[0] | (.user + .system) * 1000' timing.json
}

# compare WHAT FILE PEER-OPTIONS OUR-OPTIONS [OUR-ENDING]
# We use more than one thread, so each ratio of times comes with that of CPU times.
compare() {
	local theirs their_cpu ours
	theirs=$(median_ms "$DECODE6502 $3 $2")
	their_cpu=$(cpu_ms)
	ours=$(median_ms "$decode$4 $2${5-}")
	report "$1: 6502Decoder's time / ours" "$(jq -n "$theirs / $ours")" x 'at least' "${target-10}" \
		"$(printf '(%.1f / %.1f ms; %.1fx in CPU time)' "$theirs" "$ours" \
			"$(jq -n "$their_cpu / $(cpu_ms)")")"
}

profile='-q --profile=instr'
model_b='--machine=beeb --phi2='
compare 'profile, clocked' boots20 "$model_b $profile" ',sync=9'
compare 'profile, clocked, no SYNC' boots20 "$model_b --sync= $profile" ''
compare 'profile, a Master' masters16 "--machine=master --phi2= $profile" ',sync=9 --cpu 65c02'
compare 'profile, ours from gzip' boots20 "$model_b $profile" ',sync=9' .gz
compare 'profile, 12 MS/s' at12M "$profile" ',sync=9,clock=15 --rate 12M'
compare 'profile, 12 MS/s, no SYNC' at12M "--sync= $profile" ',clock=15 --rate 12M'
compare 'profile, 24 MS/s' at24M "$profile" ',sync=9,clock=15 --rate 24M'
decode=${decode/rdy/a0} compare 'profile, 12 MS/s, a sweep' busy.bin "--sync= --rdy= $profile" \
	',clock=15 --rate 12M'
runs=20 compare 'profile, one boot' beeb "$model_b $profile" ',sync=9'
runs=20 target=3 compare 'profile, one boot with 200 faults' damaged "$model_b $profile" ',sync=9'
compare 'text trace' boots5 "$model_b -ahisy" ',sync=9 --trace'

peak_kib() {
	# shellcheck disable=SC2086
	command time -f %M $decode "$1" 2>&1 >/dev/null | tail -n 1
}

report_ratio 'profile: memory for 20 boots / for one' "$(peak_kib boots20)" "$(peak_kib boot)" \
	'at most' 1.1 KiB
