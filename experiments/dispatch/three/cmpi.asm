	move.b	state(a0),d0
	cmpi.b	#ACTION,d0
	beq.s	Action
	tst.b	d0
	bne.w	Delete
