#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Exits, outputs, crashes, hangs and devices on the Mega Drive. Cycles are from Motorola's tables.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

time_them() {
	local status=$1
	shift
	expect_status "$status" busrig time -m megadrive --json "$@"
}

# An empty snippet takes nothing, and each kind of return is counted.
: >empty.s
snippet rts.s rts
snippet rte.s rte
snippet user.s "andi.w #\$DFFF,sr" nop
snippet user-rts.s 'move.l sp,usp' "andi.w #\$DFFF,sr" rts
snippet no-stack.s 'suba.l sp,sp' 'addq.l #1,sp'
time_them 0 empty.s rts.s rte.s user.s user-rts.s no-stack.s
expect_results '[.cycles.max, .exit]' '[[0,"end"],[16,"return"],[20,"return"],[24,"end"],[40,"return"],[16,"end"]]'

# A crash or a hang is that result alone.
snippet divide.s nop 'divu d1,d0'
snippet odd.s 'move.w 1(a0),d0'
snippet illegal.s illegal
snippet loop.s 'again:' 'bra.s again'
snippet stop.s "stop #\$2700"
snippet trample.s 'again:' 'clr.l (a0)+' "cmpa.l #\$FFFFF0,a0" 'blo.s again' 'bra.s *'
snippet nop.s nop
time_them 1 divide.s loop.s odd.s stop.s illegal.s trample.s nop.s --timeout 0.1
expect_results '[.verdict, .cycles.max]' \
	'[["crash",null],["hang",null],["crash",null],["hang",null],["crash",null],["hang",null],["ok",4]]'
expect_text 'divide by zero at [$][0-9A-F]{6} [(]divide.s:2[)]'
expect_text 'address error on an access to [$]FF0801'

# After three hangs the rest of a variant is skipped.
snippet even.s 'again:' 'btst #0,d0' 'bne.s again'
time_them 1 even.s nop.s --sweep d0=0..7 --timeout 0.01
expect_results '.verdict[:1]' '["o","h","o","h","o","h","s","s","o","o","o","o","o","o","o","o"]'

# MULU takes 38 cycles and 2 for each bit that is set.
snippet mulu.s 'mulu d1,d0'
time_them 0 mulu.s --sweep d1=0..65535:21845 --sweep d0=1..2
expect_results '[.input.d1, .input.d0, .cycles.max]' \
	'[[0,1,38],[0,2,38],[21845,1,54],[21845,2,54],[43690,1,54],[43690,2,54],[65535,1,70],[65535,2,70]]'

# Outputs are compared input by input.
snippet shift.s 'lsl.w #1,d0'
snippet add.s 'add.w d0,d0'
snippet byte.s 'add.b d0,d0'
time_them 1 shift.s add.s byte.s --sweep d0=126..128 --same d0
expect_results '.verdict[:1]' '["o","o","o","o","o","o","o","o","w"]'
snippet addx.s 'addx.w d1,d0'
time_them 1 addx.s --set d0=4 --sweep x=0..1 --expect d0.w=5
expect_results '.verdict' '["wrong","ok"]'
time_them 0 addx.s --set 'd0=4,(a0).b=1,2,d1=3' --expect 'd0=7,(a0).w=258'

# Falling off the end is an exit like any other, once it has a name.
snippet jumps.s 'bra.w Next'
time_them 1 jumps.s nop.s
expect_text 'falls-to'
time_them 0 jumps.s nop.s --falls-to Next

# No pass sees what an earlier one left in RAM.
snippet count.s 'subq.b #1,4(a0)' 'bne.s out' nop 'out:' 'move.l #7,(a1)'
snippet forget.s 'subq.b #1,4(a0)'
time_them 1 count.s forget.s --set '4(a0).b=2' --same '(a1).l' --expect '4(a0).b=1'
expect_results '[.verdict, .cycles.min, .cycles.max]' '[["ok",46,46],["wrong",16,16]]'

# The harness moves out of the way, or says that it cannot.
snippet half.s "lea \$FF4000,a0" "move.w #\$1FFF,d0" 'again:' 'clr.l (a0)+' 'dbra d0,again'
snippet all.s "lea \$FF0000,a0" "move.w #\$3FFF,d0" 'again:' 'clr.l (a0)+' 'dbra d0,again'
snippet marks.s "tst.b \$A13008"
time_them 1 half.s all.s marks.s
expect_results '[.verdict, .cycles.max]' "[[\"ok\",$((12 + 8 + 8192 * 30 + 4))],[\"skipped\",null],[\"skipped\",null]]"
expect_text 'every page of RAM'
expect_text 'collides with the harness'

# A setup is not timed, and memory is named through the registers that it leaves.
snippet setup.s "lea \$FFD000,a0" 'moveq #9,d1' 'moveq #0,d2'
snippet sum.s 'add.w 2(a0),d1' 'add.w d2,d1'
time_them 0 sum.s --setup setup.s --set '2(a0).w=100' --set d2=10 --expect d1.w=119
expect_results .cycles.max '[16]'

# A short branch reaches its exit from the top of a long snippet.
snippet long.s 'tst.w d0' 'beq.s Early' 'rept 100' nop endr 'bra.s Late'
time_them 0 long.s --sweep d0=0..1
expect_results '[.exit, .cycles.max]' '[["Early",14],["Late",422]]'

# Code that changes itself works from RAM, afresh on each pass, and is wrong in ROM.
snippet patch.s 'addq.w #1,value' 'move.w value,d0' rts 'value: dc.w 4'
time_them 0 patch.s --place ram --expect d0.w=5
time_them 1 patch.s
expect_text 'writes to the cartridge ROM'

# What the wiring or the model cannot show is null, with the reason.
snippet tas.s 'tas (a0)'
snippet vdp.s "move.w d0,\$C00000"
snippet mirror.s "move.w d0,\$C00020"
snippet memory.s 'again:' "tst.b \$A01FFF" 'beq.s again'
snippet beam.s 'again:' "btst #3,\$C00005" 'beq.s again'
snippet dma.s "lea \$C00004,a0" "move.l #\$81149320,(a0)" "move.l #\$40000080,(a0)" nop nop
time_them 1 tas.s vdp.s mirror.s memory.s beam.s dma.s --timeout 0.05
expect_results '[.verdict, .cycles.max, .elapsed != null]' \
	'[["ok",null,true],["ok",16,true],["ok",16,false],["skipped",null,false],["ok",28,true],["ok",null,true]]'
expect_text 'ports at [$]C00020 [(]mirror.s:1[)], which a virtual bench does not model'

# A sweep whose cycles are known for only some inputs has no mean or worst case.
{ printf '\ttst.w d0\n\tbeq.s skip\n' && cat dma.s && echo skip:; } >some-dma.s
expect_status 0 busrig time -m megadrive some-dma.s --sweep d0=0..1
expect_text '^variant +elapsed +bytes '
expect_text '^Elapsed over 2 inputs'

# Variants that do not fit in one ROM get several, and one that fits in none is refused.
snippet big.s rts 'dcb.b 3000000,1'
cp big.s big-too.s
time_them 0 big.s big-too.s
expect_results '[.cycles.max, .bytes]' '[[16,3000002],[16,3000002]]'
snippet huge.s rts 'dcb.b 4190000,1'
time_them 2 huge.s
expect_error 'too large'
