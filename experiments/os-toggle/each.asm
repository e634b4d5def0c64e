; Five calls, each of which switches the OS on and off for itself. a2: the call.
	moveq	#5-1,d7
.next:	jsr	(a2)
	dbra	d7,.next
	rts

	include	"calls.inc"
