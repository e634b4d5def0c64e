; SPDX-License-Identifier: MIT
;
; Moves 1 to 32 objects, one more in each frame, and draws 16. It takes the place of the MOS.

	!source	"acme.asm"

CRTC_ADDRESS	= $FE00
CRTC_DATA	= $FE01
VIDEO_CONTROL	= $FE20
SYSTEM_IFR	= $FE4D
VSYNC		= $02

objects		= $70
positions	= $0400
screen		= $3000

	* = $C000
reset	sei
	ldx	#$FF
	txs
	ldx	#mode_1_end - mode_1 - 1	; Video fetches are all that refreshes the DRAM.
-	stx	CRTC_ADDRESS
	lda	mode_1,x
	sta	CRTC_DATA
	dex
	bpl	-
	lda	#$D8
	sta	VIDEO_CONTROL
	lda	#0
	sta	objects

main	lda	#VSYNC
	sta	SYSTEM_IFR
-	bit	SYSTEM_IFR
	beq	-
	+BUSRIG_FRAME

	+BUSRIG_BEGIN "update"
	ldx	objects
-	inc	positions,x
	dex
	bpl	-
	+BUSRIG_END "update"

	+BUSRIG_BEGIN "draw"
	ldx	#16 / UNROLL - 1
-	!for part, 0, UNROLL - 1 {
	lda	positions + part * 4,x
	sta	screen + part * 4,x
	}
	dex
	bpl	-
	+BUSRIG_END "draw"

	inc	objects
	lda	objects
	and	#31
	sta	objects
	jmp	main

mode_1	!byte	$7F, $50, $62, $28, $26, $00, $20, $22, $01, $07, $20, $08, $06, $00
mode_1_end

ignore	rti

	* = $FFFA
	!word	ignore, reset, ignore
