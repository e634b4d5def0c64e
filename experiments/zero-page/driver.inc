; A small music driver. The file that includes it lays out its zero page.
;
; A conductor gives patterns to tracks. A note opens with its instrument's attack envelope, if it
; has one, and then fades. A sound effect takes its channel over while it lasts. X is 4 times the
; track, which indexes the pointers, the variables and the sound registers alike.

PULSE_1		= 0
PULSE_2		= 4
TRIANGLE	= 8
NOISE		= 12		; Its notes are the numbers of effects: the drums.
ATTACK		= 16		; Its notes play only their envelope, over another channel.
LAST_TRACK	= NOISE + 4 * HAS_ATTACK

; A conductor's commands. A track's number is one too, followed by an instrument and a pattern.
SET_TEMPO	= $20		; Then the rows in a frame, in 65536ths.
SET_SEGNO	= $21
DAL_SEGNO	= $22
ATTACK_OVER	= $40		; Plus a channel.
WAIT		= $80		; Plus the rows, less one.

; A pattern's byte is 4 times the note, plus its rows less one.
NOTE_COUNT	= 60
REST		= 62
AGAIN		= $FF

control		= $0F		; Scratch, which the game may use between calls.

APU_CONTROL	= $4000
APU_SWEEP	= $4001
APU_PERIOD_LOW	= $4002
APU_PERIOD_HIGH	= $4003
APU_ENABLE	= $4015

	.segment "BSS"
tracks:		.res	LAST_TRACK + 4
rows_left	= tracks + 0
instrument	= tracks + 1
pattern_start	= tracks + 2
voices:		.res	16
note		= voices + 0
volume		= voices + 1	; In sixteenths of a step.
decay		= voices + 2
timbre		= voices + 3	; The rest of the control register.
overlays:	.res	16
effect_left	= overlays + 0
attack_left	= overlays + 1
attack_note	= overlays + 2
last_high	= overlays + 3
rows_to_wait:	.res	1

	.macro	advance pointer
	.local	same_page
	inc	pointer,x
	bne	same_page
	inc	pointer + 1,x
same_page:
	.endmacro

	.segment "CODE"

; Called once a frame. This is what is timed.
update:	lda	is_playing
	beq	mix
	clc
	lda	tempo_counter
	adc	tempo
	sta	tempo_counter
	lda	tempo_counter + 1
	adc	tempo + 1
	sta	tempo_counter + 1
	bcc	mix
	jsr	play_row

mix:	ldx	#NOISE
channel:
	.if	HAS_ATTACK
	lda	attack_left,x
	beq	fade
	dec	attack_left,x
	lda	(envelope_pointer,x)
	advance	envelope_pointer
	clc
	adc	attack_note,x
	tay
	lda	(envelope_pointer,x)
	advance	envelope_pointer
	jmp	overlay
	.endif

fade:	lda	volume,x
	sec
	sbc	decay,x
	bcs	:+
	lda	#0
:	sta	volume,x
	lsr	a
	lsr	a
	lsr	a
	lsr	a
	ora	timbre,x
	ldy	note,x

; A is the control byte, and Y the note.
overlay:
	sta	control
	lda	effect_left,x
	beq	output
	dec	effect_left,x
	lda	(effect_pointer,x)
	advance	effect_pointer
	tay
	lda	(effect_pointer,x)
	advance	effect_pointer
	sta	control

output:	lda	control
	sta	APU_CONTROL,x
	cpx	#NOISE
	bne	pitched
	sty	APU_PERIOD_LOW + NOISE
	beq	next_channel
pitched:
	lda	period_low,y
	sta	APU_PERIOD_LOW,x
	lda	period_high,y
	cmp	last_high,x	; Writing it restarts the wave, with a click.
	beq	next_channel
	sta	last_high,x
	sta	APU_PERIOD_HIGH,x
next_channel:
	dex
	dex
	dex
	dex
	bpl	channel
	rts

; Starts effect Y, and overwrites X.
start_effect:
	ldx	effect_channel,y
	lda	effect_low,y
	sta	effect_pointer,x
	lda	effect_high,y
	sta	effect_pointer + 1,x
	lda	effect_frames,y
	sta	effect_left,x
	rts

; Expects the driver's memory to be zero. The conductor must give every track a pattern at once.
start_tune:
	lda	#$0F		; Every channel but the DMC.
	sta	APU_ENABLE
	lda	#$08		; Stops the sweep units muting low notes.
	sta	APU_SWEEP + PULSE_1
	sta	APU_SWEEP + PULSE_2
	sta	APU_PERIOD_HIGH + NOISE
	lda	#$30
	sta	timbre + NOISE
	lda	#<TEMPO
	sta	tempo
	lda	#>TEMPO
	sta	tempo + 1
	lda	#<tune
	sta	conductor
	lda	#>tune
	sta	conductor + 1
	lda	#$FF
	sta	last_high + PULSE_1
	sta	last_high + PULSE_2
	sta	last_high + TRIANGLE
	sta	tempo_counter	; So that the first frame starts a row.
	sta	tempo_counter + 1
	sta	is_playing
	rts

	.include "rows.inc"

	.segment "RODATA"

; NTSC periods from A1, 55 Hz on a pulse channel. 185/196 is a semitone, to 4 parts in a million.
	.macro	period_table shift
	length	.set 1789773 * 16 / 55
	.repeat	NOTE_COUNT
	.byte	<(((length + 128) / 256 - 1) >> shift)
	length	.set length * 185 / 196
	.endrepeat
	.endmacro

period_low:	period_table 0
period_high:	period_table 8

	.include "tune.inc"
