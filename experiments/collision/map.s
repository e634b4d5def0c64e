; A byte for each cell of the world holds the number of the monster that covers it.
	.include "world.inc"

	.segment "RODATA"
row_low:
	.repeat	WORLD_SIZE, row
	.byte	<(cells + row * WORLD_SIZE)
	.endrepeat
row_high:
	.repeat	WORLD_SIZE, row
	.byte	>(cells + row * WORLD_SIZE)
	.endrepeat

	.segment "ZEROPAGE"
cell:	.res	2

	.segment "BSS"
cells:	.res	WORLD_SIZE * WORLD_SIZE

; Points `cell` at monster X's corner.
	.macro	locate columns, rows
	ldy	rows - 1,x
	lda	row_low,y
	clc
	adc	columns - 1,x
	sta	cell
	lda	row_high,y
	adc	#0
	sta	cell + 1
	.endmacro

	.macro	fill_square
	.repeat	MONSTER_SIZE, down
	.repeat	MONSTER_SIZE, across
	ldy	#down * WORLD_SIZE + across
	sta	(cell),y
	.endrepeat
	.endrepeat
	.endmacro

	.segment "CODE"
collide:
	ldx	#MONSTERS
erase:	lda	monster_x - 1,x
	cmp	old_x - 1,x
	bne	moved
	lda	monster_y - 1,x
	cmp	old_y - 1,x
	beq	erased
moved:	locate	old_x, old_y
	lda	#0
	fill_square
erased:	dex
	bne	erase

; Those that stood still are drawn again too, since a neighbour may have erased part of them.
draw:	inx
	locate	monster_x, monster_y
	txa
	fill_square
	cpx	#MONSTERS
	bne	draw

	ldx	bullet_count
	beq	done
bullet:	ldy	bullet_y - 1,x
	lda	row_low,y
	sta	cell
	lda	row_high,y
	sta	cell + 1
	ldy	bullet_x - 1,x
	lda	(cell),y
	sta	victim - 1,x
	dex
	bne	bullet
done:	rts
