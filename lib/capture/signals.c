/* SPDX-License-Identifier: MIT */
#include "lib/capture/signals.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#include "lib/base/pipeline.h"

/* The shorter half of a clock must hold a sample, and on an NES it is 3/8 of the period. */
#define MIN_SAMPLES_PER_CLOCK 2.6

struct signal_reader {
	struct capture_reader *reader;
	unsigned sample_size;
	bool is_as_stored; /* Otherwise a signal's bit is its place in the request. */
	int channels[WIRING_MAX_CHANNELS];
	/* For each byte of a sample and each value of it, the signals that are high. */
	uint16_t signals[CAPTURE_MAX_CHANNELS / 8][256];
	GArray *buffer;
};

struct signal_reader *signal_reader_new(struct capture_reader *reader,
					const struct signal_request *request, struct error *err)
{
	const struct capture_layout *layout = capture_reader_layout(reader);
	g_autofree struct signal_reader *signals = g_new0(struct signal_reader, 1);

	if (!channels_match(layout, request, signals->channels, err)) {
		error_prefix(err, "%s", capture_reader_path(reader));
		return NULL;
	}
	capture_reader_coarsen(reader);
	signals->reader = reader;
	signals->sample_size = layout->sample_size;
	signals->is_as_stored = layout->sample_size == 2 && G_BYTE_ORDER == G_LITTLE_ENDIAN;
	signals->buffer = g_array_new(false, false, sizeof(uint16_t));
	for (int bit = 0; bit < WIRING_MAX_CHANNELS; bit++) {
		int channel = signals->channels[bit];

		for (unsigned value = 0; value < 256 && channel != CHANNEL_NONE; value++)
			signals->signals[channel / 8][value] |=
				(uint16_t)((value >> channel % 8 & 1) << bit);
	}
	return g_steal_pointer(&signals);
}

void signal_reader_free(struct signal_reader *signals)
{
	if (signals)
		g_array_unref(signals->buffer);
	g_free(signals);
}

int signal_reader_bit(const struct signal_reader *signals, unsigned signal)
{
	int channel = signals->channels[signal];

	return signals->is_as_stored || channel == CHANNEL_NONE ? channel : (int)signal;
}

static inline void gather(const struct signal_reader *signals, const uint8_t *bytes, size_t count,
			  unsigned sample_size, uint16_t *out)
{
	for (size_t i = 0; i < count; i++, bytes += sample_size) {
		uint16_t sample = 0;

#pragma GCC unroll 4
		for (unsigned byte = 0; byte < sample_size; byte++)
			sample |= signals->signals[byte][bytes[byte]];
		out[i] = sample;
	}
}

bool signal_reader_read(struct signal_reader *signals, const uint16_t **samples, size_t *count,
			struct error *err)
{
	const uint8_t *bytes;

	if (!capture_reader_read(signals->reader, &bytes, count, err))
		return false;
	if (signals->is_as_stored) {
		*samples = (const void *)bytes;
		return true;
	}

	uint16_t *out = (void *)g_array_set_size(signals->buffer, (guint)*count)->data;

	/* A constant lets the compiler unroll the usual widths. */
	if (signals->sample_size == 1)
		gather(signals, bytes, *count, 1, out);
	else if (signals->sample_size == 4)
		gather(signals, bytes, *count, 4, out);
	else
		gather(signals, bytes, *count, signals->sample_size, out);
	*samples = out;
	return true;
}

bool signal_reader_read_all(struct signal_reader *signals, sample_taker *take, void *context,
			    struct error *err)
{
	const uint16_t *samples;
	size_t count;

	while (signal_reader_read(signals, &samples, &count, err)) {
		if (count == 0)
			return true;
		take(context, samples, count);
	}
	return false;
}

bool capture_rate_check(const struct capture_reader *reader, const struct machine *machine,
			const struct machine_region *region, struct error *err)
{
	const struct capture_layout *layout = capture_reader_layout(reader);

	if (!layout->rate_hz || (double)layout->rate_hz >= MIN_SAMPLES_PER_CLOCK * region->clock_hz)
		return true;

	g_autofree char *rate = capture_rate_text(layout->rate_hz);
	g_autofree char *usual = capture_rate_text(machine->wiring.sample_rate_hz);

	return error_set(
		err, ERROR_INPUT,
		"%s: a sample rate of %s is too low for the %s, whose %.2f MHz clock would lose "
		"edges; capture at %s%s",
		capture_reader_path(reader), rate, machine->title, region->clock_hz / 1e6, usual,
		layout->is_rate_inferred
			? ", or give --rate if the analyzer ran faster than the file's times show"
			: "");
}

/* How people and datasheets spell bus signals. */

#define MAX_SPELLINGS 12

/* Each row is one signal, with its surest names first. They are as plain_name() leaves them. */
static const struct family {
	bool is_active_low;
	const char *names[MAX_SPELLINGS];
} families[] = {
	{ false,
	  { "phi2", "m2", "2mhze", "φ2", "ϕ2", "ph2", "phi2o", "phi2out", "o2", "vclk", "clock",
	    "clk" } },
	{ false, { "rw", "rnw", "rwn", "rwb" } },
	{ false, { "rdy", "ready" } },
	{ false, { "sync", "syn" } },
	{ false, { "e", "eclk", "eclock" } },
	{ true, { "reset", "rst", "res" } },
	{ true, { "irq" } },
	{ true, { "nmi" } },
	{ true, { "as" } },
	{ true, { "time" } },
	{ true, { "cas0", "coe" } },
	{ true, { "lwr" } },
	{ true, { "romsel", "prgce" } },
	{ true, { "tube" } },
};

/* In lower case, without punctuation or a leading "CPU": "CPU R/W" is "rw". */
static char *plain_name(const char *name)
{
	g_autofree char *lower = g_utf8_strdown(name, -1);
	GString *plain = g_string_new(NULL);

	for (const char *c = lower; *c; c = g_utf8_next_char(c))
		if (g_unichar_isalnum(g_utf8_get_char(c)))
			g_string_append_unichar(plain, g_utf8_get_char(c));
	if (g_str_has_prefix(plain->str, "cpu"))
		g_string_erase(plain, 0, strlen("cpu"));
	return g_string_free(plain, false);
}

static bool is_joined(const char *text, const char *first, const char *second)
{
	return g_str_has_prefix(text, first) && strcmp(text + strlen(first), second) == 0;
}

static unsigned family_score(const struct family *family, const char *plain)
{
	for (unsigned i = 0; i < MAX_SPELLINGS && family->names[i]; i++) {
		const char *name = family->names[i];
		bool is_negated = is_joined(plain, "n", name) || is_joined(plain, "not", name) ||
				  is_joined(plain, name, "n") || is_joined(plain, name, "b") ||
				  is_joined(plain, name, "l");

		if (strcmp(plain, name) == 0 || (family->is_active_low && is_negated))
			return MAX_SPELLINGS - i;
	}
	return 0;
}

/* sigrok names every channel D0, D1... by default, so any longer name is surer. */
static unsigned bus_line_score(const char *signal, const char *plain)
{
	static const char *const data[] = { "d", "db", "data", NULL };
	static const char *const address[] = { "a", "ab", "va", "addr", "address", NULL };
	const char *const *prefixes = *signal == 'd' ? data : address;

	for (unsigned i = 0; prefixes[i]; i++)
		if (is_joined(plain, prefixes[i], signal + 1))
			return i + 1;
	return 0;
}

unsigned signal_name_score(const char *signal, const char *name)
{
	g_autofree char *plain = plain_name(name);
	/* An inverted copy of a signal that is active high is not that signal. */
	bool is_inverted = *name && strchr("/!~", *name);

	for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
		if (family_score(&families[i], signal))
			return is_inverted && !families[i].is_active_low
				       ? 0
				       : family_score(&families[i], plain);
	if (is_inverted)
		return 0;
	if ((*signal == 'd' || *signal == 'a') && g_ascii_isdigit(signal[1]))
		return bus_line_score(signal, plain);
	return strcmp(signal, plain) == 0;
}

struct sample_sink {
	sample_taker *take;
	void *context;
};

static void send_samples(void *pipeline, const uint16_t *samples, size_t count)
{
	memcpy(pipeline_add(pipeline, count * sizeof(*samples)), samples, count * sizeof(*samples));
}

static void receive_samples(void *context, void *samples, size_t size)
{
	const struct sample_sink *sink = context;

	sink->take(sink->context, samples, size / sizeof(uint16_t));
}

bool read_ahead(struct signal_reader *signals, sample_taker *take, void *context, struct error *err)
{
	struct sample_sink sink = { take, context };
	struct pipeline *pipeline = pipeline_new(receive_samples, &sink);
	bool is_read = signal_reader_read_all(signals, send_samples, pipeline, err);

	pipeline_finish(pipeline);
	return is_read;
}
