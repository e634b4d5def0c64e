; The same five calls inside one use of the OS, so that their own only change the counter.
	bsr	system_use
	moveq	#5-1,d7
.next:	jsr	(a2)
	dbra	d7,.next
	bra	system_unuse

	include	"calls.inc"
