; Makes `density` tiles of each row solid. They start on the diagonal and lie 13 columns apart,
; which visits all 32 columns before it repeats. The rest of the map is zero, which is sky.

pointer		= $72
solid_left	= $74
row_number	= $75

	lda	density
	beq	built
	lda	#<map
	sta	pointer
	lda	#>map
	sta	pointer + 1
fill_row:
	lda	density
	sta	solid_left
	ldx	row_number
	ldy	row_number
place:	lda	tile_cycle,x
	sta	(pointer),y
	inx
	tya
	clc
	adc	#13
	and	#COLUMNS - 1
	tay
	dec	solid_left
	bne	place

	lda	pointer
	adc	#MAP_WIDTH
	sta	pointer
	bcc	:+
	inc	pointer + 1
:	inc	row_number
	lda	row_number
	cmp	#ROWS
	bne	fill_row
built:	rts

tile_cycle:
	.repeat	ROWS + COLUMNS, index
	.byte	1 + index .mod TILE_COUNT
	.endrepeat
