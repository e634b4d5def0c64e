; The shift takes the loop on and off every slot of the bus in turn.
	move.w	#199,d1
again:	tst.b	(a0)
	lsl.w	#2,d2
	dbra	d1,again
