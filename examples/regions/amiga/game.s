| SPDX-License-Identifier: MIT
|
| Moves 1 to 32 objects, one more in each frame, and copies 16 of them to a sprite table. It takes
| the place of Kickstart.

	.include "gnu.inc"

	.equ	CIA_A_PORT, 0xbfe001
	.equ	CIA_A_DIRECTION, 0xbfe201
	.equ	INTREQR, 0xdff01e
	.equ	INTREQ, 0xdff09c
	.equ	VERTICAL_BLANK, 5

	.equ	POSITIONS, 0x1000
	.equ	SPRITES, 0x2000

	.long	0x11114ef9, _start

	.globl	_start
_start:	move.b	#3,CIA_A_DIRECTION
	move.b	#2,CIA_A_PORT		| Uncovers chip RAM.
	moveq	#0,d7

main:	move.w	#1 << VERTICAL_BLANK,INTREQ
1:	btst	#VERTICAL_BLANK,INTREQR + 1
	beq.s	1b
	BUSRIG_FRAME

	lea	POSITIONS,a0
	BUSRIG_BEGIN "update"
	move.w	d7,d0
1:	addq.w	#1,(a0)+
	dbra	d0,1b
	BUSRIG_END "update"

	lea	POSITIONS,a0
	lea	SPRITES,a1
	BUSRIG_BEGIN "draw"
	moveq	#16 / UNROLL - 1,d0
1:	.rept	UNROLL
	move.w	(a0)+,(a1)+
	.endr
	dbra	d0,1b
	BUSRIG_END "draw"

	addq.w	#1,d7
	and.w	#31,d7
	bra	main

	.org	0x40000
