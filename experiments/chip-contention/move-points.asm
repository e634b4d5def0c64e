; Moves 800 points sideways. The blit starts here and not in the setup, because one with priority
; would be over before the CPU could begin.
POINT_COUNT	equ	800
BLIT_SIZE	equ	512*64+20	; Two planes of 320 by 256.

	lea	$DFF000,a6
	move.w	#BLIT_SIZE,(a6,d6.w)
	lea	$10000,a0
	lea	$11000,a1
	moveq	#3,d2
	move.w	#POINT_COUNT-1,d0
NextPoint:
	move.w	(a0)+,d1
	add.w	d2,d1
	move.w	d1,(a1)+
	dbra	d0,NextPoint
