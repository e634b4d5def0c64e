/* SPDX-License-Identifier: MIT */
#include "client/trace/printer.h"

#include <inttypes.h>

enum {
	BUFFER_SIZE = 1 << 16,
	LINE_ROOM = 320,
	CLOCK_COLUMNS = 10,
	LOW_DIGITS = 4,
	LOW_RANGE = 10000,
	CACHED_LINES = 0x10000,
	PLACE_COLUMNS = 36,
	INTERRUPT_BYTES = 1 << 24, /* Unlike any instruction's. */
	NO_ADDRESS_BYTES = 1 << 25,
};

/* What a step's line has between its clock and its cycles, and after them. */
struct cached_line {
	uint32_t key; /* The complement of its bytes, so that zero is no line. */
	uint32_t length, comment_length;
	char text[116];
	char *comment;
};

struct printer {
	const struct names *names;
	bool is_json, has_printed;
	/* Formatting each clock from scratch would take most of the time. */
	uint64_t high_clock;
	char high_digits[32];
	size_t high_length;
	char low_digits[LOW_RANGE][LOW_DIGITS];
	GStringChunk *comments;
	size_t used;
	char buffer[BUFFER_SIZE + 2 * LINE_ROOM];
	struct cached_line lines[CACHED_LINES];
};

struct m6502_text trace_disassemble(const struct m6502_opcode *opcodes, uint32_t bytes,
				    int32_t address)
{
	const uint8_t code[] = { (uint8_t)bytes, (uint8_t)(bytes >> 8), (uint8_t)(bytes >> 16) };

	return m6502_disassemble(opcodes, code, address);
}

char *trace_event_text(const struct trace_event *event)
{
	switch (event->kind) {
	case TRACE_CONTRADICTION:
		if (event->address < 0)
			return g_strdup_printf("contradiction in an instruction: %s", event->cause);
		return g_strdup_printf("contradiction in the instruction at $%04x: %s",
				       event->address, event->cause);
	case TRACE_SKIP:
		return g_strdup_printf("skipped %" PRIu64 " clocks", event->clocks);
	case TRACE_HOLD:
		return g_strdup_printf("in reset or standing still for %" PRIu64 " clocks",
				       event->clocks);
	default:
		return g_strdup_printf("reset, to $%04x", event->address);
	}
}

json_t *trace_event_json(const struct trace_event *event)
{
	static const char *const kinds[] = {
		[TRACE_CONTRADICTION] = "contradiction",
		[TRACE_SKIP] = "skip",
		[TRACE_HOLD] = "hold",
		[TRACE_RESET] = "reset",
	};

	return json_pack("{s:I, s:s, s:I, s:o?, s:s?}", "clock", (json_int_t)event->clock, "event",
			 kinds[event->kind], "clocks", (json_int_t)event->clocks, "address",
			 event->address < 0 ? NULL : json_integer(event->address), "cause",
			 event->cause);
}

struct printer *printer_new(const struct names *names, bool is_json)
{
	struct printer *printer = g_new0(struct printer, 1);

	printer->names = names;
	printer->is_json = is_json;
	printer->comments = g_string_chunk_new(BUFFER_SIZE);
	for (unsigned number = 0; number < LOW_RANGE; number++) {
		for (unsigned digit = LOW_DIGITS, rest = number; digit-- > 0; rest /= 10)
			printer->low_digits[number][digit] = (char)('0' + rest % 10);
	}
	return printer;
}

static void flush(struct printer *printer)
{
	fwrite(printer->buffer, 1, printer->used, stdout);
	printer->used = 0;
}

static char *start_line(struct printer *printer)
{
	const char *lead = "";

	if (printer->used >= BUFFER_SIZE)
		flush(printer);
	if (G_LIKELY(printer->has_printed && !printer->is_json))
		return printer->buffer + printer->used;
	if (printer->is_json)
		lead = printer->has_printed ? ",\n" : "{\"trace\": [\n";
	else
		lead = "     Clock  Addr  Bytes     Instruction       Cycles +stalls\n";
	printer->has_printed = true;
	return g_stpcpy(printer->buffer + printer->used, lead);
}

void printer_finish(struct printer *printer)
{
	if (!printer)
		return;
	flush(printer);
	if (printer->is_json && printer->has_printed)
		puts("\n]}");
	g_string_chunk_free(printer->comments);
	g_free(printer);
}

void printer_add_event(struct printer *printer, const struct trace_event *event)
{
	printer->used = (size_t)(start_line(printer) - printer->buffer);
	flush(printer);
	if (printer->is_json) {
		json_t *item = trace_event_json(event);

		json_dumpf(item, stdout, 0);
		json_decref(item);
	} else {
		g_autofree char *text = trace_event_text(event);

		printf("%*" PRIu64 "  ; %s\n", CLOCK_COLUMNS, event->clock, text);
	}
}

/* The label of the instruction, and that of an absolute operand. */
static void add_comment(struct printer *printer, struct cached_line *line, int32_t address,
			const char *operand)
{
	const char *label = address < 0 ? NULL : names_at(printer->names, (uint32_t)address);
	g_autofree char *comment =
		g_strdup_printf("  ;%s%.60s%s%s%.60s", label ? " " : "", label ? label : "",
				label ? ":" : "", operand ? " " : "", operand ? operand : "");

	line->comment = g_string_chunk_insert_const(printer->comments, comment);
	line->comment_length = label || operand ? (uint32_t)strlen(comment) : 0;
}

static void format_line(struct printer *printer, struct cached_line *line,
			const struct m6502_opcode *opcodes, uint32_t bytes, int32_t address)
{
	struct m6502_text code = { "(interrupt)", 0 };
	g_autoptr(GString) hex = g_string_new(NULL);
	char place[16];

	if (!(bytes & INTERRUPT_BYTES))
		code = trace_disassemble(opcodes, bytes, address);
	for (unsigned i = 0; i < code.size; i++)
		g_string_append_printf(hex, i ? " %02x" : "%02x", bytes >> 8 * i & 0xff);
	if (address < 0)
		g_strlcpy(place, printer->is_json ? "null" : "????", sizeof(place));
	else
		g_snprintf(place, sizeof(place), printer->is_json ? "%d" : "%04x", address);

	line->key = ~bytes;
	if (printer->is_json) {
		line->length = (uint32_t)g_snprintf(
			line->text, sizeof(line->text),
			", \"address\": %s, \"bytes\": \"%s\", \"text\": \"%s\", \"cycles\": ",
			place, hex->str, code.text);
		return;
	}
	line->length = (uint32_t)g_snprintf(line->text, sizeof(line->text), "  %s  %-8s  %-17s ",
					    place, hex->str, code.text);
	add_comment(printer, line, address,
		    code.size == 3 && opcodes[bytes & 0xff].mode != M6502_ZERO_PAGE_RELATIVE
			    ? names_at(printer->names, bytes >> 8 & 0xffff)
			    : NULL);
}

static const struct cached_line *find_line(struct printer *printer, const struct trace_batch *batch,
					   const struct trace_step *step)
{
	struct cached_line *line = &printer->lines[step->address];
	uint32_t bytes =
		step->kind == STEP_INTERRUPT
			? INTERRUPT_BYTES
			: trace_instruction_bytes(batch->opcodes, batch->data + step->cycle);

	bytes |= batch->has_addresses ? 0 : NO_ADDRESS_BYTES;
	if (G_UNLIKELY(line->key != ~bytes))
		format_line(printer, line, batch->opcodes, bytes,
			    batch->has_addresses ? step->address : M6502_NO_ADDRESS);
	return line;
}

static char *put_clock(struct printer *printer, char *out, uint64_t clock)
{
	int columns = printer->is_json ? 0 : CLOCK_COLUMNS;

	if (G_UNLIKELY(clock < LOW_RANGE))
		return out + g_snprintf(out, LINE_ROOM, "%*" PRIu64, columns, clock);
	if (G_UNLIKELY(clock / LOW_RANGE != printer->high_clock)) {
		printer->high_clock = clock / LOW_RANGE;
		printer->high_length = (size_t)g_snprintf(
			printer->high_digits, sizeof(printer->high_digits), "%*" PRIu64,
			MAX(columns - LOW_DIGITS, 0), printer->high_clock);
	}
	memcpy(out, printer->high_digits, sizeof(printer->high_digits));
	return mempcpy(out + printer->high_length, printer->low_digits[clock % LOW_RANGE],
		       LOW_DIGITS);
}

static char *put_number(char *out, uint64_t number)
{
	if (G_UNLIKELY(number > 9))
		return out + g_snprintf(out, LINE_ROOM, "%" PRIu64, number);
	*out = (char)('0' + number);
	return out + 1;
}

static void print_step(struct printer *printer, const struct cached_line *line, uint64_t clock,
		       unsigned cycles, uint64_t stalls)
{
	char *out = start_line(printer);

	if (printer->is_json) {
		out = put_clock(printer, stpcpy(out, "{\"clock\": "), clock);
		out = put_number(mempcpy(out, line->text, line->length), cycles);
		out = stpcpy(put_number(stpcpy(out, ", \"stalls\": "), stalls), "}");
	} else {
		out = put_number(mempcpy(put_clock(printer, out, clock), line->text, PLACE_COLUMNS),
				 cycles);
		if (stalls)
			out = put_number(stpcpy(out, " +"), stalls);
		if (line->comment_length)
			out = mempcpy(out, line->comment, line->comment_length);
		*out++ = '\n';
	}
	printer->used = (size_t)(out - printer->buffer);
}

void printer_add(struct printer *printer, const struct trace_batch *batch)
{
	const struct trace_stall *stall = batch->stalls, *end = stall + batch->stall_count;
	uint64_t clock = batch->clock;

	for (size_t i = 0; i < batch->count; i++) {
		const struct trace_step *step = &batch->steps[i];
		uint64_t stalls = 0;

		for (; stall < end && stall->step == i; stall++)
			stalls += stall->clocks;
		print_step(printer, find_line(printer, batch, step), clock, trace_step_cycles(step),
			   stalls);
		clock += trace_step_cycles(step) + stalls;
	}
}
