; Plots every cell, with a quicker routine for sky, so that no byte is written twice.
	.include "window.inc"

	start_window
row:	patch_stores tile_store, 6
	patch_stores sky_store, 3
	ldy	#COLUMNS - 1
cell:	ldx	cell_offsets,y
	lda	(map_row),y
	bne	solid
	lda	#SKY
sky_store:
	.repeat	TILE_BYTES, line
	sta	screen + line,x
	.endrepeat
	dey
	bpl	cell
	bmi	row_done

tile_store = * + 6
solid:	plot_tile
	dey
	bpl	cell

row_done:
	next_row tile_store
	beq	done
	jmp	row
done:	rts
