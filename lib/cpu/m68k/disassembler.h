/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>
#include <stdint.h>

#define M68K_LONGEST_INSTRUCTION 10

/* Appends the instruction at `bytes`, in Motorola's syntax, and returns its size. */
unsigned m68k_disassemble(const uint8_t bytes[M68K_LONGEST_INSTRUCTION], uint32_t address,
			  GString *text);
