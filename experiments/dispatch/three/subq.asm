; One subtraction sorts all three states, and none has to be negative.
	move.b	state(a0),d0
	subq.b	#ACTION,d0
	beq.s	Action
	bpl.w	Delete
