; SPDX-License-Identifier: MIT
; As megadrive.s. Writes to the user VIA, which enable nothing, stretch the clock.
	ldy #40
wait:	dex
	bne wait
	dey
	bne wait
turn:	sta $fee8	; Begin.
	lda #$4a
	sta $fe6e
	lda #$35
	sta $70
	sta $74
	sta $79
	sta $7c
	sta $7d
	sta $71
	lda #$20
	sta $fe6e
	sta $fee8	; End.
	lda #$a6
	sta $fee9
	lda #$59
	sta $fee9
	jmp turn
