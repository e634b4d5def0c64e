; Tests each bullet against each monster's box. One unsigned comparison checks both edges, as a
; difference below zero wraps round. There is nothing to keep up when monsters move.
	.include "world.inc"

	.segment "ZEROPAGE"
bullet_number:	.res	1
column:		.res	1

	.segment "CODE"
collide:
	ldy	bullet_count
	beq	done
bullet:	sty	bullet_number
	lda	bullet_x - 1,y
	sta	column
	ldx	bullet_y - 1,y
	ldy	#MONSTERS
	sec			; Every miss leaves the carry set for the next monster.
monster:
	txa
	sbc	monster_y - 1,y
	cmp	#MONSTER_SIZE
	bcc	level
	dey
	bne	monster
found:	tya
	ldy	bullet_number
	sta	victim - 1,y
	dey
	bne	bullet
done:	rts

level:	lda	column
	sec
	sbc	monster_x - 1,y
	cmp	#MONSTER_SIZE
	bcc	found
	dey
	bne	monster
	beq	found
