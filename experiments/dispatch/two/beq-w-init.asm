	tst.b	state(a0)
	beq.w	Init
