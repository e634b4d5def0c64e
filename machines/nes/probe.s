; SPDX-License-Identifier: MIT
; As megadrive.s. Mirrors of RAM, a PPU register and cartridge RAM tell A11 to A14 apart.
	ldy #40
wait:	dex
	bne wait
	dey
	bne wait
turn:	sta $4800	; Begin.
	lda #$35
	sta $10
	sta $0810
	sta $0811
	sta $1010
	sta $1011
	sta $1012
	sta $2003
	sta $2003
	sta $6000
	inc $10
	inc $10
	lda $10
	lda $10
	sta $4800	; End.
	lda #$a6
	sta $4801
	lda #$59
	sta $4801
	jmp turn
