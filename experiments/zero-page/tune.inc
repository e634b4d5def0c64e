; Four rows of introduction, and then eight that repeat a little faster. Unless TUNE_HAS_ATTACKS is
; defined it uses no attack envelope, so that every layout can play it.

	.ifndef	TUNE_HAS_ATTACKS
TUNE_HAS_ATTACKS = 0
	.endif

TEMPO	= $6000

	.enum			; Semitones above A1. The triangle sounds an octave lower.
	E3 = 19
	G3 = 22
	A3 = 24
	C4 = 27
	E4 = 31
	G4 = 34
	A4 = 36
	B4 = 38
	C5 = 39
	E5 = 43
	A5 = 48
	.endenum

	.enum
	LEAD
	CHORD
	BASS
	BELL
	.endenum

	.enum
	KICK
	HAT
	COIN
	.endenum

	.macro	give track, voice, pattern
	.byte	track, voice
	.addr	pattern
	.endmacro

	.macro	play pitch, rows
	.byte	pitch * 4 + rows - 1
	.endmacro

tune:	give	PULSE_1, LEAD, opening
	give	PULSE_2, CHORD, silence
	give	TRIANGLE, BASS, bass_line
	give	NOISE, 0, silence
	.if	HAS_ATTACK && TUNE_HAS_ATTACKS
	.byte	ATTACK_OVER + PULSE_2
	give	ATTACK, BELL, chimes
	.elseif	HAS_ATTACK
	give	ATTACK, BELL, silence
	.endif
	.byte	WAIT + 3, SET_TEMPO
	.word	$6800
	.byte	SET_SEGNO
	give	PULSE_1, LEAD, melody
	give	PULSE_2, CHORD, harmony
	give	NOISE, 0, beat
	.byte	WAIT + 7, DAL_SEGNO

silence:
	play	REST, 4
	.byte	AGAIN
opening:
	play	E4, 2
	play	G4, 2
	.byte	AGAIN
melody:	play	A4, 2
	play	C5, 1
	play	E5, 1
	play	B4, 3
	play	G4, 1
	.byte	AGAIN
harmony:
	play	C4, 4
	play	E4, 4
	.byte	AGAIN
bass_line:
	play	A3, 2
	play	E3, 1
	play	G3, 1
	.byte	AGAIN
beat:	play	KICK, 2
	play	HAT, 1
	play	HAT, 1
	.byte	AGAIN

;				LEAD CHORD BASS BELL
instrument_volume:	.byte	$C0, $80, $F0, $00
instrument_decay:	.byte	$06, $04, $28, $00
instrument_timbre:	.byte	$B0, $70, $80, $30

; Effects and envelopes have a note and a control byte for each frame.
kick:	.byte	12, $3E, 13, $3A, 14, $36, 14, $32
hat:	.byte	3, $36, 2, $32
coin:	.byte	E5, $BC, E5, $BA, A5, $BC, A5, $B9, A5, $B6, A5, $B3

effect_channel:	.byte	NOISE, NOISE, PULSE_2
effect_frames:	.byte	4, 2, 6
effect_low:	.lobytes kick, hat, coin
effect_high:	.hibytes kick, hat, coin

	.if	HAS_ATTACK
chimes:	play	E5, 3
	play	A4, 3
	.byte	AGAIN

; An envelope's notes are counted from the one that is played.
pluck:	.byte	12, $3F, 0, $7D
ring:	.byte	0, $BA, 12, $B7, 0, $B4

instrument_attack_frames:	.byte	2 * TUNE_HAS_ATTACKS, 0, 0, 3
instrument_attack_low:		.lobytes pluck, 0, 0, ring
instrument_attack_high:		.hibytes pluck, 0, 0, ring
	.endif
