/* SPDX-License-Identifier: MIT */
#include "lib/bus/probe.h"

#define FAULT_REPEAT_SAMPLES (32 * BLOCK_SAMPLES)

struct pattern probe_pattern(const struct probe *probe, const char *levels)
{
	struct pattern pattern = { 0 };

	for (unsigned signal = 0; *levels; levels++) {
		if (*levels == '0' || *levels == '1')
			pattern.mask |= probe_bit(probe, signal);
		if (*levels == '1')
			pattern.levels |= probe_bit(probe, signal);
		signal += *levels != ' ';
	}
	return pattern;
}

void probe_emit(struct probe *probe, const struct mark *mark)
{
	probe->quiet_until = mark->kind == MARK_FAULT ? mark->sample + FAULT_REPEAT_SAMPLES : 0;
	probe->config.on_mark(probe->config.context, mark);
}

bool probe_wants_fault(const struct probe *probe, uint64_t sample)
{
	return sample >= probe->quiet_until;
}

void probe_repeat_fault(struct probe *probe, uint64_t sample)
{
	if (probe_wants_fault(probe, sample))
		probe_emit(probe, &(struct mark){ .kind = MARK_FAULT,
						  .sample = sample,
						  .fault = probe->fault });
}

void probe_fault(struct probe *probe, uint64_t sample, const char *format, ...)
{
	va_list arguments;

	if (!probe_wants_fault(probe, sample))
		return;
	va_start(arguments, format);
	g_vsnprintf(probe->fault, sizeof(probe->fault), format, arguments);
	va_end(arguments);
	probe_repeat_fault(probe, sample);
}
