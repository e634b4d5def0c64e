; The pattern pointers move up beside the effect pointers, and the tempo and segno leave zero page.
HAS_ATTACK = 1

	.segment "ZEROPAGE"
state:	.res	32
effect_pointer		= state + 0	; 4 channels
pattern_pointer		= state + 2	; 5 tracks
envelope_pointer	= state + 16	; 4 channels
conductor		= state + 22
tempo_counter		= state + 26
is_playing		= state + 30
attack_channel		= state + 31

	.segment "BSS"
tempo:	.res	2
segno:	.res	2

	.include "driver.inc"
