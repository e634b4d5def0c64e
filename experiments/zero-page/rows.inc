; The part of the driver that runs once a row: it reads the conductor and the patterns.

; A segment starts a page. Without one, each layout would put different branches across a page's
; end, which costs more than the layouts themselves differ by.
	.segment "ROWS"
play_row:
	dec	rows_to_wait
	bmi	command
	jmp	play_tracks

set_tempo:
	jsr	read_conductor
	sta	tempo
	jsr	read_conductor
	sta	tempo + 1
	jmp	command

set_segno:
	lda	conductor
	sta	segno
	lda	conductor + 1
	sta	segno + 1
	jmp	command

dal_segno:
	lda	segno
	sta	conductor
	lda	segno + 1
	sta	conductor + 1

command:
	jsr	read_conductor
	tax
	bmi	wait
	cmp	#SET_TEMPO
	bcc	set_pattern
	beq	set_tempo
	cmp	#DAL_SEGNO
	bcc	set_segno
	beq	dal_segno
	.if	HAS_ATTACK
	and	#ATTACK_OVER - 1
	sta	attack_channel
	.endif
	jmp	command

set_pattern:
	jsr	read_conductor
	sta	instrument,x
	jsr	read_conductor
	sta	pattern_start,x
	sta	pattern_pointer,x
	jsr	read_conductor
	sta	pattern_start + 1,x
	sta	pattern_pointer + 1,x
	lda	#0
	sta	rows_left,x
	beq	command

wait:	and	#WAIT - 1
	sta	rows_to_wait

play_tracks:
	ldx	#LAST_TRACK
track:	dec	rows_left,x
	bpl	next_track
	jsr	read_note
next_track:
	dex
	dex
	dex
	dex
	bpl	track
	rts

read_conductor:
	ldy	#0
	lda	(conductor),y
	inc	conductor
	bne	:+
	inc	conductor + 1
:	rts

rewind:	lda	pattern_start,x
	sta	pattern_pointer,x
	lda	pattern_start + 1,x
	sta	pattern_pointer + 1,x

; Starts the next note of track X.
read_note:
	lda	(pattern_pointer,x)
	cmp	#AGAIN
	beq	rewind
	advance	pattern_pointer
	tay
	and	#3
	sta	rows_left,x
	tya
	lsr	a
	lsr	a
	cmp	#REST
	beq	note_done
	cpx	#NOISE
	beq	drum
	ldy	instrument,x
	.if	HAS_ATTACK
	bcs	borrow_channel
	.endif
	sta	note,x
	lda	instrument_volume,y
	sta	volume,x
	lda	instrument_decay,y
	sta	decay,x
	lda	instrument_timbre,y
	sta	timbre,x
	.if	HAS_ATTACK
	lda	note,x
start_attack:
	sta	attack_note,x
	lda	instrument_attack_frames,y
	sta	attack_left,x
	lda	instrument_attack_low,y
	sta	envelope_pointer,x
	lda	instrument_attack_high,y
	sta	envelope_pointer + 1,x
	.endif
note_done:
	rts

drum:	tay
	jsr	start_effect
	ldx	#NOISE
	rts

	.if	HAS_ATTACK
borrow_channel:
	ldx	attack_channel
	jsr	start_attack
	ldx	#ATTACK
	rts
	.endif
