; Plays the frame before, in which every monster arrives at its old place from the next row. That
; fills the map or the masks. The case's own values are put back afterwards.
	ldx	#MONSTERS
arrive:	lda	old_x - 1,x
	sta	monster_x - 1,x
	lda	old_y - 1,x
	sta	monster_y - 1,x
	eor	#1
	sta	old_y - 1,x
	dex
	bne	arrive
	stx	bullet_count
	jsr	collide
