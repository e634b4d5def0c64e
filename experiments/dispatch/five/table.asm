; The usual way: a table of offsets, indexed by the state.
	moveq	#0,d0
	move.b	state(a0),d0
	move.w	Routines(pc,d0.w),d1
	jmp	Routines(pc,d1.w)

Routines:
	dc.w	Init-Routines
	dc.w	Walk-Routines
	dc.w	Jump-Routines
	dc.w	Fall-Routines
	dc.w	Delete-Routines
