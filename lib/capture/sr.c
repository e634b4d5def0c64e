/* SPDX-License-Identifier: MIT */
/* A sigrok session: a zip of `metadata`, and samples in `logic-1` or `logic-1-1`, `logic-1-2`... */
#include <string.h>
#include <unzip.h>

#include "lib/capture/format.h"

#define DEVICE "device 1"
#define MEMBER_NAME_SIZE 128
#define MAX_METADATA_SIZE 0x10000
#define BUFFER_SIZE 0x40000

struct sr {
	unzFile zip;
	char *stem;
	bool is_numbered;
	unsigned member_count, chunk_count, chunks_opened, sample_size;
	char member[MEMBER_NAME_SIZE]; /* The one that the zip is at. */
	bool is_member_open;
	_Alignas(uint64_t) uint8_t buffer[BUFFER_SIZE];
};

static bool step(struct sr *sr)
{
	return (unzGoToNextFile(sr->zip) == UNZ_OK || unzGoToFirstFile(sr->zip) == UNZ_OK) &&
	       unzGetCurrentFileInfo64(sr->zip, NULL, sr->member, MEMBER_NAME_SIZE - 1, NULL, 0,
				       NULL, 0) == UNZ_OK;
}

/* Searches on from the last member, so that chunks stored in order need no index. */
static bool seek(struct sr *sr, const char *name)
{
	for (unsigned i = 0; i < sr->member_count && step(sr); i++)
		if (strcmp(sr->member, name) == 0)
			return true;
	return false;
}

static bool fail_damaged(const struct sr *sr, struct error *err)
{
	return error_set(err, ERROR_INPUT, "its zip member '%s' is damaged", sr->member);
}

static bool open_member(struct sr *sr, struct error *err)
{
	sr->is_member_open = unzOpenCurrentFile(sr->zip) == UNZ_OK;
	return sr->is_member_open || fail_damaged(sr, err);
}

/* Adds to `*size` up to `capacity`, and closes the member if it ends first. */
static bool read_member(struct sr *sr, size_t *size, size_t capacity, struct error *err)
{
	int count = 1;

	while (*size < capacity && count > 0) {
		count = unzReadCurrentFile(sr->zip, sr->buffer + *size,
					   (unsigned)(capacity - *size));
		*size += (size_t)MAX(count, 0);
	}
	if (count > 0)
		return true;
	sr->is_member_open = false;

	/* minizip checks the CRC only of a member that had its stated size. */
	bool is_whole = count == 0 && unzeof(sr->zip) == 1;

	return (unzCloseCurrentFile(sr->zip) == UNZ_OK && is_whole) || fail_damaged(sr, err);
}

static bool load_metadata(struct sr *sr, GKeyFile *metadata, struct error *err)
{
	GError *cause = NULL;
	size_t size = 0;

	if (!seek(sr, "metadata"))
		return error_set(
			err, ERROR_INPUT, "%s",
			seek(sr, "header") ? "it is a DSView session; export it as VCD or CSV"
			: seek(sr, "meta.json")
				? "it is a Saleae session; export its raw data as CSV"
				: "it is a zip without the 'metadata' of a sigrok session");
	if (!open_member(sr, err) || !read_member(sr, &size, MAX_METADATA_SIZE, err))
		return false;
	if (sr->is_member_open)
		return fail_damaged(sr, err);
	if (g_key_file_load_from_data(metadata, (char *)sr->buffer, size, G_KEY_FILE_NONE, &cause))
		return true;
	error_take(err, ERROR_INPUT, cause);
	return error_prefix(err, "its metadata is damaged");
}

static bool read_layout(GKeyFile *metadata, struct capture_layout *layout, struct error *err)
{
	g_autofree char *rate = g_key_file_get_string(metadata, DEVICE, "samplerate", NULL);
	int sample_size = g_key_file_get_integer(metadata, DEVICE, "unitsize", NULL);

	if (sample_size < 1)
		return error_set(err, ERROR_INPUT,
				 "it has no logic channels: its metadata gives no 'unitsize'");
	if (sample_size > CAPTURE_MAX_CHANNELS / 8)
		return error_set(err, ERROR_INPUT, "its samples have %d bytes, and the most is %d",
				 sample_size, CAPTURE_MAX_CHANNELS / 8);
	layout->sample_size = (unsigned)sample_size;
	for (unsigned i = 0; i < 8 * layout->sample_size; i++) {
		g_autofree char *key = g_strdup_printf("probe%u", i + 1);
		g_autofree char *name = g_key_file_get_string(metadata, DEVICE, key, NULL);

		if (name)
			capture_layout_name(layout, i, name);
	}
	/* sigrok writes an unknown rate as "0 Hz". */
	return !rate || g_str_equal(rate, "0 Hz") ||
	       capture_rate_parse(rate, &layout->rate_hz, err) ||
	       error_prefix(err, "its metadata is damaged");
}

static bool count_chunks(struct sr *sr, struct error *err)
{
	g_autofree char *prefix = g_strconcat(sr->stem, "-", NULL);

	for (unsigned i = 0; i < sr->member_count; i++) {
		if (!step(sr))
			return error_set(err, ERROR_INPUT, "its zip directory is damaged");
		sr->chunk_count += g_str_has_prefix(sr->member, prefix) != 0;
	}
	sr->is_numbered = sr->chunk_count > 0;
	sr->chunk_count = MAX(sr->chunk_count, 1);
	return true;
}

static bool sr_open(void *state, struct byte_source *source, struct capture_header *header,
		    struct error *err)
{
	g_autoptr(GKeyFile) metadata = g_key_file_new();
	struct sr *sr = state;
	unz_global_info64 directory;

	if (!source->seekable_path)
		return error_set(err, ERROR_INPUT,
				 "a sigrok session must be a plain file, not a pipe or compressed "
				 "again");
	sr->zip = unzOpen64(source->seekable_path);
	if (!sr->zip || unzGetGlobalInfo64(sr->zip, &directory) != UNZ_OK)
		return error_set(err, ERROR_INPUT,
				 "it is truncated or damaged: it starts as a zip, but does not end "
				 "with a zip's directory");
	sr->member_count = (unsigned)MIN(directory.number_entry, G_MAXUINT);
	if (!load_metadata(sr, metadata, err) || !read_layout(metadata, &header->layout, err))
		return false;
	sr->sample_size = header->layout.sample_size;
	sr->stem = g_key_file_get_string(metadata, DEVICE, "capturefile", NULL);
	if (!sr->stem)
		return error_set(err, ERROR_INPUT, "its metadata names no 'capturefile'");
	return count_chunks(sr, err);
}

static bool open_next_chunk(struct sr *sr, struct error *err)
{
	sr->chunks_opened++;

	g_autofree char *name = sr->is_numbered
					? g_strdup_printf("%s-%u", sr->stem, sr->chunks_opened)
					: g_strdup(sr->stem);

	if (!seek(sr, name))
		return error_set(err, ERROR_INPUT, "it is damaged: the samples '%s' are missing",
				 name);
	return open_member(sr, err);
}

static bool sr_read(void *state, const uint8_t **samples, size_t *count, struct error *err)
{
	struct sr *sr = state;
	size_t capacity = BUFFER_SIZE - BUFFER_SIZE % sr->sample_size, size = 0;

	while (size < capacity && (sr->is_member_open || sr->chunks_opened < sr->chunk_count))
		if (!(sr->is_member_open || open_next_chunk(sr, err)) ||
		    !read_member(sr, &size, capacity, err))
			return false;
	*samples = sr->buffer;
	*count = size / sr->sample_size;
	return size % sr->sample_size == 0 ||
	       error_set(err, ERROR_INPUT, "it is truncated: it ends inside a %u-byte sample",
			 sr->sample_size);
}

static void sr_clear(void *state)
{
	struct sr *sr = state;

	if (sr->zip)
		unzClose(sr->zip);
	g_free(sr->stem);
}

const struct capture_format format_sr = {
	.name = "sr",
	.state_size = sizeof(struct sr),
	.open = sr_open,
	.clear = sr_clear,
	.read_samples = sr_read,
};
