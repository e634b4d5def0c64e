| SPDX-License-Identifier: MIT
|
| The Mega Drive's ROM, with room left for variants and the script.

	.equ	MARKS, 0xa13000
	.equ	VERSION, 0xa10001
	.equ	Z80_REQUEST, 0xa11100
	.equ	Z80_RESET, 0xa11200
	.equ	TMSS, 0xa14000
	.equ	VDP_CONTROL, 0xc00004
	.equ	PSG, 0xc00011

	.equ	HARNESS, 0xe000
	.equ	ROM_SIZE, 0x20000
	.equ	ILLEGAL, 0x4afc	| Fills the gaps, so that a wild jump crashes at once.

| MOVEM with an empty list reads its address once, and changes no register or flag.
	.macro	mark symbol
	.word	0x4cb9, 0
	.long	MARKS + 2 * \symbol
	.endm
	.macro	mark_begin
	mark	4
	.endm
	.macro	mark_end
	mark	5
	.endm
	.macro	mark_frame
	mark	6
	.endm

| A running Z80 takes the 68000's bus in ways that the wiring cannot see.
	.macro	machine_settle
	move.w	#0x100,Z80_REQUEST
	move.w	#0x100,Z80_RESET
	.endm

	.text
	.long	0, _start	| The harness sets its own stack.
	.set	vector, 2
	.rept	62
	.long	exceptions + vector * EXCEPTION_SIZE
	.set	vector, vector + 1
	.endr

	.ascii	"SEGA MEGA DRIVE (C)BUSRIG       "
	.ascii	"BUSRIG HARNESS"
	.org	0x150, 0x20
	.ascii	"BUSRIG HARNESS"
	.org	0x180, 0x20
	.ascii	"GM 00000000-00"
	.word	0		| The checksum and the end of the ROM are the client's.
	.ascii	"J               "
	.long	0, 0, 0xff0000, 0xffffff
	.org	0x1f0, 0x20
	.ascii	"JUE             "

	.fill	(HARNESS - 0x200) / 2, 2, ILLEGAL
	.include "m68k/harness.inc"

	.globl	_start
_start:	move.w	#0x2700,sr
	moveq	#0x0f,d0
	and.b	VERSION,d0
	beq.s	1f
	move.l	#0x53454741,TMSS	| "SEGA" unlocks the VDP on consoles that have TMSS.
1:	machine_settle
2:	btst	#0,Z80_REQUEST
	bne.s	2b
	lea	VDP_CONTROL,a0
3:	moveq	#2,d0
	and.w	(a0),d0		| A DMA of the cart's menu may outlast the reset.
	bne.s	3b
	move.l	#0x80048104,(a0)	| Display, DMA and interrupts off.
	move.l	#0x8b008f02,(a0)
	moveq	#-0x61,d0
4:	move.b	d0,PSG		| $9F, $BF, $DF and $FF silence the four channels.
	add.b	#0x20,d0
	bcc.s	4b
	bra	harness_start

	.org	0x10000
	.fill	(ROM_SIZE - 0x10000) / 2, 2, ILLEGAL
