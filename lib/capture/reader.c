/* SPDX-License-Identifier: MIT */
#include "lib/capture/reader.h"

#include <string.h>

#include "lib/base/plain_text.h"
#include "lib/base/spelling.h"
#include "lib/capture/format.h"

#define SNIFF_SIZE 512
/* sigrok-cli puts this line before any output that it makes from a VCD or a raw file. */
#define SIGROK_RATE_LINE "META samplerate: "

struct capture_reader {
	char *path;
	struct byte_source source;
	const struct capture_format *format;
	void *state;
	struct capture_header header;
	struct timeline *timeline; /* If the format stores changes. */
};

static const struct capture_format *const formats[] = { &format_raw8, &format_raw16, &format_raw32,
							&format_sr,   &format_vcd,   &format_csv };

static const struct capture_format *find_format(const char *name, struct error *err)
{
	const char *names[G_N_ELEMENTS(formats) + 1] = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
		if (g_ascii_strcasecmp(formats[i]->name, name) == 0)
			return formats[i];
		names[i] = formats[i]->name;
	}

	g_autofree char *advice = spelling_advice(name, names);

	error_set(err, ERROR_INPUT, "unknown --format '%s'; %s", name, advice);
	return NULL;
}

static bool starts_with_text(const struct byte_source *source)
{
	size_t size = MIN(byte_source_size(source), SNIFF_SIZE);

	for (size_t i = 0; i < size; i++)
		if (g_ascii_iscntrl(source->next[i]) && !g_ascii_isspace(source->next[i]))
			return false;
	return memchr(source->next, '\n', byte_source_size(source)) ||
	       memchr(source->next, '\r', byte_source_size(source)) || *source->next == '$';
}

static const char *after_mark(const char *text)
{
	return g_str_has_prefix(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text;
}

/* Returns NULL for what can only be raw samples. */
static const struct capture_format *sniff(const struct byte_source *source)
{
	const char *text = after_mark(source->next);

	if (g_str_has_prefix(source->next, "PK\3\4"))
		return &format_sr;
	if (!starts_with_text(source))
		return NULL;
	return text[strspn(text, " \t\r\n")] == '$' ? &format_vcd : &format_csv;
}

/* The raw samples of a quiet bus can pass for text, but not for these. */
static bool is_unmistakable(const struct capture_format *format, const char *start)
{
	return format == &format_sr ||
	       (format == &format_vcd && strstr(start, "$enddefinitions")) ||
	       (format == &format_csv &&
		g_regex_match_simple("(, ?[01]){3}\r?\n", start, G_REGEX_RAW, 0));
}

static bool choose_format(struct capture_reader *reader, const struct capture_options *options,
			  struct error *err)
{
	const struct capture_format *seen = sniff(&reader->source);
	const char *name = options->format || seen ? options->format : options->raw_format;
	const char *start = reader->source.next;

	if (!byte_source_size(&reader->source))
		return error_set(err, ERROR_INPUT, "it is empty");
	if (g_str_has_prefix(start, "<SALEAE>"))
		return error_set(err, ERROR_INPUT,
				 "it is one channel of a Saleae binary export; export CSV instead");
	reader->format = name ? find_format(name, err) : seen;
	if (name && reader->format && seen != reader->format && is_unmistakable(seen, start))
		return error_set(err, ERROR_INPUT, "it looks like %s, not %s; leave out --format",
				 seen->name, reader->format->name);
	if (name || seen)
		return reader->format != NULL;
	return error_set(err, ERROR_INPUT,
			 "it is not a sigrok session, a VCD or a CSV; if it is raw samples, give "
			 "their width with --format raw8, raw16 or raw32");
}

static void take_rate_line(struct capture_reader *reader)
{
	struct byte_source *source = &reader->source;
	char *end;

	if (!g_str_has_prefix(source->next, SIGROK_RATE_LINE))
		return;
	reader->header.layout.rate_hz =
		g_ascii_strtoull(source->next + strlen(SIGROK_RATE_LINE), &end, 10);
	source->next = end + (*end == '\n');
}

static bool start(struct capture_reader *reader, const struct capture_options *options,
		  uint64_t rate_hz, struct error *err)
{
	struct capture_header *header = &reader->header;
	struct byte_source *source = &reader->source;
	const char *expected = options->format ? options->format : options->raw_format;
	/* Samples may start with any bytes. */
	bool is_raw = expected && g_ascii_strncasecmp(expected, "raw", 3) == 0;

	if (!byte_source_open(source, reader->path, err) ||
	    (!is_raw && text_is_utf16(source->next, byte_source_size(source)) &&
	     !byte_source_narrow(source, err)))
		return false;
	take_rate_line(reader);
	if (!choose_format(reader, options, err))
		return false;

	const struct capture_format *format = reader->format;

	if (format->read_changes)
		reader->source.next += after_mark(reader->source.next) - reader->source.next;
	header->layout.sample_size = format->sample_size;
	reader->state = g_malloc0(format->state_size);
	if (!format->open(reader->state, &reader->source, header, err))
		return false;
	if (format->read_changes) {
		reader->timeline = timeline_new(format->read_changes, reader->state,
						&header->timebase, &header->layout, rate_hz, err);
		return reader->timeline != NULL;
	}
	if (rate_hz)
		header->layout.rate_hz = rate_hz;
	return true;
}

struct capture_reader *capture_reader_open(const char *path, const struct capture_options *options,
					   struct error *err)
{
	uint64_t rate_hz = 0;

	if (options->rate && !capture_rate_parse(options->rate, &rate_hz, err)) {
		error_prefix(err, "--rate");
		return NULL;
	}

	struct capture_reader *reader = g_new0(struct capture_reader, 1);

	reader->path = g_strdup(path);
	if (start(reader, options, rate_hz, err))
		return reader;
	error_prefix(err, "%s", path);
	capture_reader_close(reader);
	return NULL;
}

void capture_reader_close(struct capture_reader *reader)
{
	if (!reader)
		return;
	g_free(reader->timeline);
	if (reader->state && reader->format->clear)
		reader->format->clear(reader->state);
	byte_source_close(&reader->source);
	g_free(reader->state);
	g_free(reader->path);
	g_free(reader);
}

const struct capture_layout *capture_reader_layout(const struct capture_reader *reader)
{
	return &reader->header.layout;
}

const char *capture_reader_format(const struct capture_reader *reader)
{
	return reader->format->name;
}

const char *capture_reader_path(const struct capture_reader *reader)
{
	return reader->path;
}

bool capture_reader_is_plain(const struct capture_reader *reader)
{
	return reader->format->sample_size && reader->source.seekable_path;
}

void capture_reader_coarsen(struct capture_reader *reader)
{
	if (reader->timeline)
		timeline_coarsen(reader->timeline);
}

bool capture_reader_read(struct capture_reader *reader, const uint8_t **samples, size_t *count,
			 struct error *err)
{
	bool is_read = reader->timeline
			       ? timeline_read(reader->timeline, samples, count, err)
			       : reader->format->read_samples(reader->state, samples, count, err);

	return is_read || error_prefix(err, "%s", reader->path);
}

bool capture_reader_count(struct capture_reader *reader, uint64_t *count, struct error *err)
{
	const uint8_t *samples;
	size_t more = 1;

	if (reader->timeline)
		return timeline_count(reader->timeline, count, err) ||
		       error_prefix(err, "%s", reader->path);
	for (*count = 0; more; *count += more)
		if (!capture_reader_read(reader, &samples, &more, err))
			return false;
	return true;
}
