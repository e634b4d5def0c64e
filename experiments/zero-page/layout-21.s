; Without attack envelopes there are no envelope pointers, and no attack track.
HAS_ATTACK = 0

	.segment "ZEROPAGE"
state:	.res	21
effect_pointer		= state + 0	; 4 channels
pattern_pointer		= state + 2	; 4 tracks
conductor		= state + 16
tempo_counter		= state + 18
is_playing		= state + 20

	.segment "BSS"
tempo:	.res	2
segno:	.res	2

	.include "driver.inc"
