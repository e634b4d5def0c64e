| SPDX-License-Identifier: MIT
|
| Moves 1 to 32 objects, one more in each frame, and copies 16 of them to a sprite table.

	.include "gnu.inc"

	.equ	VERSION, 0xa10001
	.equ	TMSS, 0xa14000
	.equ	VDP_CONTROL, 0xc00004

	.equ	FRAMES, 0xff0000
	.equ	POSITIONS, 0xff0100
	.equ	SPRITES, 0xff0200

	.long	0, _start
	.org	0x78
	.long	vertical_blank
	.org	0x100
	.ascii	"SEGA MEGA DRIVE "
	.org	0x200

	.globl	_start
_start:	moveq	#0x0f,d0
	and.b	VERSION,d0
	beq.s	1f
	move.l	#0x53454741,TMSS	| "SEGA" unlocks the VDP.
1:	move.l	#0x80048164,VDP_CONTROL	| The display and its vertical interrupt on.
	move.w	#0x2000,sr
	moveq	#0,d7

main:	move.w	FRAMES,d0
1:	cmp.w	FRAMES,d0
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

vertical_blank:
	addq.w	#1,FRAMES
	rte

	.org	0x20000
