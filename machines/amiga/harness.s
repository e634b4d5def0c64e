| SPDX-License-Identifier: MIT
|
| The ROM that takes Kickstart's place, with room left for variants and the script.

	.equ	MARKS, 0x800000
	.equ	CIA_A_PORT, 0xbfe001
	.equ	CIA_A_DIRECTION, 0xbfe201
	.equ	CIA_A_INTERRUPTS, 0xbfed01
	.equ	CIA_B_INTERRUPTS, 0xbfdd00
	.equ	DMACONR, 0xdff002
	.equ	VPOSW, 0xdff02a
	.equ	DMACON, 0xdff096
	.equ	INTENA, 0xdff09a
	.equ	INTREQ, 0xdff09c
	.equ	BPLCON0, 0xdff100

	.equ	HARNESS, 0xe0fc		| From the start of the ROM.
	.equ	ROM_SIZE, 0x40000
	.equ	ILLEGAL, 0x4afc		| Fills the gaps, so that a wild jump crashes at once.

| MOVEM changes no flag.
	.macro	mark symbol
	.word	0x48b9, 1	| movem.w d0,ADDRESS.l
	.long	MARKS + 2 * \symbol
	.endm
	.macro	mark_begin
	mark	0
	.endm
	.macro	mark_end
	mark	1
	.endm
	.macro	mark_frame
	mark	2
	.endm

| No interrupt, blit or display may reach into the next pass.
	.macro	machine_settle
	move.w	#0x7fff,INTENA
	move.w	#0x8240,DMACON	| A blit that was started can only end with its DMA on.
	tst.w	DMACONR		| The first Agnus shows it as busy one read late.
.Lblit\@:
	btst	#6,DMACONR
	bne.s	.Lblit\@
	move.w	#0x7fff,DMACON
	move.w	#0x7fff,INTREQ
	move.w	#0x0200,BPLCON0
	move.w	#0x8000,VPOSW	| Long fields, whichever kind a reset left.
	.endm

| The 68000 starts from the first two, which a Kickstart also uses as its signature and a jump.
| The client has them all copied to chip RAM.
	.text
	.long	0x11114ef9, _start
	.set	vector, 2
	.rept	62
	.long	exceptions + vector * EXCEPTION_SIZE
	.set	vector, vector + 1
	.endr

	.fill	(HARNESS - 0x100) / 2, 2, ILLEGAL
	.include "m68k/harness.inc"

	.globl	_start
_start:	move.w	#0x2700,sr
	move.b	#3,CIA_A_DIRECTION
	move.b	#2,CIA_A_PORT	| Uncovers chip RAM.
	move.b	#0x7f,CIA_A_INTERRUPTS
	move.b	#0x7f,CIA_B_INTERRUPTS
	machine_settle
	bra	harness_start

	.org	0x10000
	.fill	(ROM_SIZE - 0x10100) / 2, 2, ILLEGAL

| An interrupt acknowledge reads its vector number from the last words of the ROM.
	.org	ROM_SIZE - 20
	.long	ROM_SIZE
	.word	24, 25, 26, 27, 28, 29, 30, 31
