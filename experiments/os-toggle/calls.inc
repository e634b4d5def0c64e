; The calls that need the OS. Each keeps d7 and a2, and counts itself if it works.

AllocMem	equ	-198
FreeMem		equ	-210
Open		equ	-30
Close		equ	-36
Read		equ	-42

MEMF_CHIP	equ	2
MODE_OLDFILE	equ	1005
BLOCK_SIZE	equ	1024
READ_SIZE	equ	8

allocate:
	bsr	system_use
	move.l	4.w,a6
	move.l	#BLOCK_SIZE,d0
	moveq	#MEMF_CHIP,d1
	jsr	AllocMem(a6)
	tst.l	d0
	beq.s	.done
	move.l	d0,a1
	move.l	#BLOCK_SIZE,d0
	jsr	FreeMem(a6)
	addq.w	#1,successes
.done:	bra	system_unuse

read_file:
	bsr	system_use
	st	has_used_files
	move.l	dos,a6
	move.l	#file_name,d1
	move.l	#MODE_OLDFILE,d2
	jsr	Open(a6)
	move.l	d0,d4
	beq.s	.done
	move.l	d4,d1
	move.l	#buffer,d2
	moveq	#READ_SIZE,d3
	jsr	Read(a6)
	cmp.l	d3,d0
	bne.s	.close
	addq.w	#1,successes
.close:	move.l	d4,d1
	jsr	Close(a6)
.done:	bra	system_unuse

successes:	dc.w	0
buffer:		dcb.b	READ_SIZE,0
; The one file that every boot disk has.
file_name:	dc.b	"SYS:S/Startup-Sequence",0
	even

	include	"system.inc"
