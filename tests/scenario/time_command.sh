#!/bin/bash
# busrig time, and the tables and JSON of one case. Cycles are from the 6502's data sheet.
# shellcheck source=tests/scenario/lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

printf ' asl a\n asl a\n' >twice.s
printf ' asl a\n asl a\n nop\n' >padded.s
# Wrong for 200 alone, and 1 cycle slower there: the branch is not taken, and LDA is added.
printf ' cmp #200\n bne ok\n lda #0\nok: asl a\n asl a\n' >flawed.s

expect_status 0 busrig time -m nes padded.s twice.s --same a --calls-per-frame 100
expect_text '^== padded: NTSC NES, simulated'
expect_text '^padded \(ref\) +6 +3 +ok$'
expect_text '^twice +4 \(-2\) \* +2 +ok$'
expect_text '^twice +4 \(-2\) \* +400 +200 +1\.34%$'
expect_text '^Fastest: twice, 2 clocks \(33\.3%\) fewer than padded'
[ ! -s err ] || fail "progress was printed into a pipe"

expect_status 1 busrig time -m bbc twice.s flawed.s --sweep a=0..255 --same a,x --name shifts
expect_text '^flawed +9 +9\.0 +10 +a=200 +1$'
expect_text '^- flawed \(wrong for 1 of 256 inputs, a=200\): '
expect_text '^FAILED: 1 of 2 results'

expect_status 1 busrig show 2 --json
expect_json '.jobs[0] | [.experiment, .source, (.results | length)]' '["shifts","simulated",512]'
expect_json '[.jobs[0].results[] | select(.passed | not) | [.variant, .input, .verdict, .cycles.max]]' \
	'[["flawed",{"a":200},"wrong",10]]'
expect_json '.jobs[0].sweeps[1].first_failed_input' '{"a":200}'
expect_status 0 busrig history shifts --variant flawed --json
expect_json '[(.results | length), .results[200].input, .results[200].job]' '[256,{"a":200},2]'

# The last axis changes fastest, and a small sweep is listed.
printf 'loop: dex\n bne loop\n' >loop.s
expect_status 0 busrig time -m nes loop.s --sweep x=1..5:2 --sweep y=7..8 --json
expect_json '[.jobs[0].results[] | [.input.x, .input.y, .cycles.min]]' \
	'[[1,7,4],[1,8,4],[3,7,14],[3,8,14],[5,7,24],[5,8,24]]'
expect_status 0 busrig show 3
expect_text '^3 +8 +14$'

expect_status 0 busrig time -m nes twice.s --sweep a=0..255
expect_text '^Elapsed over 256 inputs, a=0..255: no input is worse'

expect_status 0 busrig time -m nes twice.s --set a=3 --expect a=12 --passes 5 --json
expect_json '.jobs[0].results[0] | [.input, .passes, .confirmed]' '[null,5,true]'
expect_status 1 busrig time -m nes twice.s --set a=3 --expect a=13

# A figure that is not known is never 0.
echo 'loop: jmp loop' >hang.s
expect_status 1 busrig time -m nes twice.s hang.s --timeout 0.01
expect_text '^hang +\? +3 +HANG'

mkdir old new
cp twice.s old/a.s
cp twice.s new/a.s
cp twice.s new/b.s
expect_status 0 busrig time -m nes old/a.s new/a.s new/b.s new/b.s --json
expect_json '[.jobs[0].results[].variant]' '["old/a.s","new/a.s","b","b-2"]'

cp twice.s $'red\e[31m.s'
expect_status 0 busrig time -m nes $'red\e[31m.s' twice.s
busrig jobs >>out
busrig history $'red\e[31m' >>out
expect_text 'red\\x1b\[31m'
! grep -q $'\e' out || fail "an escape character was printed"

count=$(busrig jobs --json | jq '.jobs | length')
expect_status 2 busrig time twice.s
expect_error 'which machine'
expect_status 2 busrig time -m snes twice.s
expect_status 2 busrig time -m nes absent.s
expect_error 'no file absent.s'
expect_status 2 busrig time -m nes old
expect_status 2 busrig time -m nes twice.s --place flash
expect_status 2 busrig time -m nes twice.s --timeout soon
expect_status 2 busrig time -m nes -m bbc twice.s
expect_status 2 busrig time -m nes twice.s --bench virtual-bbc
expect_status 2 busrig time -m nes twice.s --set $'a=\xff'
expect_status 0 busrig jobs --json
expect_json '.jobs | length' "$count"

# Code in ROM that works on RAM meets both refreshes, which no input is to blame for.
printf ' %s\n' 'rept 3' 'move.l (a0),d1' 'lsl.l #8,d1' 'add.l d1,4(a0)' endr >both.asm
expect_status 0 busrig time -m megadrive both.asm --sweep d0=0..1999 --calls-per-frame 0.3333333
expect_text 'no input is worse than another'
expect_text '^Cost at 0.3333 calls a frame'
expect_status 1 busrig time -m megadrive both.asm --sweep d0=0..1999 --expect d2=d0
expect_text '^both .*[(]only stalls differ[)] +1999$'
