/* SPDX-License-Identifier: MIT */
#pragma once

/* A 68000 with 64 KiB of mirrored RAM and a log of its bus, for the core's tests. */

#include "lib/cpu/m68k.h"

#include <glib.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
	BOARD_CODE = 0x1000,
	BOARD_HANDLERS = 0x2000, /* Vector n points 16 n bytes in, at NOPs. */
	BOARD_DATA = 0x4000,	 /* Where A0-A6 point. */
	BOARD_USER_STACK = 0x7000,
	BOARD_STACK = 0x8000,
	BOARD_LOG_SIZE = 256,
};

struct board {
	struct m68k cpu;
	uint16_t ram[0x8000];
	unsigned wait_clocks; /* Added to every bus cycle. */
	uint64_t bus_cycles;
	uint32_t acknowledged_address;
	/*
	 * Of the last board_step(): p is a program read, r a data read, w a write, i an interrupt
	 * acknowledge, and a number is idle clocks. The halves of TAS are R and W.
	 */
	char log[BOARD_LOG_SIZE];
	uint64_t logged_clock;
};

/* Just reset, about to run `code`, which NOPs follow. Free with g_free(). */
struct board *board_new(const uint16_t *code, size_t size);
#define BOARD_RUNNING(...) \
	board_new((const uint16_t[]){ __VA_ARGS__ }, sizeof((const uint16_t[]){ __VA_ARGS__ }))

/* Returns the log. */
const char *board_step(struct board *board);
uint16_t *board_word(struct board *board, uint32_t address);
uint32_t board_long(struct board *board, uint32_t address);
