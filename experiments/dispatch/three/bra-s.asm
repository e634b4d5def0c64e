	moveq	#0,d0
	move.b	state(a0),d0
	jmp	Routines(pc,d0.w)

Routines:
	bra.s	Init
	bra.s	Action
	bra.s	Delete
