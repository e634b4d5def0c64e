	moveq	#0,d0
	move.b	state(a0),d0
	add.w	d0,d0
	jmp	Routines(pc,d0.w)

Routines:
	bra.w	Init
	bra.w	Action
	bra.w	Delete
