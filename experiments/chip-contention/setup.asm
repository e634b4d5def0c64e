; Opens the standard display, readies a copy from A to D, and returns near the top of the picture.
VPOSR	equ	$004
BLTCON0	equ	$040
BLTAFWM	equ	$044
BLTAPT	equ	$050
BLTDPT	equ	$054
BLTAMOD	equ	$064
DIWSTRT	equ	$08E
DIWSTOP	equ	$090
DDFSTRT	equ	$092
DDFSTOP	equ	$094
DMACON	equ	$096
BPLCON0	equ	$100
FIRST_LINE	equ	48

	lea	$DFF000,a6
	move.w	#$2C81,DIWSTRT(a6)
	move.w	#$2CC1,DIWSTOP(a6)
	move.w	#$0038,DDFSTRT(a6)
	move.w	#$00D0,DDFSTOP(a6)
	btst	#15,d4
	beq.s	SetMode
	move.w	#$003C,DDFSTRT(a6)	; High resolution has its own window.
	move.w	#$00D4,DDFSTOP(a6)
SetMode:
	move.w	d4,BPLCON0(a6)

	move.l	#$09F00000,BLTCON0(a6)	; And BLTCON1.
	move.l	#-1,BLTAFWM(a6)		; And BLTALWM.
	move.l	#$20000,BLTAPT(a6)
	move.l	#$30000,BLTDPT(a6)
	move.l	#0,BLTAMOD(a6)		; And BLTDMOD.

WaitForLine:
	move.l	VPOSR(a6),d0		; And VHPOSR.
	and.l	#$1FF00,d0
	cmp.l	#FIRST_LINE*256,d0
	bne.s	WaitForLine
	move.w	d5,DMACON(a6)
