/* SPDX-License-Identifier: MIT */
#include "lib/bus/m68k_decoder.h"

void m68k_decoder_init(struct m68k_decoder *decoder, struct probe *probe,
		       const struct grid_rule *clock, struct m68k_wiring wiring)
{
	grid_init(&decoder->grid, probe, clock);
	m68k_bus_init(&decoder->bus, probe, &decoder->grid, wiring);
}

bool m68k_decoder_enter(struct m68k_decoder *decoder, const struct plane *clock_edges,
			const uint8_t *block, uint64_t sample)
{
	if (!grid_advance(&decoder->grid, clock_edges, sample)) {
		m68k_bus_skip(&decoder->bus);
		span_spoil(&decoder->span.state);
		decoder->byte_bits = 0;
		return false;
	}
	m68k_bus_read(&decoder->bus, block - BLOCK_SAMPLES, sample - BLOCK_SAMPLES);
	return true;
}

static void take_data(struct m68k_decoder *decoder, unsigned position, unsigned bits)
{
	decoder->byte = decoder->byte << 2 | bits;
	decoder->byte_bits = (decoder->byte_bits + 2) % 8;
	if (decoder->byte_bits == 0)
		probe_emit(decoder->bus.probe,
			   &(struct mark){ .kind = MARK_BYTE,
					   .sample = decoder->bus.sample + position,
					   .byte = (uint8_t)decoder->byte });
}

void m68k_decoder_mark(struct m68k_decoder *decoder, unsigned position, unsigned symbol)
{
	m68k_bus_calibrate(&decoder->bus, m68k_bus_index(&decoder->bus, position));
	if (symbol < SYMBOL_BEGIN)
		take_data(decoder, position, symbol);
	else if (symbol <= SYMBOL_FRAME)
		decoder->byte_bits = 0;

	if (symbol == SYMBOL_BEGIN)
		m68k_span_begin(&decoder->span, &decoder->bus, position);
	else if (symbol == SYMBOL_END)
		m68k_span_end(&decoder->span, &decoder->bus, position);
}
