| SPDX-License-Identifier: MIT
|
| The resident loader reports a crash, and then stands still until it is reset.

	.equ	CAUSE_SYSTEM_OFF, 0xfd	| Other causes are the numbers of exceptions.
	.equ	CAUSE_ALERT, 0xfe

	.equ	VITAL_INTERRUPTS, 0x4028 | The master switch, the vertical blank and CIA-A.
	.equ	DISPLAY_DMA, 0x07e0	| All but the disk's and the sound's, which come and go.
	.equ	INTERRUPT_VECTORS, 0x64

| The task's own handler hears only of user mode, so the usual crashes are also caught directly.
catch_crashes:
	move.l	THIS_TASK(a6),a0
	lea	on_exception(pc),a1
	move.l	a1,TRAP_CODE(a0)
	.irp	vector, 2, 3, 4, 10, 11
	lea	on_vector_\vector(pc),a1
	move.l	a1,4 * \vector
	.endr
	lea	on_alert(pc),a0
	move.l	a0,d0
	move.w	#Alert,a0
	move.l	a6,a1
	jmp	SetFunction(a6)

	.irp	vector, 2, 3, 4, 10, 11
on_vector_\vector:
	pea	\vector
	bra.w	on_exception
	.endr

| The stack holds the exception's number, and then its frame.
on_exception:
	move.w	#0x2700,sr
	move.l	(sp)+,d0
	moveq	#0,d2
	cmp.w	#3,d0
	bhi.s	1f
	move.l	2(sp),d2	| Bus and address errors also stack the address of the access.
	addq.l	#8,sp
1:	move.l	2(sp),d1
	bra.s	report_crash

on_alert:
	move.l	#CAUSE_ALERT,d0
	move.l	(sp),d1
	move.l	d7,d2

report_crash:
	move.w	#0x7fff,INTENA
	lea	state + payload(pc),a0
	movem.l	d0-d2,(a0)
	moveq	#'X',d0
	moveq	#12,d1
	bsr	send_frame
1:	bra.s	1b

| Gives in d0 a sum of what a take-over changes. Changes d1 and a0.
sum_system:
	move.l	4.w,a0
	move.w	NEST_COUNTS(a0),d0
	swap	d0
	move.w	INTENAR,d0
	and.w	#VITAL_INTERRUPTS,d0
	lea	INTERRUPT_VECTORS,a0
	moveq	#6,d1
1:	rol.l	#1,d0
	add.l	(a0)+,d0
	dbra	d1,1b
	rts

| Between passes: nothing that one did may slow the next, and the OS must be back.
| Changes only d0, d1, a0 and a1.
settle:	bsr.s	sum_system
	lea	state(pc),a1
	cmp.l	saved_system(a1),d0
	bne.s	2f
	move.w	saved_dma(a1),d0
	move.w	DMACONR,d1
	eor.w	d0,d1
	and.w	#DISPLAY_DMA,d1
	and.w	d1,d0
	eor.w	d0,d1
	move.w	d1,DMACON
	or.w	#SET,d0
	move.w	d0,DMACON
	move.l	graphics(a1),a0
	move.l	COPPER_START(a0),COP1LC
	rts
2:	move.l	#CAUSE_SYSTEM_OFF,d0
	moveq	#0,d1
	moveq	#0,d2
	bra.w	report_crash
