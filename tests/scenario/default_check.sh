#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Variants are held against each other with no option given.
# shellcheck disable=SC2016 # A dollar starts a number.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

# pair MACHINE ONE OTHER WANTED [OPTION...]: lines are parted by `|`, and a label has its colon.
pair() {
	tr '|' '\n' <<<"$2" | sed '/[:=]/!s/^/\t/' >one.s
	tr '|' '\n' <<<"$3" | sed '/[:=]/!s/^/\t/' >other.s
	expect_status 0 busrig time -m "$1" one.s other.s --passes 2 --json "${@:5}"
	jq -r '.jobs[0].results[-1].details.check.note' out
	expect_json '.jobs[0].results[-1].details.check | [.outcome] + .differs | join(" ")' "\"$4\""
}

pair megadrive 'mulu #4,d0' 'moveq #0,d0' 'differs d0' --sweep d0=0..255
expect_json '.jobs[0].comparison.fastest != "other"' true
pair megadrive 'mulu #4,d0' 'lsl.l #2,d0' agrees --sweep d0=0..255
pair megadrive 'mulu #4,d0' 'lsl.l #2,d0' declared --same d0.w
shifts='lsl.w #3,d0|move.w d0,d1|lsl.w #2,d0|add.w d1,d0'
pair amiga 'mulu #40,d0' "$shifts" 'differs d0'
grep -qF -- '--same d0.w' out || fail 'the word that agrees is not offered'
pair amiga 'mulu #40,d0' "$shifts" agrees --sweep d0=0..1638
pair amiga 'mulu #40,d0' "$shifts" 'differs d0' --sweep d0=0..1639
grep -qF 'd0=$667' out || fail 'the first input that differs is not named'

# What one of them leaves as it was.
pair amiga 'move.l #1,d0' 'move.w #1,d0' 'differs d0'
pair megadrive 'clr.l (a0)' 'clr.w 2(a0)' 'differs (a0).w'

# A `same` narrows the outputs, and still gets values in the inputs that are left open.
pair megadrive 'mulu #4,d0' 'lsl.l #2,d0' 'differs d0' --same d0
expect_json '.jobs[0].comparison.fastest' null
pair megadrive 'mulu #4,d0' 'lsl.l #2,d0' declared --same d0 --set d0=7
pair amiga 'add.w d1,d0' 'or.w d1,d0' 'differs d0' --same d0 --sweep d0=0..99
pair amiga 'clr.l 4(a0)|moveq #1,d0' 'clr.w 4(a0)' 'differs 6(a0).w' --same '4(a0).l'
pair amiga 'clr.l 4(a0)|moveq #1,d0' 'clr.w 4(a0)' declared --same '4(a0).w'
pair nes 'cmp #10' 'cmp #11' 'differs flags' --same c
pair nes 'cmp #10' 'cmp #11' declared --same v
pair nes 'sta $4000' 'lda #0|sta $4000' 'differs writes' --same writes
pair nes 'sta $4000|inx' 'lda #0|sta $4000|inx' declared --same x

# The last line does not take the time of zeros for that of all inputs. By the timing tables, the
# test for zero saves 12 cycles where it is met, and costs 14 elsewhere.
conclusion='.jobs[0].comparison.conclusion'
skip='tst.w d1|bne.s m|moveq #0,d0|bra.s e|m: mulu d1,d0|e:'
pair amiga 'mulu d1,d0' "$skip" agrees
expect_json "$conclusion"' | test("^No winner: other leads as timed, but one .* such as d1:")' true
pair amiga "$skip" 'mulu d1,d0' declared --same d0 --sweep d0=0..199
expect_json "$conclusion"' | test("^No winner: one leads as timed, but other ")' true
pair amiga 'mulu d1,d0' "$skip" agrees --set d1=0
expect_json "$conclusion"' | test("^Fastest: other, [^:]*$")' true
pair amiga 'mulu d1,d0' "$skip" agrees --sweep d1=1..9
expect_json '.jobs[0].comparison.fastest' '"one"'
pair nes 'nop|cmp #9|bcc e|inx|e:' 'cmp #9|bcc e|inx|e:' agrees
expect_json "$conclusion"' | test("^Fastest: other, 2 clocks .* left at 0, such as a:")' true

# It says when the winner no longer keeps a register.
pair amiga 'move.l d1,-(sp)|move.l d0,d1|add.l d1,d0|move.l (sp)+,d1' 'move.l d0,d1|add.l d1,d0' agrees
expect_json "$conclusion"' | endswith("It overwrites d1, which one keeps.")' true

# Only advice that can work is given.
pair amiga 'move.l 4(sp),d0|rts' 'move.w 6(sp),d0|ext.l d0|rts' 'differs d0'
grep -qF 'with 4(sp).l=' out || fail 'an argument is not named through the stack'
pair megadrive 'addq.w #1,d0|beq Hit' 'addq.w #1,d0|bmi Hit' 'differs exit'
expect_json '.jobs[0].results[-1].details.check.note | contains("--same")' false

# Counts, pointers in memory, and indexes.
pair megadrive 'l: move.l (a0)+,(a1)+|dbf d0,l' 'l: move.w (a0)+,(a1)+|move.w (a0)+,(a1)+|dbf d0,l' agrees
pair megadrive 'movea.w 4(a0),a1|addq.w #1,(a1)' 'movea.w 4(a0),a1|add.w #1,(a1)' agrees
pair amiga 'divu d1,d0' 'nop|divu d1,d0' agrees --set d1.b=3
pair amiga 'add.w d0,d0|move.w t(pc,d0.w),d0|rts|t: dc.w 3,1,4,1' \
	'lsl.w #1,d0|lea t(pc),a1|move.w (a1,d0.w),d0|rts|t: dc.w 3,1,4,1' agrees
pair nes 'ldy #0|l: lda ($70),y|sta ($72),y|iny|cpy #2|bne l' \
	'ldy #0|lda ($70),y|sta ($72),y|iny|lda ($70),y|sta ($72),y|iny' agrees
pair bbc 'lda t,x|rts|t: .byte 3,1,4,1' 'nop|lda t,x|rts|t: .byte 3,1,4,1' agrees
pair bbc 'lda t,x|rts|t: .byte 3,1,4,1,5' 'lda t,x|rts|t: .byte 3,1,4,2,5' 'differs a'
pair megadrive 'move.l 4(sp),a0|move.w (a0),d0|rts' 'movea.l 4(sp),a0|clr.w d0|or.w (a0),d0|rts' agrees
pair amiga 'move.w 4(sp),d0|add.w d0,d0|rts' 'move.w 4(sp),d0|add.w d0,d0|and.w #$FFFE,d0|bclr #1,d0|rts' 'differs d0'

# Variables go by name.
pair nes 'inc n|rts|.zeropage|n: .res 1' 'inc n|rts|.zeropage|pad: .res 3|n: .res 1' agrees
pair nes 'inc n|rts|.zeropage|n: .res 1' 'dec n|rts|.zeropage|pad: .res 3|n: .res 1' 'differs n'
pair bbc 'count = $70|inc count' 'count = $80|inc count' agrees

# Flags that come in, exits, devices, and what cannot be known.
pair nes 'clc|adc #1' 'adc #1' 'differs a'
pair megadrive 'cmp.w #1234,d0|beq Hit' 'cmp.w #1235,d0|beq Hit' 'differs exit'
pair megadrive 'move.l #$10002,$C00000' 'move.w #1,$C00000|move.w #2,$C00000' agrees
pair nes 'lda #1|sta $4000' 'lda #1|sta $4004' 'differs writes'
pair bbc 'lda #1|jsr Print|lda #0' 'lda #2|jsr Print|lda #0' 'differs calls' --stub Print
pair megadrive 'tst.w d0' 'tst.l d0' not-checked

# A number is tried where a comparison turns, however its bytes are ordered and wherever they lie.
pair nes 'lda $10|cmp #<5000|lda $31|sbc #>5000|lda #0|rol a' \
	'lda $10|cmp #<5001|lda $31|sbc #>5001|lda #0|rol a' 'differs a'
grep -qF '$10=$88, $31=$13' out || fail 'the boundary is not named'
pair bbc 'cpx #$12|bne no|cpy #$34|bne no|cmp #$56|beq Hit|no:' \
	'cpx #$12|bne no|cpy #$34|bne no|cmp #$57|beq Hit|no:' 'differs exit'
pair megadrive 'move.l (a0),d0|sub.l #70000,d0|cmp.l #12345,d0|bhi Far' \
	'move.l (a0),d0|sub.l #70000,d0|cmp.l #12345,d0|bcc Far' 'differs exit'

# Several cases and variants, a setup, and a reference that is broken in one case.
mkdir many
snippet many/early.s 'and.w #1,d0' 'bne Odd'
snippet many/shift.s 'lsl.w d1,d0'
snippet many/sum.s 'add.w d0,d0'
snippet many/setup.s 'moveq #1,d1'
cat >many/experiment.conf <<'END'
machines = {megadrive}
setup = "setup.s"
case odd { set = {"d0.b=1"} }
case any { }
variant early { broken = {odd} }
variant shift { }
variant sum { }
END
expect_status 0 busrig build many -o built
cp built/*.json out
expect_json '[.series[].check | [.outcome, .against]]' \
	'[["differs","shift"],["agrees",null],["agrees",null],["differs","early"],["agrees","shift"],["differs","early"]]'

# Pairs are checked side by side, each with its own case's setup. Variant N goes wrong in case N.
mkdir grid
snippet grid/plain.s 'move.w d1,(a0)'
printf 'machines = {megadrive}\nvariant plain { }\n' >grid/experiment.conf
for n in {1..5}; do
	snippet "grid/v$n.s" "cmp.w #$n,d0" 'bne.s store' 'addq.w #1,d1' 'store:' 'move.w d1,(a0)'
	snippet "grid/setup$n.s" "moveq #$n,d0"
	echo "variant v$n { }  case c$n { setup = \"setup$n.s\" }" >>grid/experiment.conf
done
expect_status 0 busrig build grid -o grid-built
cp grid-built/*.json out
expect_json '[.series[].check.outcome] | indices("differs")' '[5,11,17,23,29]'
expect_json '[.series[].check.outcome] | indices("agrees") | length' 25
