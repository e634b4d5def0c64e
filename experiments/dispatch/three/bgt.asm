	tst.b	state(a0)
	bgt.s	Action
	bmi.w	Delete
