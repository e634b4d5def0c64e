/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * An FTDI FT245R: a byte pipe to the board that it is on, or eight pins in bit-bang mode. To the
 * host an FT232R, which has a UART in place of the pipe, is the same.
 */

#include "tests/devices/usb.h"

/* A board has one of the two functions, and using the chip the other way is a violation. */
struct ft245_board {
	const char *serial;
	void (*receive)(void *context, const uint8_t *data, size_t size);
	/* Returns whether the pins took the new levels. */
	bool (*drive)(void *context, uint8_t pins);
	void (*open_changed)(void *context, bool is_open); /* May be NULL. */
	void *context;
	bool is_uart;
};

struct ft245 {
	struct usb_device usb;
	struct ft245_board board;
	GByteArray *replies; /* For the board to fill. */
	bool is_bit_banging;
	uint8_t outputs, latch, latency_ms;
	double baud;
	uint16_t format; /* Data bits, parity and stop bits, as the host sends them. */
	bool has_flow_control;
	bool has_framing_error;	 /* For the board to set. The next packet reports it. */
	int64_t latency_ends_us; /* Zero unless a read is waiting. */
};

struct usb_identity ft245_identity(const char *serial);
struct ft245 *ft245_plug(struct usb_host *host, const char *port, const struct ft245_board *board);
/* Leaves the bus, and returns with every setting lost. */
void ft245_brown_out(struct ft245 *chip);
