/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "lib/base/plain_text.h"
#include "lib/capture/format.h"

#define PACKED_SIZE 0x10000
/* On some processors, the kernel copies four times as fast to a place that lines up with its own.
 */
#define WINDOW_ALIGNMENT 4096
#define MAPPED_SIZE 0x200000
#define MAX_UTF16_MIB 1024 /* It is converted in memory. */
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)

struct byte_file {
	int descriptor;
	char *window, *mapped;
	off_t mapped_start;
	/* Moves bytes from `input` to `output`. NULL if the file is not compressed. */
	bool (*unpack)(struct byte_file *file, ZSTD_outBuffer *output, struct error *err);
	z_stream gzip;
	ZSTD_DStream *zstd;
	bool is_inside_frame;
	ZSTD_inBuffer input;
	uint8_t packed[PACKED_SIZE];
};

/* Comes short only at the end of the file. */
static bool read_fully(int descriptor, void *bytes, size_t wanted, size_t *size, struct error *err)
{
	ssize_t count = 1;

	for (*size = 0; *size < wanted && count > 0; *size += (size_t)count) {
		count = TEMP_FAILURE_RETRY(read(descriptor, (char *)bytes + *size, wanted - *size));
		if (count < 0)
			return error_set(err, ERROR_INPUT, "%s", g_strerror(errno));
	}
	return true;
}

static bool unpack_gzip(struct byte_file *file, ZSTD_outBuffer *output, struct error *err)
{
	z_stream *gzip = &file->gzip;

	gzip->next_in = file->packed + file->input.pos;
	gzip->avail_in = (uInt)(file->input.size - file->input.pos);
	gzip->next_out = (Bytef *)output->dst + output->pos;
	gzip->avail_out = (uInt)(output->size - output->pos);

	int code = inflate(gzip, Z_NO_FLUSH);

	file->input.pos = file->input.size - gzip->avail_in;
	output->pos = output->size - gzip->avail_out;
	file->is_inside_frame = code != Z_STREAM_END;
	if (code == Z_STREAM_END)
		code = inflateReset(gzip);
	return code == Z_OK || code == Z_BUF_ERROR ||
	       error_set(err, ERROR_INPUT, "its gzip data is damaged (%s)",
			 gzip->msg ? gzip->msg : zError(code));
}

static bool unpack_zstd(struct byte_file *file, ZSTD_outBuffer *output, struct error *err)
{
	size_t code = ZSTD_decompressStream(file->zstd, output, &file->input);

	file->is_inside_frame = code != 0;
	return !ZSTD_isError(code) || error_set(err, ERROR_INPUT, "its zstd data is damaged (%s)",
						ZSTD_getErrorName(code));
}

static bool unpack(struct byte_file *file, ZSTD_outBuffer *output, struct error *err)
{
	while (output->pos < output->size) {
		size_t before = output->pos;

		if (file->input.pos == file->input.size) {
			file->input.pos = 0;
			if (!read_fully(file->descriptor, file->packed, PACKED_SIZE,
					&file->input.size, err))
				return false;
		}
		if (!file->input.size && !file->is_inside_frame)
			break;
		if (!file->unpack(file, output, err))
			return false;
		if (!file->input.size && file->is_inside_frame && output->pos == before)
			return error_set(err, ERROR_INPUT,
					 "it is truncated: the compressed data stops half-way");
	}
	return true;
}

bool byte_source_refill(struct byte_source *source, struct error *err)
{
	struct byte_file *file = source->file;
	size_t left = byte_source_size(source);
	ZSTD_outBuffer output = { file->window + left, BYTE_SOURCE_WINDOW_SIZE - left, 0 };

	memmove(file->window, source->next, left);

	bool is_read =
		source->is_at_end || (file->unpack ? unpack(file, &output, err)
						   : read_fully(file->descriptor, output.dst,
								output.size, &output.pos, err));

	source->next = file->window;
	source->end = file->window + left + output.pos;
	*source->end = '\0';
	source->is_at_end |= output.pos < output.size;
	return is_read;
}

static void unmap(struct byte_file *file)
{
	if (file->mapped)
		munmap(g_steal_pointer(&file->mapped), MAPPED_SIZE);
}

const void *byte_source_map(struct byte_source *source)
{
	struct byte_file *file = source->file;
	off_t place = lseek(file->descriptor, 0, SEEK_CUR), start = place - place % MAPPED_SIZE;
	struct stat status;

	if (!source->seekable_path || byte_source_size(source) || place % BYTE_SOURCE_WINDOW_SIZE ||
	    fstat(file->descriptor, &status) < 0 ||
	    status.st_size - place < BYTE_SOURCE_WINDOW_SIZE)
		return NULL;
	if (!file->mapped || start != file->mapped_start) {
		unmap(file);

		char *mapped =
			mmap(NULL, MAPPED_SIZE, PROT_READ, MAP_PRIVATE, file->descriptor, start);

		if (mapped == MAP_FAILED)
			return NULL;
		file->mapped = mapped;
		file->mapped_start = start;
	}
	lseek(file->descriptor, BYTE_SOURCE_WINDOW_SIZE, SEEK_CUR);
	return file->mapped + (place - start);
}

static void choose_unpacker(struct byte_file *file)
{
	if (memcmp(file->packed, "\x1f\x8b\x08", 3) == 0) {
		file->unpack = unpack_gzip;
		inflateInit2(&file->gzip, GZIP_WINDOW_BITS);
	} else if (memcmp(file->packed, "\x28\xb5\x2f\xfd", 4) == 0 ||
		   memcmp(file->packed, "\x50\x2a\x4d\x18", 4) == 0) { /* As pzstd starts. */
		file->unpack = unpack_zstd;
		file->zstd = ZSTD_createDStream();
	}
}

bool byte_source_open(struct byte_source *source, const char *path, struct error *err)
{
	struct byte_file *file = g_new0(struct byte_file, 1);
	bool is_stdin = strcmp(path, "-") == 0;
	struct stat status;

	file->window = g_aligned_alloc(1, BYTE_SOURCE_WINDOW_SIZE + 1, WINDOW_ALIGNMENT);
	file->input.src = file->packed;
	*source = (struct byte_source){ .next = file->window, .end = file->window, .file = file };
	file->descriptor = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	if (file->descriptor < 0 || fstat(file->descriptor, &status) < 0)
		return error_set(err, ERROR_INPUT, "%s", g_strerror(errno));
	if (!read_fully(file->descriptor, file->packed, PACKED_SIZE, &file->input.size, err))
		return false;
	choose_unpacker(file);
	if (!file->unpack) {
		source->end = mempcpy(file->window, file->packed, file->input.size);
		source->seekable_path = !is_stdin && S_ISREG(status.st_mode) ? path : NULL;
	}
	return byte_source_refill(source, err);
}

static char *take_rest(struct byte_source *source, size_t *size, struct error *err)
{
	g_autoptr(GString) rest = g_string_new(NULL);

	while (byte_source_size(source)) {
		g_string_append_len(rest, source->next, source->end - source->next);
		source->next = source->end;
		if (rest->len >> 20 >= MAX_UTF16_MIB) {
			error_set(err, ERROR_INPUT, "it is UTF-16 of over %d MiB; save it as UTF-8",
				  MAX_UTF16_MIB);
			return NULL;
		}
		if (!byte_source_refill(source, err))
			return NULL;
	}
	*size = rest->len;
	return g_string_free(g_steal_pointer(&rest), false);
}

bool byte_source_narrow(struct byte_source *source, struct error *err)
{
	struct byte_file *file = source->file;
	size_t size;
	g_autofree char *text = text_from_utf16(take_rest(source, &size, err), &size);

	if (!text)
		return false;
	close(file->descriptor);
	file->descriptor = memfd_create("capture", MFD_CLOEXEC);
	if (pwrite(file->descriptor, text, size, 0) != (ssize_t)size)
		return error_set(err, ERROR_SYSTEM, "there is no room to convert it from UTF-16");
	file->unpack = NULL;
	source->is_at_end = false;
	source->seekable_path = NULL;
	return byte_source_refill(source, err);
}

void byte_source_close(struct byte_source *source)
{
	struct byte_file *file = source->file;

	if (file->descriptor >= 0)
		close(file->descriptor);
	unmap(file);
	inflateEnd(&file->gzip);
	ZSTD_freeDStream(file->zstd);
	g_aligned_free(file->window);
	g_free(file);
}
