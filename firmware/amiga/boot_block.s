| SPDX-License-Identifier: MIT
|
| The boot disk's first sector. It hands the ROM's own dos.library back to the ROM, to be started.

	.equ	FindResident, -96
	.equ	RT_INIT, 22

	.text
	.globl	_start
_start:	.ascii	"DOS\0"
	.long	0, 880		| The checksum, and the root block.
	lea	dos_name(pc),a1
	jsr	FindResident(a6)
	move.l	d0,a0
	move.l	RT_INIT(a0),a0
	moveq	#0,d0
	rts
dos_name:
	.asciz	"dos.library"
