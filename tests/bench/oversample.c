/* SPDX-License-Identifier: MIT */
/* Makes N samples of each one on stdin, with a clean clock on channel 15. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CLOCK 0x8000
#define MOST_SAMPLES 64

int main(int argc, char **argv)
{
	size_t count = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
	uint16_t cycle, samples[MOST_SAMPLES];

	if (count < 2 || count > MOST_SAMPLES) {
		fputs("usage: oversample SAMPLES-A-CYCLE <clocked >oversampled\n", stderr);
		return 2;
	}
	while (fread(&cycle, sizeof(cycle), 1, stdin) == 1) {
		for (size_t i = 0; i < count; i++)
			samples[i] = i < count / 2 ? cycle & (CLOCK - 1) : cycle | CLOCK;
		fwrite(samples, sizeof(*samples), count, stdout);
	}
	return fflush(stdout) != 0;
}
