| SPDX-License-Identifier: MIT
|
| The registers that the resident loader and the OS harness use.

	.equ	DMACONR, 0xdff002
	.equ	VPOSR, 0xdff004
	.equ	VHPOSR, 0xdff006
	.equ	SERDATR, 0xdff018
	.equ	INTENAR, 0xdff01c
	.equ	SERDAT, 0xdff030
	.equ	SERPER, 0xdff032
	.equ	COP1LC, 0xdff080
	.equ	DMACON, 0xdff096
	.equ	INTENA, 0xdff09a
	.equ	INTREQ, 0xdff09c
	.equ	SET, 0x8000		| In a write to one of the last three.
	.equ	MASTER, 0x4000		| INTENA's switch for all interrupts.

	.equ	CIA_A, 0xbfe001
	.equ	CIA_B, 0xbfd000
	.equ	TIMER_A_LOW, 0x400
	.equ	TIMER_A_HIGH, 0x500
	.equ	TIMER_B_LOW, 0x600
	.equ	TIMER_B_HIGH, 0x700
	.equ	COUNTER_LOW, 0x800
	.equ	COUNTER_MIDDLE, 0x900
	.equ	COUNTER_HIGH, 0xa00
	.equ	CONTROL_A, 0xe00
	.equ	CONTROL_B, 0xf00

| Masks interrupts, and leaves in the register what to write to INTENA to undo that. Exec's own
| Enable() would turn them on under code that had turned them off.
	.macro	mask_interrupts register
	move.w	INTENAR,\register
	move.w	#MASTER,INTENA
	and.w	#MASTER,\register
	or.w	#SET,\register
	.endm
