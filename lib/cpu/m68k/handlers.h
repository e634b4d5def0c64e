/* SPDX-License-Identifier: MIT */
#pragma once

/* What the instruction table points at, by file. */

#include "lib/cpu/m68k/instructions.h"

/* move.c */
m68k_handler m68k_move_byte, m68k_move_word, m68k_move_long, m68k_movea, m68k_moveq;
m68k_handler m68k_movem_store, m68k_movem_load, m68k_movep_store, m68k_movep_load;
m68k_handler m68k_lea, m68k_pea, m68k_link, m68k_unlk, m68k_exg, m68k_swap, m68k_ext;

/* arithmetic.c */
m68k_handler m68k_add, m68k_add_to_ea, m68k_addi, m68k_addq, m68k_adda, m68k_addx, m68k_abcd;
m68k_handler m68k_sub, m68k_sub_to_ea, m68k_subi, m68k_subq, m68k_suba, m68k_subx, m68k_sbcd;
m68k_handler m68k_and, m68k_and_to_ea, m68k_andi, m68k_or, m68k_or_to_ea, m68k_ori;
m68k_handler m68k_eor, m68k_eori, m68k_cmp, m68k_cmpi, m68k_cmpa, m68k_cmpm, m68k_tst;
m68k_handler m68k_neg, m68k_negx, m68k_nbcd, m68k_not, m68k_clr;

/* multiply.c */
m68k_handler m68k_mulu, m68k_muls, m68k_divu, m68k_divs;

/* bits.c */
m68k_handler m68k_asl, m68k_asr, m68k_lsl, m68k_lsr, m68k_rol, m68k_ror, m68k_roxl, m68k_roxr;
m68k_handler m68k_shift_memory, m68k_btst, m68k_bchg, m68k_bclr, m68k_bset, m68k_tas;

/* flow.c */
m68k_handler m68k_bcc, m68k_bsr, m68k_dbcc, m68k_scc, m68k_jmp, m68k_jsr, m68k_nop;
m68k_handler m68k_rts, m68k_rtr, m68k_rte;

/* system.c */
m68k_handler m68k_move_from_sr, m68k_move_to_sr, m68k_move_to_ccr, m68k_move_usp;
m68k_handler m68k_logic_to_sr, m68k_logic_to_ccr, m68k_reset_devices, m68k_stop;
m68k_handler m68k_trap_number, m68k_trapv, m68k_chk, m68k_illegal;
