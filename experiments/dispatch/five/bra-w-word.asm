; A state kept as a word needs no MOVEQ.
	move.w	word_state(a0),d0
	jmp	Routines(pc,d0.w)

Routines:
	bra.w	Init
	bra.w	Walk
	bra.w	Jump
	bra.w	Fall
	bra.w	Delete
