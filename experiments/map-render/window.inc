; What both renderers share. The screen is 32 character cells wide, so a row of tiles is one page,
; and a tile is the 8 bytes of one cell.

COLUMNS		= 32
ROWS		= 16
MAP_WIDTH	= 48
TILE_BYTES	= 8
TILE_COUNT	= 3		; Numbered from 1, as 0 is sky.
SKY		= $0F

	.segment "ZEROPAGE"
map_row:	.res	2
column:		.res	1

	.segment "RODATA"
cell_offsets:
	.repeat	COLUMNS, cell
	.byte	cell * TILE_BYTES
	.endrepeat

; Stored a scan line at a time, so that a tile's number is its index.
;		brick, girder, turf
tiles:	.byte	$FF, $FF, $5F
	.byte	$F8, $F0, $FA
	.byte	$F8, $96, $F0
	.byte	$F8, $69, $D0
	.byte	$FF, $69, $F0
	.byte	$F2, $96, $B0
	.byte	$F2, $F0, $F0
	.byte	$F2, $FF, $E0

	.segment "CODE"

; Leaves the first page of the screen in A.
	.macro	start_window
	lda	#<map
	sta	map_row
	lda	#>map
	sta	map_row + 1
	lda	#>screen
	.endmacro

; Points the 8 stores that lie `stride` bytes apart, from `first`, at page A. STA abs,X is 3 cycles
; quicker than STA (zp),Y and INY, which repays the patching within two tiles.
	.macro	patch_stores first, stride
	.repeat	TILE_BYTES, line
	sta	first + line * stride + 2
	.endrepeat
	.endmacro

; Copies tile A to the cell at offset X, and keeps Y. Its first store is 6 bytes in.
	.macro	plot_tile
	sty	column
	tay
	.repeat	TILE_BYTES, line
	lda	tiles + line * TILE_COUNT - 1,y
	sta	screen + line,x
	.endrepeat
	ldy	column
	.endmacro

; Steps down the map, and the screen page that `store` holds. Z is set after the last row.
	.macro	next_row store
	clc
	lda	map_row
	adc	#MAP_WIDTH
	sta	map_row
	lda	map_row + 1
	adc	#0
	sta	map_row + 1
	lda	store + 2
	adc	#1
	cmp	#>screen + ROWS
	.endmacro
