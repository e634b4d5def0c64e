#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# decode as a user runs it, on a capture that is written out here cycle by cycle.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

# bus BYTE...: one instruction's cycles. A w marks a write, and a ~ a cycle that RDY holds.
bus() {
	local cycle sync=2 control
	for cycle; do
		control=$((sync + 5))
		[[ $cycle == *w ]] && control=$((control - 1))
		[[ $cycle == *~ ]] && control=$((control - 4))
		printf '%b' "\\x${cycle:0:2}\\x0$control"
		sync=0
	done
}

round() {
	bus 20 00 00 80w 02w 90 # main: jsr outer
	bus 20 00 00 90w 02w a0 # outer: jsr leaf
	bus ad 00 20 55~ 55~ 55 # leaf: lda $2000
	bus 60 60 a0w 03w 20w 00 b0 # An interrupt, in place of the rts.
	bus 40 00 00 20 03 a0       # handler: rti
	bus 60 00 00 02 90 a0       # rts
	bus 20 00 00 90w 05w c0     # jsr dispatch
	bus a9 d0                   # dispatch: goes to target by way of rts
	bus 48 a9 d0w
	bus a9 00
	bus 48 60 00w
	bus 60 00 00 00 d0 00
	bus 68 68 00 05 # target: drops its return address, and so returns to main
	bus 68 60 00 90
	bus 60 00 00 02 80 90
	bus 4c 00 80 # jmp main
}

{
	bus 4c 00 80
	round
	round
	round
	bus 20 00
} >calls.bin
printf 'al %s .%s\n' 008000 main 009000 outer 00A000 leaf 00B000 handler 00C000 dispatch >labels
decode=(busrig decode -m bbc --format raw16 --pins 'data=0-7,rw=8,sync=9,rdy=10')

expect_status 0 "${decode[@]}" calls.bin --symbols labels --profile --json --callgrind out.cg \
	--chrome out.json
expect_json '[.instructions, .interrupts, .cycles, .stalls, .contradictions]' '[45,3,201,6,0]'
expect_json '.profile[] | select(.address == 40960)' '{"address":40960,"count":3,"cycles":12,"stalls":6}'
expect_json '[.routines[] | select(.name) | [.name, .calls, .cycles.max, .inclusive, .exclusive]]' \
	'[["outer",3,52,156,36],["dispatch",3,30,90,90],["leaf",3,10,30,30],["handler",3,6,18,18]]'
expect_json '.routines[] | select(.name == "leaf") | [.stalls, .worst]' '[6,{"clock":15,"from":36864}]'
# A leaf's 10 cycles, 2 stalls and 13 of an interrupt, at 2 MHz.
[ "$(jq -c '[.traceEvents[] | select(.name == "leaf $a000") | .dur]' out.json)" = '[12.5,12.5,12.5]' ] ||
	fail "the Chrome trace's calls are wrong"
if command -v callgrind_annotate >/dev/null; then
	expect_status 0 callgrind_annotate --inclusive=yes out.cg
	expect_text '^201 .* 6 .*PROGRAM TOTALS'
	expect_text '^156 .*outer'
	[ ! -s err ] || fail "callgrind_annotate complains"
fi

expect_status 0 "${decode[@]}" calls.bin --symbols labels --trace
expect_text '^ +15  a000  ad 00 20  lda [$]2000 +4 [+]2  ; leaf:$'
expect_text '^ +21  a003 +[(]interrupt[)] +7$'
expect_status 0 "${decode[@]}" calls.bin --trace --json
expect_json '.trace[3] | [.clock, .address, .bytes, .text[:3], .cycles, .stalls]' '[15,40960,"ad 00 20","lda",4,2]'
expect_status 0 "${decode[@]}" calls.bin --symbols labels
expect_text '^outer [$]9000 +156 '

# A label is its user's text, which a spreadsheet must not run.
printf 'al %s .%s\n' 00A000 @leaf >formula.labels
expect_status 0 "${decode[@]}" calls.bin --symbols formula.labels --csv --limit 1
expect_text '^kind,address,name,interrupt,calls,inclusive,exclusive,inclusive_stalls,call_min,call_mean,call_max,worst_clock,worst_from,instruction,count,cycles,stalls$'
expect_text "^\"routine\",40960,\"'@leaf\",false,3,30,30,6,10,10,10,15,36864,,,,$"
expect_text "^\"address\",40960,\"'@leaf\",,,,,,,,,,,\"lda [$]2000\",3,12,6$"
[ "$(grep -c '^"address"' out)" = 15 ] || fail "the CSV lacks addresses"
expect_status 0 "${decode[@]}" calls.bin --symbols labels --markdown --limit 1
expect_text '^[|] .[$]8000 [|] main [|] jsr .[$]9000 [|] 3 [|] 18 [|] 0 [|]$'
[ "$(wc -l <out)" = 7 ] || fail "--limit does not hold for Markdown"
expect_status 2 "${decode[@]}" calls.bin --trace --csv
expect_text 'are for --profile'

# Lost samples are placed, and the rest still counts.
{
	head -c 330 calls.bin
	tail -c +7 calls.bin
} >cut.bin
expect_status 0 "${decode[@]}" cut.bin --json
expect_json '[.contradictions, .instructions > 60, .skipped_clocks > 0]' '[1,true,true]'
expect_text '^busrig: clock 16[0-9]: contradiction'

# The thread that unpacks it finds the cut, after samples that decode.
cat calls.bin{,,,,,,,,,}{,,,,,,,,,}{,,,,,,,,,} | gzip | head -c -4 >cut.gz
expect_status 2 "${decode[@]}" cut.gz
expect_text 'truncated'

head -c 4000 /dev/zero >zeros.bin
expect_status 2 "${decode[@]}" zeros.bin
expect_text 'stands still'
expect_status 2 busrig decode -m bbc --format raw16 --pins data=0-7,clock=15 calls.bin
expect_text 'give it, as in --rate'
expect_status 2 busrig decode -m bbc --format raw16 --pins data=0-7,clock=15 --rate 12M calls.bin
expect_text 'never falls'
expect_status 2 busrig decode -m bbc --format raw16 --pins data=0-7,clock=15 --rate 3M calls.bin
expect_text 'too low'
expect_status 2 "${decode[@]}" calls.bin --cpu z80
expect_text 'choose from 6502'
[ ! -e "$BUSRIG_STATE" ] || fail "decode started a daemon"
