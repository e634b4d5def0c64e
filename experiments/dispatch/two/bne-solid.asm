	tst.b	state(a0)
	bne.s	Solid
