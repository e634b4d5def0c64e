#!/usr/bin/env bash
# A routine and its rewrites get the calls that a scene made. Cycles are from the makers' tables.
# shellcheck disable=SC2016 # A $ is the assemblers' sign for hexadecimal.
# shellcheck source=tests/scenario/games_lib.sh
. "$(dirname "$0")/games_lib.sh"
needs m68k-linux-gnu-gcc cc65

# Frame N fills N words with N, and does so again while Start is held. It keeps a value in d3.
megadrive_game game <<'END'
start:	move.l	#0x53454741,0xa14000
	move.b	#0x40,0xa10009
	move.b	#0,0xa10003
	clr.w	ticks
	move.w	#0x8124,0xc00004
frame:	stop	#0x2000
	move.w	ticks,d3
	bsr.s	call
	btst	#5,0xa10003
	bne.s	1f
	bsr.s	call
1:	move.w	d3,kept
	bra.s	frame
call:	pea	buffer
	jsr	fill.l
	addq.l	#4,sp
	rts
blank:	addq.w	#1,ticks
	rte
	.org	0xe000
fill:	move.l	4(sp),a0		| 16
	move.w	ticks,d0		| 16
1:	move.w	ticks,(a0)+		| 20
	subq.w	#1,d0			| 4
	bne.s	1b			| 10, or 8
	rts				| 16
never:	rts
	.bss
ticks:	.space	2
kept:	.space	2
buffer:	.space	200
END

# rewrite FILE REGISTER LINE...: it takes 16 + 16 + 4 + 10 + 18 N + 14 + 16 cycles, and the lines'.
rewrite() {
	snippet "$1" 'move.l 4(sp),a1' "move.w ticks,$2" "move.w $2,d1" 'bra.s test' 'loop:' "move.w $2,(a1)+" \
		'test:' 'dbra d1,loop' "${@:3}" 'rts'
}
rewrite quick.s d2
rewrite clobbers.s d3 'moveq #0,d3'
rewrite rare.s d2 'cmp.w #7,d2' 'bne.s out' 'clr.b -1(a1)' 'out:'
in_game=(busrig time -m megadrive --game game.elf --entry fill)

expect_status 0 "${in_game[@]}" quick.s clobbers.s rare.s --skip-frames 4 --frames 4 --press start@6 --json
expect_json '.jobs[0].comparison.variants[0].frames | map([.frame, .calls, .cycles])' \
	'[[5,1,216],[6,2,500],[7,1,284],[8,1,318]]'
expect_json '.jobs[0].comparison.variants[1].frames | map(.cycles)' '[166,368,202,220]'
expect_results 'select(.input.call == 1).details.check | [.outcome, .differs, .clobbers]' \
	'[["agrees",null,null],["agrees",null,["d1","d2","a1"]],["differs",["d3"],null],["differs",["buffer+13"],null]]'
expect_json '.jobs[0].results[-1].details.check.note | test("after call 4 \\(frame 7\\), buffer\\+13 is \\$00, not \\$07")' true
expect_json '.jobs[0].comparison | [.fastest, .variants[1].cycles_per_frame]' '["quick",239]'
busrig show 1 >out
expect_text '^frame +calls +original +quick +saving +clobbers +rare$'
expect_text '^ +6 +2 +5[0-9]{2} +3[0-9]{2} +1[0-9]{2} '

# The bench compares what is named, call by call. Scenes weigh by their calls.
mkdir manifest
cat >manifest/experiment.conf <<'END'
machines = {megadrive}
game = "../game.md"  symbols = {"../game.elf"}  entry = fill  same = {"buffer..buffer+19"}
scene early { frames = 3 }
scene late  { skip-frames = 5  frames = 2  press = {"start@1-9"} }
variant rare { file = "../rare.s" }
END
expect_status 1 busrig run manifest --json
expect_results 'select(.verdict != "ok") | [.variant, .case, .weight, .input.call]' \
	'[["rare","late",4,3],["rare","late",4,4]]'

expect_status 2 busrig time -m megadrive --game game.elf --entry never --frames 5
expect_error 'it is not called in frames 1 to 5'
expect_status 2 "${in_game[@]}" --frames 5 --sweep d0=0..1
expect_error 'so it takes no sweep'
expect_status 2 busrig time -m megadrive quick.s --frames 5
expect_error 'needs --rom or --game'
expect_status 0 busrig time -m megadrive --game game.elf --entry blank --frames 3 --json
expect_results .cycles.max '[40,40,40]'

# The caller tests the result, but each value in the scene falls on the same side. It only saves d1.
megadrive_game scores <<'END'
start:	move.l	#0x53454741,0xa14000
	move.w	#0x8124,0xc00004
	move.w	#5,bonus
	clr.w	total
frame:	stop	#0x2000
	jsr	score.l
	move.l	d1,-(sp)
	move.l	(sp)+,d1
	btst	#0,d0
	beq.s	1f
	nop
1:	and.l	#0xffff,d0
	cmp.l	#1000,d0
	bcs.s	frame
	clr.w	total
	bra.s	frame
blank:	rte
score:	move.w	bonus,d0
	add.w	d0,total
	move.w	total,d0
	rts
	.bss
bonus:	.space	2
total:	.space	2
	.size	total,2
END
in_scores=(busrig time -m megadrive --game scores.elf --entry score --frames 4)
snippet upper.s 'moveq #-1,d0' 'move.w bonus,d1' 'add.w d1,total' 'move.w total,d0' 'rts'
snippet zero.s 'move.w bonus,d0' 'add.w d0,total' 'moveq #1,d0' 'and.w total,d0' 'rts'
expect_status 0 "${in_scores[@]}" upper.s zero.s --json
expect_results 'select(.input.call == 1).details.check | [.outcome, .differs]' \
	'[["agrees",null],["agrees",null],["differs",["d0"]]]'
expect_status 2 busrig time -m megadrive scores.md zero.s --entry score
expect_error 'needs `game` .--game.'

# C's result always counts, and the variables that it defines are the game's if they can be.
echo 'static short bonus; short total = 9; short score(void) { return total += bonus; }' >own.c
sed 's/return total += bonus/total += bonus; return 0/' own.c >none.c
echo 'short bonus, total; volatile short sum; short score(void) { sum = total + bonus; return total = sum; }' >spare.c
echo 'short bonus, total, calls; short score(void) { return total += bonus + (++calls > 2); }' >counts.c
sed 's/short total/long total/' own.c >wide.c
expect_status 0 "${in_scores[@]}" own.c none.c spare.c wide.c --json
expect_results 'select(.input.call == 1).details.check | [.outcome, .differs[0]]' \
	'[["agrees",null],["agrees",null],["differs","return"],["agrees",null],["differs","return"]]'
expect_json '.jobs[0].results[-1].details.notes[0] | test("total. is not the game")' true
expect_status 0 "${in_scores[@]}" counts.c
expect_text '^counts .* not checked$'
expect_text 'no input is worse than another'
expect_text "not checked against 'original': its variable 'calls' is not"
expect_status 1 "${in_scores[@]}" own.c none.c --same return --json
expect_json '[.jobs[0].results[] | select(.verdict != "ok").variant] | unique' '["none"]'

# The routine reads a table in whichever bank is in, and has a byte of scratch.
nes_game cart 2 4 <<'END'
	.segment "BANK0"
table:	.byte	1
	.segment "BANK1"
	.byte	0
	.segment "BANK2"
	.byte	0
	.segment "BANK3"
fixed:	.byte	0, 1
_ticks := $10
reset:	ldx	#$FF
	txs
	stx	$10
:	bit	$2002
	bpl	:-
:	bit	$2002
	bpl	:-
	lda	#$80
	sta	$2000
:	jmp	:-
nmi:	inc	$10
	lda	$10
	and	#1
	tax
	sta	fixed,x
	jsr	double
	sta	$0300
	jsr	count
	rti
	pad_to	fixed, $F400
double:	lda	table		; 4
	beq	:+		; 2, or 3
	sta	$20		; 3
	clc			; 2
	adc	$20		; 3
:	rts			; 6
count:	lda	_ticks
	ldx	#0
	rts
	pad_to	fixed, $FFFA
	.word	nmi, reset, reset
END
snippet shifts.s 'lda table' 'asl a' 'rts'
snippet forgets.s 'lda table' 'rts'
expect_status 0 busrig time -m nes --game cart.nes shifts.s forgets.s --symbols cart.dbg --entry double --frames 4 --json
expect_json '[.jobs[0].comparison.variants[] | [(.frames | map(.cycles)), .differs]]' \
	'[[[20,13,20,13],[]],[[12,12,12,12],[]],[[10,10,10,10],["a"]]]'
echo 'unsigned char ticks; unsigned char count(void) { return ticks; }' >ticks.c
sed 's/return ticks/return 0/' ticks.c >still.c
expect_status 0 busrig time -m nes --game cart.nes ticks.c still.c --symbols cart.dbg --entry count --frames 4 --json
expect_json '[.jobs[0].comparison.variants[].differs]' '[[],[],["return"]]'
expect_results 'select(.input.call == 1).details.check.outcome' '["agrees","agrees","differs"]'
