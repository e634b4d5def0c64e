	tst.b	state(a0)
	bne.w	Solid
