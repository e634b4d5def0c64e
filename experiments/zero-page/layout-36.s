; Everything that a frame uses is in zero page. A track's pointers lie 4 bytes from the next one's.
HAS_ATTACK = 1

	.segment "ZEROPAGE"
state:	.res	36
effect_pointer		= state + 0	; 4 channels
envelope_pointer	= state + 2	; 4 channels
pattern_pointer		= state + 16	; 5 tracks
is_playing		= state + 18
attack_channel		= state + 19
tempo			= state + 22
tempo_counter		= state + 26
segno			= state + 30
conductor		= state + 34

	.include "driver.inc"
