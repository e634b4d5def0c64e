; Takes the machine from the OS and lends it back, with a count of its users. Only the steps from
; 0 to 1 and from 1 to 0 do any work. The routines change d0, d1, a0, a1 and a6.
;
; OS_STAYS_ON: the game never takes the machine.
; NO_WAIT: no wait for the vertical blank. The waits keep DMA from being cut off in mid-use, so
; this waits for the blitter instead, and leaves the disk's DMA on. It also keeps the OS's pending
; interrupts for it, and flushes only after a file call.

PutMsg		equ	-366
GetMsg		equ	-372
WaitPort	equ	-384
OldOpenLibrary	equ	-408
CloseLibrary	equ	-414
OpenResource	equ	-498
AbleICR		equ	-18

ThisTask	equ	276
pr_MsgPort	equ	92
pr_FileSystem	equ	168
ACTION_FLUSH	equ	27

DMACONR		equ	$dff002
INTENAR		equ	$dff01c
INTREQR		equ	$dff01e
POTGO		equ	$dff034
DMACON		equ	$dff096
INTENA		equ	$dff09a
INTREQ		equ	$dff09c
SETBITS		equ	$8000
DMA_DISK	equ	$0010
DMA_BLITTER	equ	$0040
GAME_INTERRUPTS	equ	$4020		; The vertical blank.
VECTORS		equ	$64

CIA_A		equ	$bfe001
CIA_B		equ	$bfd000
CIA_TIMERS	equ	$400
CIA_MASK	equ	$d00
CIA_CONTROL	equ	$e00
CIA_STATE_SIZE	equ	8		; The mask, a spare byte, two controls and two latches.

system_open:
	move.l	4.w,a6
	lea	dos_name,a1
	jsr	OldOpenLibrary(a6)
	move.l	d0,dos
	lea	cia_a_name,a1
	bsr.s	read_mask
	move.b	d0,os_cias
	lea	cia_b_name,a1
	bsr.s	read_mask
	move.b	d0,os_cias+CIA_STATE_SIZE
	ifnd	OS_STAYS_ON
	bsr	system_unuse
	endc
	rts

; A CIA's interrupt mask cannot be read, but its resource remembers it.
read_mask:
	move.l	4.w,a6
	jsr	OpenResource(a6)
	move.l	d0,a6
	moveq	#0,d0
	jmp	AbleICR(a6)

; The harness calls this after each pass.
teardown:
	bsr.s	system_use
	move.l	dos,a1
	move.l	4.w,a6
	jmp	CloseLibrary(a6)

system_use:
	addq.w	#1,users
	cmp.w	#1,users
	bne.s	.done
	bsr	quieten
	lea	os_vectors,a0
	bsr	load_vectors
	lea	os_cias,a0
	bsr	load_cias
	move.w	#SETBITS|DMA_DISK|DMA_BLITTER,DMACON
	ifd	NO_WAIT
	move.w	os_requests,INTREQ
	endc
	move.w	os_interrupts,INTENA
	clr.l	held_keys
.done:	rts

system_unuse:
	subq.w	#1,users
	bne	.done
	ifd	NO_WAIT
	bclr	#0,has_used_files
	else
	btst	#4,DMACONR+1
	endc
	beq.s	.flushed
	bsr	flush
.flushed:
	move.w	INTENAR,d0
	or.w	#SETBITS,d0
	move.w	d0,os_interrupts
	move.w	#$7fff,INTENA
	move.w	INTREQR,d0
	or.w	#SETBITS,d0
	move.w	d0,os_requests
	bsr	save_cias
	lea	game_cias,a0
	bsr	load_cias
	bsr.s	quieten
	lea	VECTORS.w,a0
	lea	os_vectors,a1
	bsr.s	copy_vectors
	lea	game_vectors,a0
	bsr.s	load_vectors
	move.w	#SETBITS|DMA_BLITTER,DMACON
	move.w	#SETBITS|GAME_INTERRUPTS,INTENA
	move.w	#$ff00,POTGO
.done:	rts

; Masks and clears all interrupts, and waits until DMA may be changed.
quieten:
	move.w	#$7fff,INTENA
	move.w	#$7fff,INTREQ
	ifd	NO_WAIT
	tst.w	DMACONR			; The first Agnus shows a blit one read late.
.wait:	btst	#6,DMACONR
	bne.s	.wait
	else
.wait:	btst	#5,INTREQR+1
	beq.s	.wait
	move.w	#DMA_DISK|DMA_BLITTER,DMACON
	endc
	rts

load_vectors:
	lea	VECTORS.w,a1
copy_vectors:
	moveq	#7-1,d0
.next:	move.l	(a0)+,(a1)+
	dbra	d0,.next
	rts

; Has the boot disk's file system write what it holds, and waits for its reply.
flush:	move.l	4.w,a6
	move.l	ThisTask(a6),a0
	lea	pr_MsgPort(a0),a1
	move.l	a1,-(sp)
	move.l	a1,packet_port
	move.l	pr_FileSystem(a0),a0
	lea	message,a1
	jsr	PutMsg(a6)
	move.l	(sp),a0
	jsr	WaitPort(a6)
	move.l	(sp)+,a0
	jmp	GetMsg(a6)

save_cias:
	lea	os_cias,a0
	lea	CIA_A,a1
	bsr.s	.one
	lea	CIA_B,a1
.one:	addq.l	#2,a0
	move.b	CIA_CONTROL(a1),(a0)+
	move.b	CIA_CONTROL+$100(a1),(a0)+
	move.b	#$10,CIA_CONTROL(a1)	; Stops the timer, and makes it show its latch.
	move.b	#$10,CIA_CONTROL+$100(a1)
	move.b	CIA_TIMERS(a1),(a0)+
	move.b	CIA_TIMERS+$100(a1),(a0)+
	move.b	CIA_TIMERS+$200(a1),(a0)+
	move.b	CIA_TIMERS+$300(a1),(a0)+
	rts

; a0: the states of both.
load_cias:
	lea	CIA_A,a1
	bsr.s	.one
	lea	CIA_B,a1
.one:	move.b	#$7f,CIA_MASK(a1)
	move.b	#0,CIA_CONTROL(a1)
	move.b	#0,CIA_CONTROL+$100(a1)
	move.b	4(a0),CIA_TIMERS(a1)
	move.b	5(a0),CIA_TIMERS+$100(a1)
	move.b	6(a0),CIA_TIMERS+$200(a1)
	move.b	7(a0),CIA_TIMERS+$300(a1)
	move.b	2(a0),CIA_CONTROL(a1)
	move.b	3(a0),CIA_CONTROL+$100(a1)
	moveq	#-$80,d0
	or.b	(a0),d0
	move.b	d0,CIA_MASK(a1)
	addq.l	#CIA_STATE_SIZE,a0
	rts

on_interrupt:
	move.w	#$7fff,INTREQ
	rte

game_vectors:
	rept	7
	dc.l	on_interrupt
	endr
; The game runs one timer of CIA-B at 50 Hz, as for its music.
game_cias:	dc.b	0,0,0,0,$ff,$ff,$ff,$ff
		dc.b	0,0,1,0,$6c,$37,$ff,$ff

users:		dc.w	1
dos:		dc.l	0
held_keys:	dc.l	0
os_vectors:	dcb.l	7,0
os_cias:	dcb.b	2*CIA_STATE_SIZE,0
os_interrupts:	dc.w	0
os_requests:	dc.w	0
has_used_files:	dc.w	0

	cnop	0,4
message:	dc.l	0,0
		dc.w	0
		dc.l	packet,0
		dc.w	0
packet:		dc.l	message
packet_port:	dc.l	0,ACTION_FLUSH
		dcb.l	9,0

dos_name:	dc.b	"dos.library",0
cia_a_name:	dc.b	"ciaa.resource",0
cia_b_name:	dc.b	"ciab.resource",0
	even
