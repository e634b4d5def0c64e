/* SPDX-License-Identifier: MIT */
/*
 * decoding MACHINE ROM FILE: writes a capture of the ROM to FILE, and prints the milliseconds that
 * it takes to read the cached file, and to read and decode it.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "daemon/bench/virtual/console.h"
#include "lib/bus/decoder.h"

#define BUFFER_SIZE (256 << 10)
#define BUFFERS 1024
#define TRIES 7

static void count_end(void *ends, const struct mark *mark)
{
	*(unsigned *)ends += mark->kind == MARK_END && mark->span.elapsed > 0;
}

static bool write_capture(const struct machine *machine, const char *rom_path, int file,
			  uint8_t *buffer)
{
	struct console *console = console_new(machine, machine->regions, 1);
	g_autofree char *rom = NULL;
	struct error err;
	size_t size;
	bool is_written = g_file_get_contents(rom_path, &rom, &size, NULL) &&
			  console_insert(console, (uint8_t *)rom, size, &err);

	console_set_state(console, CONSOLE_RUNNING);
	for (unsigned i = 0; i < BUFFERS && is_written; i++) {
		console_sample(console, buffer, BUFFER_SIZE);
		is_written = write(file, buffer, BUFFER_SIZE) == BUFFER_SIZE;
	}
	console_free(console);
	return is_written;
}

static double read_ms(int file, uint8_t *buffer, const struct decoder_config *config)
{
	struct decoder *decoder = config ? decoder_new(config) : NULL;
	int64_t start_us = g_get_monotonic_time();

	for (off_t at = 0; pread(file, buffer, BUFFER_SIZE, at) == BUFFER_SIZE; at += BUFFER_SIZE)
		if (decoder)
			decoder_feed(decoder, buffer, BUFFER_SIZE);
	decoder_free(decoder);
	return (double)(g_get_monotonic_time() - start_us) / 1000;
}

int main(int argc, char **argv)
{
	struct error err;
	const struct machine *machine = argc == 4 ? machine_find(argv[1], &err) : NULL;
	g_autofree uint8_t *buffer = aligned_alloc(4096, BUFFER_SIZE); /* As for a capture file. */
	int file = machine ? open(argv[3], O_RDWR | O_CREAT | O_TRUNC, 0600) : -1;

	if (file < 0 || !write_capture(machine, argv[2], file, buffer)) {
		fputs("usage: decoding MACHINE ROM FILE\n", stderr);
		return 2;
	}

	unsigned ends = 0;
	struct decoder_config config = {
		machine,
		machine->regions,
		{ 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 },
		machine->launch_accesses,
		.on_mark = count_end,
		.context = &ends,
	};
	double reading = G_MAXDOUBLE, decoding = G_MAXDOUBLE;

	for (int try = 0; try < TRIES; try++) {
		double read_now = read_ms(file, buffer, NULL),
		       decode_now = read_ms(file, buffer, &config);

		reading = MIN(reading, read_now);
		decoding = MIN(decoding, decode_now);
	}
	printf("%f %f\n", reading, decoding);
	return ends > 100 * TRIES ? 0 : 1;
}
