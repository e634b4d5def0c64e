/* SPDX-License-Identifier: MIT */
#include "kinds/programs/measure/call_recorder.h"

#include <inttypes.h>

#include "kinds/programs/measure/cpu_tap.h"
#include "kinds/programs/measure/model_play.h"
#include "kinds/routines/recording.h"
#include "lib/base/file.h"
#include "lib/base/hash.h"
#include "lib/record/rows.h"

/* In which what the last calls leave behind can still show. */
#define FURTHER_FRAMES 60
#define HANDLER_DEPTHS 8
#define SEED 1
#define NOTHING (-1)

/* A call lasts through loops back to its entry, and through recursion. */
struct running_call {
	bool is_open;
	int64_t index; /* Or NOTHING, outside the frames that count. */
	uint32_t stack, return_address;
};

struct call_recorder {
	struct cpu_tap tap; /* First, since its callback gets that. */
	struct arena *arena;
	const struct recording_request *request;
	struct recording recording;
	struct model_play game;
	struct tape tape;
	uint32_t entry;
	uint32_t digest; /* Of each step's address and time, and each write. */

	/* A handler may call the routine that it interrupted. */
	struct running_call open[HANDLER_DEPTHS];
	unsigned depth;
	int64_t call_count, overflow_frame;
	size_t next_change;

	GByteArray *pages;
	struct memory_change_list ram, banks; /* As the last call found them. */
	uint8_t *kept;			      /* Those pages, as the model stores them. */
};

/* A model may keep its words in the host's order, so only a page that has changed is put in order.
 */
static bool note_page(struct call_recorder *recorder, struct memory_change *page, uint8_t *kept)
{
	struct console *console = recorder->game.console;
	uint8_t *(*find_ram)(struct console *, uint32_t) = console->model->programs->find_ram;
	uint32_t address = (uint32_t)page->address;
	const uint8_t *stored = MIN(find_ram(console, address), find_ram(console, address + 1));

	if (!stored || (page->offset != NOTHING && memcmp(kept, stored, RECORDED_PAGE_SIZE) == 0))
		return false;
	memcpy(kept, stored, RECORDED_PAGE_SIZE);
	page->offset = recorder->pages->len;
	for (uint32_t at = 0; at < RECORDED_PAGE_SIZE; at++)
		g_byte_array_append(recorder->pages, find_ram(console, address + at), 1);
	return true;
}

static void note_memory(struct call_recorder *recorder, struct recorded_call *call)
{
	const struct program_model *model = recorder->game.console->model->programs;

	for (size_t i = 0; i < recorder->ram.count; i++)
		if (note_page(recorder, &recorder->ram.items[i],
			      recorder->kept + i * RECORDED_PAGE_SIZE))
			LIST_ADD(recorder->arena, call->pages, recorder->ram.items[i]);
	FOR_EACH (bank, recorder->banks) {
		uint32_t place = model->find_rom(recorder->game.console, (uint32_t)bank->address);
		int64_t offset = place == NO_PLACE ? NOTHING : (int64_t)place;

		if (offset == bank->offset && recorder->call_count > 0)
			continue;
		bank->offset = offset;
		LIST_ADD(recorder->arena, call->banks, *bank);
	}
}

static void record_call(struct call_recorder *recorder, int64_t frame)
{
	const struct cpu_tap *tap = &recorder->tap;
	uint8_t *registers = arena_alloc(recorder->arena, tap->cpu->registers_size);
	struct recorded_call call = { frame, .is_handler = tap->step.code > STEP_OPCODE,
				      .registers = { registers, tap->cpu->registers_size } };

	tap->cpu->get_registers(tap, registers);
	note_memory(recorder, &call);
	LIST_ADD(recorder->arena, recorder->recording.calls, call);
}

static bool is_at_entry(const struct call_recorder *recorder)
{
	struct console *console = recorder->game.console;

	return recorder->tap.pc == recorder->entry &&
	       !islessgreater(recorder->request->entry.rom_offset,
			      (double)console->model->programs->find_rom(console, recorder->entry));
}

static void begin_call(struct call_recorder *recorder, struct running_call *call)
{
	const struct recording_request *request = recorder->request;
	const struct cpu_tap *tap = &recorder->tap;
	int64_t frame = profiler_status(recorder->game.profiler).frame;

	*call = (struct running_call){ true, NOTHING, tap->step.stack,
				       tap->cpu->return_address(tap) };
	if (frame <= request->skipped_frames || frame > request->skipped_frames + request->frames ||
	    recorder->overflow_frame)
		return;
	if (recorder->call_count == RECORDING_MAX_CALLS ||
	    recorder->pages->len >> 20 >= RECORDING_MAX_MIB) {
		recorder->overflow_frame = frame;
		return;
	}
	if (!request->digests.count)
		record_call(recorder, frame);
	call->index = recorder->call_count++;
}

static void make_changes(struct call_recorder *recorder, int64_t index)
{
	const struct call_change_list *changes = &recorder->request->changes;
	struct cpu_tap *tap = &recorder->tap;
	uint8_t registers[TAP_MOST_REGISTER_BYTES];
	size_t at = recorder->next_change;

	/* A handler's call ends before the one that it interrupted. */
	while (at > 0 && changes->items[at - 1].call >= index)
		at--;
	tap->cpu->get_registers(tap, registers);
	for (; at < changes->count && changes->items[at].call <= index; at++) {
		const struct call_change *change = &changes->items[at];
		uint8_t *byte = change->is_register
					? &registers[change->address % TAP_MOST_REGISTER_BYTES]
					: console_find_place(tap->console, NAN, change->address);

		if (byte && change->call == index)
			*byte = (uint8_t)change->value;
	}
	recorder->next_change = at;
	tap->cpu->set_registers(tap, registers);
}

static bool has_returned(const struct call_recorder *recorder, const struct running_call *call)
{
	const struct cpu_tap *tap = &recorder->tap;

	return tap->step.code == tap->cpu->handler_return_opcode ||
	       ((int32_t)(tap->step.stack - call->stack) > 0 &&
		(tap->step.code == tap->cpu->return_opcode || tap->pc == call->return_address ||
		 tap->pc == recorder->entry));
}

static void take_step(struct cpu_tap *tap)
{
	struct call_recorder *recorder = (struct call_recorder *)tap;
	struct running_call *call = &recorder->open[recorder->depth % HANDLER_DEPTHS];
	uint32_t code = tap->step.code;

	recorder->digest =
		digest_fold(digest_fold(recorder->digest, tap->step.address), tap->step.clock);
	if (code == STEP_INTERRUPTED || code & STEP_TRAPPED) {
		call = &recorder->open[++recorder->depth % HANDLER_DEPTHS];
		call->is_open = false;
	} else if (call->is_open && has_returned(recorder, call)) {
		call->is_open = false;
		if (call->index != NOTHING && recorder->request->changes.count)
			make_changes(recorder, call->index);
	}
	if (code == tap->cpu->handler_return_opcode)
		call = &recorder->open[--recorder->depth % HANDLER_DEPTHS];
	if (!call->is_open && is_at_entry(recorder))
		begin_call(recorder, call);
}

/* A push may only save a dead register, so its value does not count. */
static void take_cycle(struct cpu_tap *tap, const struct true_cycle *cycle)
{
	struct call_recorder *recorder = (struct call_recorder *)tap;

	if (cycle->kind == TRUE_WRITE)
		recorder->digest =
			digest_fold(digest_fold(recorder->digest, cycle->address),
				    cpu_tap_is_push(tap, cycle->address) ? 0 : cycle->data);
}

static void list_memory(struct call_recorder *recorder, const struct machine *machine)
{
	const struct recording_request *request = recorder->request;

	for (const struct area *area = machine->areas; area->last != UINT32_MAX; area++)
		for (uint32_t at = 0; area->kind == AREA_RAM && at < area->size;
		     at += RECORDED_PAGE_SIZE)
			LIST_ADD(recorder->arena, recorder->ram,
				 (struct memory_change){ area->home + at, NOTHING });
	recorder->kept = arena_alloc(recorder->arena, recorder->ram.count * RECORDED_PAGE_SIZE);
	for (int64_t at = 0; at < request->rom_size; at += RECORDED_BANK_SIZE)
		LIST_ADD(recorder->arena, recorder->banks,
			 (struct memory_change){ request->rom_first + at, NOTHING });
}

static bool start(struct call_recorder *recorder, const struct machine *machine, struct error *err)
{
	const struct recording_request *request = recorder->request;
	struct arena *arena = recorder->arena;
	struct program_files *program = arena_alloc(arena, sizeof(*program));
	struct profiler_config config = { machine, machine->regions,
					  .skipped_frames = INPUT_MAX_FRAME };

	FOR_EACH (file, request->files) {
		GBytes *bytes = g_bytes_new_static(file->bytes.data, file->bytes.size);

		LIST_ADD(arena, *program,
			 (struct program_file){ file->role, file->name,
						ARENA_ADOPT(arena, bytes, g_bytes_unref) });
		config.has_system |= file->role == FILE_SYSTEM;
	}
	recorder->game.player = (struct player){ arena, &request->script, PACED_BY_FRAMES,
						 .tape = &recorder->tape };
	if (!model_play_start(&recorder->game, program, config, err))
		return false;

	const struct play *play = console_play(recorder->game.console);

	for (size_t i = 0; i < play->segment_count; i++)
		LIST_ADD(arena, recorder->recording.segment_starts, play->segment_starts[i]);
	recorder->entry = (uint32_t)request->entry.address;
	if (request->entry.segment < (double)play->segment_count)
		recorder->entry += play->segment_starts[(size_t)request->entry.segment];
	list_memory(recorder, machine);
	recorder->tap.on_step = take_step;
	recorder->tap.on_cycle = take_cycle;
	cpu_tap_attach(&recorder->tap, recorder->game.console);
	return true;
}

/* Returns false once the answer is known. */
static bool take_digest(struct call_recorder *recorder, int64_t frame)
{
	const struct recording_request *request = recorder->request;
	struct recording *recording = &recorder->recording;
	size_t blank = recording->digests.count;

	LIST_ADD(recorder->arena, recording->digests, recorder->digest);
	if (!request->digests.count)
		return !recorder->overflow_frame &&
		       frame < request->skipped_frames + request->frames + FURTHER_FRAMES;
	if (request->digests.items[blank] != recorder->digest)
		recording->parted_frame = MAX(frame, 1);
	return !recording->parted_frame && blank + 1 < request->digests.count;
}

static bool play(struct call_recorder *recorder, struct error *err)
{
	const struct recording_request *request = recorder->request;
	const struct player *player = &recorder->game.player;
	struct profiler_status status = { 0 };

	do {
		model_play_frame(&recorder->game);
		if (player->frame <= request->skipped_frames + request->frames + 1)
			status = profiler_status(recorder->game.profiler);
	} while (take_digest(recorder, player->frame - 1) &&
		 !profiler_status(recorder->game.profiler).is_done);
	if (status.crash && !request->digests.count)
		return error_set(err, ERROR_INPUT, "the game crashes with %s at $%X", status.crash,
				 status.crash_address);
	if (recorder->overflow_frame)
		return error_set(err, ERROR_INPUT,
				 "it has too many calls to keep: over %" PRId64 " by frame %" PRId64
				 "; ask for at most %" PRId64 " frames",
				 recorder->call_count, recorder->overflow_frame,
				 recorder->overflow_frame - request->skipped_frames - 1);
	return player_check(player, err);
}

static bool write_recording(struct call_recorder *recorder, const char *path, struct error *err)
{
	g_autoptr(GString) rows = g_string_new(NULL);
	GError *cause = NULL;

	recorder->recording.pages =
		(struct byte_range){ recorder->pages->data, recorder->pages->len };
	record_pack(rows, recording_type(), &recorder->recording);
	return g_file_set_contents_full(path, rows->str, (gssize)rows->len,
					G_FILE_SET_CONTENTS_NONE, 0600, &cause) ||
	       error_take(err, ERROR_SYSTEM, cause);
}

bool calls_record(const char *path, struct error *err)
{
	g_autoptr(arena_t) arena = arena_new();
	g_autoptr(GByteArray) pages = g_byte_array_new();
	struct recording_request request;
	struct byte_range rows;

	rows.data = arena_take(arena, file_read(path, FILE_MAX_RESULTS_MIB, &rows.size, err));
	if (!rows.data)
		return false;
	if (!record_unpack(arena, recording_request_type(), &request, &rows) || !request.machine ||
	    !request.files.count)
		return error_set(err, ERROR_SYSTEM,
				 "the request is not from this version of busrig");

	const struct machine *machine = machine_find(request.machine, err);

	if (!machine || !input_script_check(&request.script, err))
		return false;

	struct call_recorder *recorder = arena_alloc(arena, sizeof(*recorder));

	recorder->arena = arena;
	recorder->request = &request;
	recorder->pages = pages;
	recorder->game.console = console_new(machine, machine->regions, SEED);

	bool is_done = start(recorder, machine, err) && play(recorder, err) &&
		       write_recording(recorder, path, err);

	model_play_clear(&recorder->game);
	return is_done;
}
