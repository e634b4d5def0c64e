	tst.b	state(a0)
	bpl.s	Action
	bmi.w	Delete
