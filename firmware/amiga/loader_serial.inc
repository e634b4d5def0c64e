| SPDX-License-Identifier: MIT
|
| The resident loader's serial port. It holds one byte, so interrupts stay masked for a block.

	.equ	PERIOD, 30		| 114,416 baud on PAL and 115,469 on NTSC.
	.equ	MAGIC, 0xb5726967

| CRC-32, as in zlib.
make_crc_table:
	lea	crc_table(a5),a0
	moveq	#0,d1
1:	move.l	d1,d0
	moveq	#7,d2
2:	lsr.l	#1,d0
	bcc.s	3f
	eor.l	#0xedb88320,d0
3:	dbra	d2,2b
	move.l	d0,(a0)+
	addq.b	#1,d1
	bne.s	1b
	rts

| Adds the byte in d0 to the CRC in d2. Changes d0.
	.macro	add_to_crc
	eor.b	d2,d0
	and.w	#0xff,d0
	lsl.w	#2,d0
	lsr.l	#8,d2
	move.l	(a1,d0.w),d0
	eor.l	d0,d2
	.endm

receive_byte:
	move.w	SERDATR,d0
	btst	#14,d0
	beq.s	receive_byte
	move.w	#0x0800,INTREQ
	rts

| Asks for d1 bytes and their CRC, and puts them at a0. Sets Z if they are whole.
receive_block:
	move.l	a0,a2
	move.l	d1,d3
	mask_interrupts d4
	moveq	#'R',d0
	moveq	#0,d1
	bsr.s	send_frame
	move.l	a2,a0
	lea	4(a2,d3.l),a1
1:	bsr.s	receive_byte
	move.b	d0,(a0)+
	cmp.l	a1,a0
	bne.s	1b
	move.w	d4,INTENA

	lea	crc_table(a5),a1
	moveq	#-1,d2
2:	move.b	(a2)+,d0
	add_to_crc
	subq.l	#1,d3
	bne.s	2b
	not.l	d2
	cmp.l	(a2),d2
	rts

| Sends d1.w bytes from a0 as a frame of the kind d0. Changes only d0, d1, a0 and a1.
send_frame:
	movem.l	d2-d4/a2/a5,-(sp)
	lea	state(pc),a5
	mask_interrupts d4
	move.w	#PERIOD,SERPER
	move.l	#MAGIC,magic(a5)
	move.b	d0,kind(a5)
	move.w	d1,size(a5)
	move.l	a0,a2
	lea	crc_table(a5),a1
	moveq	#-1,d2

	| After noise, a receiver needs an idle line to find the start of a byte.
	move.w	#0x1ff,d0
	bsr.s	send_word
	lea	magic(a5),a0
	moveq	#head_end - magic,d1
	bsr.s	send_bytes
	move.l	a2,a0
	move.w	size(a5),d1
	bsr.s	send_bytes
	not.l	d2
	move.l	d2,-(sp)
	move.l	sp,a0
	moveq	#4,d1
	bsr.s	send_bytes
	addq.l	#4,sp

	addq.b	#1,sequence(a5)
	move.w	d4,INTENA
	movem.l	(sp)+,d2-d4/a2/a5
	rts

1:	move.w	#0x100,d0
	move.b	(a0)+,d0
	bsr.s	send_word
	add_to_crc
send_bytes:
	dbra	d1,1b
	rts

send_word:
	btst	#5,SERDATR
	beq.s	send_word
	move.w	d0,SERDAT
	rts
