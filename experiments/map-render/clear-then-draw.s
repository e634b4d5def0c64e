; Fills the window with sky as fast as a loop can, and then plots the solid tiles over it.
	.include "window.inc"

	lda	#SKY
	ldx	#0
clear:	.repeat	ROWS, page
	sta	screen + page * $100,x
	.endrepeat
	inx
	bne	clear

	start_window
row:	patch_stores tile_store, 6
	ldy	#COLUMNS - 1
cell:	lda	(map_row),y
	bne	solid
	dey
	bpl	cell
	bmi	row_done

solid:	ldx	cell_offsets,y
tile_store = * + 6
	plot_tile
	dey
	bpl	cell

row_done:
	next_row tile_store
	bne	row
	rts
