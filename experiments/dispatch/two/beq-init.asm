	tst.b	state(a0)
	beq.s	Init
