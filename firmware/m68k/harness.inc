| SPDX-License-Identifier: MIT
|
| The 68000 harness: an interpreter for the script that the client writes (docs/internals/harness.md).
| A machine defines MARKS and the macros mark_begin, mark_end, mark_frame, machine_settle,
| machine_stop_timers, machine_reset, machine_region and machine_await_line, includes this at an
| address of the form $xxyyxx, and jumps to harness_start. The linker gives `workspace`.

	.equ	EXIT_COUNT, 200
	.equ	CRASHED, 0xff
	.equ	USP_BELOW_SP, 0x200
	.equ	GUARD, 0x62757372
	.equ	JMP, 0x4ef9

	| One frame serves both kinds of return. RTS ignores the top byte, and RTE takes it for SR
	| and finds the rest of its address in the word that the client puts above the frame.
	.equ	RETURN_TOP, 0x27000000
	.equ	RETURN_ADDRESS, RETURN_TOP + returned

	.struct	0
registers:	.space	15 * 4
user_stack:	.space	4
user_sr:	.space	4
axes:		.space	4 * 16
saved_script:	.space	4
case_op:	.space	4
case_number:	.space	4
guard:		.space	4	| Holds GUARD while a user's code runs.
crc:		.space	2
passes_left:	.space	2
has_crashed:	.space	1
is_setup:	.space	1
delay:		.space	1
next_start:	.space	1
report:		.space	10
loop_crc:	.space	4	| A compiled loop's: each byte times 16, in a word.
leave_to:	.space	6	| A jump, in a ROM that has such a loop.
	.equ	stack_top, 256

	.struct	0
axis_value:	.space	4
axis_first:	.space	4
axis_step:	.space	4
axis_last:	.space	4
	.equ	OP_SIZE, 12

	.text

returned:
	mark_end
	bra.w	exits

	.balign	16, 0
header:
	.ascii	"busrig"
	.space	8		| The image's identity.
first_case:
	.long	0
script:	.long	0
	.long	returned, exits, EXIT_SIZE, EXIT_COUNT, calibration, axes, next_start
	.long	case_number, leave_to, crc_table, next, detours

| a4: the marks; a5: the next op; a6: the workspace.
harness_start:
	lea	workspace,a6
	moveq	#stack_top / 4 - 1,d0
	move.l	a6,a0
1:	clr.l	(a0)+
	dbra	d0,1b
	move.l	a0,sp
find_marks:
	lea	MARKS,a4
found_marks:
	move.w	#1,passes_left(a6)
	move.l	script(pc),a5
	bra	op_reset

| An op has its count in d1, and its addresses in a0 and a1.
next:	move.w	(a5)+,d0
	move.w	(a5)+,d1
	move.l	(a5)+,a0
	move.l	(a5)+,a1
	add.w	d0,d0
	move.w	1f(pc,d0.w),d0
	jmp	1f(pc,d0.w)
1:	.word	op_jump - 1b, op_fill - 1b, op_copy - 1b, op_merge - 1b, op_send - 1b
	.word	op_call - 1b, op_time - 1b, op_case - 1b, op_pass - 1b, op_step - 1b
	.word	op_settle - 1b, op_reset - 1b

op_jump:
	move.l	a0,a5
	bra.s	next

op_fill:
	move.l	a1,d2
	move.w	a0,d0
	or.w	d1,d0
	and.w	#3,d0
	or.b	d2,d0
	bne.s	3f
	lsr.w	#2,d1
	bra.s	4f
1:	move.l	d2,(a0)+
4:	dbra	d1,1b
	bra.s	next
2:	move.b	d2,(a0)+
3:	dbra	d1,2b
	bra.s	next

op_copy:
	move.w	a0,d0
	move.w	a1,d2
	or.w	d2,d0
	or.w	d1,d0
	and.w	#3,d0
	bne.s	3f
	lsr.w	#2,d1
	bra.s	4f
1:	move.l	(a1)+,(a0)+
4:	dbra	d1,1b
	bra	next
2:	move.b	(a1)+,(a0)+
3:	dbra	d1,2b
	bra	next

op_merge:
	move.b	(a1),d0
	move.b	(a0),d2
	eor.b	d2,d0
	and.b	d1,d0
	eor.b	d0,(a0)
	bra	next

op_case:
	lea	-OP_SIZE(a5),a1
	move.l	a1,case_op(a6)
count_case:
	move.l	case_number(a6),d0
	addq.l	#1,case_number(a6)
	cmp.l	first_case(pc),d0
	bcs	op_jump
	move.w	d1,passes_left(a6)
	move.l	d0,report(a6)
	lea	report + 1(a6),a0
	moveq	#3,d1
	bra	send

op_pass:
	cmp.w	#1,passes_left(a6)
	beq.s	1f
	subq.w	#1,passes_left(a6)
	move.l	case_op(a6),a5
	lea	OP_SIZE(a5),a5
	bra	next
1:	sf	has_crashed(a6)
	move.w	crc(a6),report(a6)	| Sending the CRC brings it back to zero.
	moveq	#2,d1
	bra.s	send_report

| With a count, the values come from the table at a1, and the step is the place in that.
op_step:
	move.l	axis_value(a0),d0
	cmp.l	axis_last(a0),d0
	beq.s	1f
	add.l	axis_step(a0),d0
	tst.w	d1
	beq.s	2f
	addq.l	#4,axis_step(a0)
	add.l	axis_step(a0),a1
	move.l	(a1),d0
2:	move.l	d0,axis_value(a0)
	move.l	case_op(a6),a5
	bra	next
1:	move.l	axis_first(a0),axis_value(a0)
	tst.w	d1
	beq	next
	clr.l	axis_step(a0)
	bra	next

op_send:
	move.l	a1,d0
	bne.s	1f
	cmp.w	#1,passes_left(a6)
	bne	next
1:	tst.b	has_crashed(a6)
	bne	next
	mark_frame
	bra.s	send

send_report:
	lea	report(a6),a0
| Sends d1 bytes from a0, two bits to a mark. Only ROM is used between a read and its marks, so
| that a byte of the beam counter is always as old when it is sent.
send:	move.w	crc(a6),d3
	lea	crc_table(pc),a1
	subq.w	#1,d1
1:	moveq	#0,d0
	move.b	(a0)+,d0
	rol.w	#8,d3
	move.w	d0,d2
	eor.b	d3,d2
	clr.b	d3
	add.w	d2,d2
	move.w	(a1,d2.w),d2
	eor.w	d2,d3
	rol.b	#1,d0
	.rept	4
	rol.b	#2,d0
	moveq	#6,d2
	and.b	d0,d2
	tst.b	(a4,d2.w)
	.endr
	dbra	d1,1b
	move.w	d3,crc(a6)
	bra	next

op_reset:
	machine_reset
op_settle:
	machine_stop_timers
	machine_settle
	bra	next

| Builds the frame that enters the code at a0 as a subroutine that returns to a2.
	.macro	prepare_launch
	tst.b	has_crashed(a6)
	bne	next
	move.l	a5,saved_script(a6)
	move.l	#GUARD,guard(a6)
	move.l	user_stack(a6),a3
	lea	-USP_BELOW_SP(a3),a5
	move.l	a5,usp
	move.l	a2,-(a3)
	move.l	a0,-(a3)
	move.w	user_sr(a6),-(a3)
	move.l	a3,user_stack(a6)
	.endm

| Waits for the next of the d1 starts at a1. Each has a line and a delay for each region.
| It loads the registers too, most of them first, since a display can hold up each read.
	.macro	await_start
	clr.b	delay(a6)
	moveq	#0,d2
	move.b	next_start(a6),d2
	addq.b	#1,next_start(a6)
	cmp.b	next_start(a6),d1
	bhi.s	1f
	clr.b	next_start(a6)
1:	add.w	d2,d2
	machine_region
	add.w	d0,d2
	lsl.w	#2,d2
	movem.w	(a1,d2.w),d1-d2
	movem.l	registers + 3 * 4(a6),d3-d7
	movem.l	registers + 10 * 4(a6),a2-a7
	machine_await_line
1:	dbra	d2,1b
	movem.l	workspace + registers,d0-d2
	movem.l	workspace + registers + 8 * 4,a0-a1
	.endm

op_call:
	lea	exits(pc),a2
	prepare_launch
	st	is_setup(a6)
	tst.w	d1
	bne.s	1f
	movem.l	registers(a6),d0-a7
	rtr
1:	await_start
	rtr

op_time:
	move.l	#RETURN_ADDRESS,a2
	prepare_launch
	sf	is_setup(a6)
	tst.w	d1
	bne.s	1f
	| A different wait before each pass, or the passes could lock to the refresh.
	add.b	#23,delay(a6)
	move.b	delay(a6),d0
	lsl.l	d0,d1
	movem.l	registers(a6),d0-a7
	mark_begin
	rtr
1:	await_start
	mark_begin
	rtr

| The stub of exit n jumps to the nth of these, after its end mark.
	.equ	EXIT_SIZE, 18
exits:	.set	exit, 0
	.rept	EXIT_COUNT
	move.w	sr,workspace + user_sr
	move.b	#exit,workspace + report
	bra.w	leave
	.set	exit, exit + 1
	.endr

leave:	movem.l	d0-a7,workspace + registers
mask_interrupts:
	move.w	#0x2700,sr	| In user mode this traps, and `crash` carries on below.
left:	lea	workspace,a6
	moveq	#1,d1
	tst.b	is_setup(a6)
	beq.s	resume
	moveq	#0,d1
resume:	lea	stack_top(a6),sp
	lea	MARKS,a4
	clr.l	guard(a6)
	move.l	saved_script(a6),a5
	tst.w	d1
	beq	next
	machine_settle
	bra	send_report

| Vector n points at the nth of these.
	.equ	EXCEPTION_SIZE, 6
exceptions:
	.set	vector, 0
	.rept	64
	moveq	#vector,d0
	bra.w	crash
	.set	vector, vector + 1
	.endr

crash:	move.w	#0x2700,sr
	lea	workspace,a6
report_crash:
	moveq	#0,d2
	cmp.w	#3,d0
	bhi.s	1f
	move.l	2(sp),d2	| Bus and address errors also stack the address of the access.
	addq.l	#8,sp
1:	move.l	2(sp),d1
	cmp.l	#mask_interrupts,d1
	beq	left
	cmp.l	#RETURN_TOP + mask_interrupts,d1	| RTS leaves that byte in PC.
	beq	left
2:	cmp.l	#GUARD,guard(a6)
	bne.s	2b		| The workspace is lost, so leave it to the host's watchdog.
	move.b	#CRASHED,report(a6)
	move.b	d0,report + 1(a6)
	movem.l	d1-d2,report + 2(a6)
	st	has_crashed(a6)
	move.w	#1,passes_left(a6)
	moveq	#10,d1
	bra	resume

| In a ROM with a compiled loop, the client writes a jump at the first of each pair, to the second.
| Each detour also does what that jump covers.
detours:
	.long	find_marks, start_detour, op_case, case_detour
	.long	leave, workspace + leave_to, crash, crash_detour, 0

start_detour:
	lea	MARKS,a4
	move.w	#JMP,leave_to(a6)
	move.l	#leave_detour,leave_to + 2(a6)
	bra	found_marks

| The code at a1, if any, runs this case and the rest of its sweep.
case_detour:
	move.l	#leave_detour,leave_to + 2(a6)
	lea	-OP_SIZE(a5),a2
	move.l	a2,case_op(a6)
	move.l	case_number(a6),d0
	cmp.l	first_case(pc),d0
	bcs	count_case
	move.l	a1,d0
	beq	count_case
	move.l	a5,saved_script(a6)
	move.l	#GUARD,guard(a6)
	jmp	(a1)

leave_detour:
	movem.l	d0-a7,workspace + registers
	bra	mask_interrupts

crash_detour:
	move.w	#0x2700,sr
	lea	workspace,a6
	cmp.l	#leave_detour,leave_to + 2(a6)
	beq	report_crash
	movem.w	loop_crc(a6),d1-d2
	lsl.w	#4,d1
	lsr.w	#4,d2
	or.w	d2,d1
	move.w	d1,crc(a6)
	bra	report_crash

| 4 + 100 x 4 + 99 x 10 + 14 + 16 = 1424 cycles
calibration:
	moveq	#99,d0
1:	nop
	dbra	d0,1b
	rts

| CRC-16 with the polynomial $1021.
crc_table:
	.set	byte, 0
	.rept	256
	.set	entry, byte << 8
	.rept	8
	.set	entry, ((entry << 1) ^ ((entry >> 15) * 0x1021)) & 0xffff
	.endr
	.word	entry
	.set	byte, byte + 1
	.endr
