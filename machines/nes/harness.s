; SPDX-License-Identifier: MIT
;
; The top of the NES's PRG ROM.

MARK		= $4800
PPU_CONTROL	= $2000
PPU_MASK	= $2001
PPU_STATUS	= $2002
DMC_CONTROL	= $4010
APU_CHANNELS	= $4015
APU_FRAME	= $4017

; No NMI, IRQ or sample DMA may reach into the next pass.
	.macro	machine_settle
	lda	#0
	sta	PPU_CONTROL
	sta	APU_CHANNELS
	lda	#$40
	sta	APU_FRAME
	.endmacro

; Nothing to do: a sprite DMA always ends on the same parity, which sets that of the next pass.
	.macro	machine_synchronise
	.endmacro

	.macro	machine_calibrate
	.endmacro

	.include "m6502/harness.inc"

	.segment "CODE"
reset:	sei
	cld
	machine_settle
	lda	#0
	sta	PPU_MASK
	sta	DMC_CONTROL
	bit	PPU_STATUS
	ldx	#2		; The PPU ignores writes for about a frame after a reset.
:	bit	PPU_STATUS
	bpl	:-
	dex
	bne	:-
	machine_settle
	jmp	harness_start
