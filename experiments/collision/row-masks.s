; Each row of the world has 16 bits, one for each monster that reaches into it. A bullet is tested
; against those monsters alone, and only across.
	.include "world.inc"

	.segment "RODATA"
own_bit:	.byte	$01, $02, $04, $08, $10, $20, $40, $80
other_bits:	.byte	$FE, $FD, $FB, $F7, $EF, $DF, $BF, $7F

	.segment "ZEROPAGE"
bits_left:	.res	1

	.segment "BSS"
masks_low:	.res	WORLD_SIZE
masks_high:	.res	WORLD_SIZE

; Moves the bits of the 8 monsters after `base`, if they have changed rows.
	.macro	update_masks masks, base
	.local	monster, next
	ldx	#7
monster:
	lda	old_y + base,x
	cmp	monster_y + base,x
	beq	next
	tay
	.repeat	MONSTER_SIZE, down
	lda	masks + down,y
	and	other_bits,x
	sta	masks + down,y
	.endrepeat
	ldy	monster_y + base,x
	.repeat	MONSTER_SIZE, down
	lda	masks + down,y
	ora	own_bit,x
	sta	masks + down,y
	.endrepeat
next:	dex
	bpl	monster
	.endmacro

; Goes to `hit`, with the monster in Y, if bullet X touches one of the 8 after `base`. It stops as
; soon as no bits are left.
	.macro	search_mask masks, base
	.local	scan, missed
	lda	masks,y
	beq	missed
	ldy	#base + 9
scan:	dey
	asl	a
	bcc	scan
	sta	bits_left
	lda	bullet_x - 1,x
	sbc	monster_x - 1,y
	cmp	#MONSTER_SIZE
	bcc	hit
	lda	bits_left
	bne	scan
missed:
	.endmacro

	.segment "CODE"
collide:
	update_masks masks_low, 0
	update_masks masks_high, 8

	ldx	bullet_count
	beq	done
bullet:	ldy	bullet_y - 1,x
	search_mask masks_high, 8
	ldy	bullet_y - 1,x
	search_mask masks_low, 0
found:	sta	victim - 1,x	; A miss leaves A at 0.
	dex
	bne	bullet
done:	rts

hit:	tya
	bne	found
