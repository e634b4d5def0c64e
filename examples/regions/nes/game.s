; SPDX-License-Identifier: MIT
;
; Moves 1 to 32 objects, one more in each frame, and draws 16 of them as sprites.

	.include "ca65.inc"

PPU_CONTROL	= $2000
PPU_STATUS	= $2002
SPRITE_DMA	= $4014

frames		= $10
objects		= $11
sprites		= $0200
positions	= $0300

	.segment "HEADER"
	.byte	"NES", $1A, 1

	.segment "CODE"
reset:	sei
	ldx	#$FF
	txs
	bit	PPU_STATUS
	ldx	#2		; The PPU ignores writes for about a frame.
:	bit	PPU_STATUS
	bpl	:-
	dex
	bne	:-
	stx	objects
	lda	#$80
	sta	PPU_CONTROL

main:	lda	frames
:	cmp	frames
	beq	:-
	BUSRIG_FRAME

	BUSRIG_BEGIN "update"
	ldx	objects
:	inc	positions,x
	dex
	bpl	:-
	BUSRIG_END "update"

	BUSRIG_BEGIN "draw"
	ldx	#16 / UNROLL - 1
:	.repeat	UNROLL, part
	lda	positions + part * 4,x
	sta	sprites + part * 4,x
	.endrepeat
	dex
	bpl	:-
	lda	#>sprites
	sta	SPRITE_DMA
	BUSRIG_END "draw"

	inc	objects
	lda	objects
	and	#31
	sta	objects
	jmp	main

nmi:	inc	frames
irq:	rti

	.segment "VECTORS"
	.word	nmi, reset, irq
