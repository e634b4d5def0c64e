; Plays the frames before `frame`. The player picks up a coin on the way.

COIN_FRAME	= 16
frames_played	= $01

	jsr	start_tune
next_frame:
	lda	frames_played
	cmp	#COIN_FRAME
	bne	:+
	ldy	#COIN
	jsr	start_effect
:	lda	frames_played
	cmp	frame
	beq	ready
	jsr	update
	inc	frames_played
	jmp	next_frame
ready:	rts
