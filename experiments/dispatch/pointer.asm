; The object keeps the address of its routine, so any number of routines costs the same.
	movea.l	(a0),a1
	jmp	(a1)
