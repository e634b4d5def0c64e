/* SPDX-License-Identifier: MIT */
#include "kinds/programs/measure/pad/log.h"

#include "kinds/programs/measure/cpu_tap.h"
#include "lib/profile/profiler.h"

#define M68K_ADDRESS_BITS 0xffffffU
#define M68K_CONDITION_BITS 0x1f

struct pad_watch {
	struct cpu_tap tap; /* First, since its callbacks get that. */
	struct pad_log *log;
	uint32_t routine;

	bool is_in_call, is_interrupted;
	uint32_t entry_values[PAD_MOST_VALUES];
	uint32_t call_stack, interrupted_stack; /* As steps have them. */
	uint32_t stack_top, stack_bottom;
	uint64_t cycles;
	GArray *writes; /* Of the call's steps, and then of the one that is running. */
	unsigned call_writes;
};

static void read_registers(const struct play *play, uint32_t *values)
{
	memset(values, 0, PAD_REGISTERS * sizeof(*values));
	if (play->m6502) {
		values[PAD_A] = play->m6502->values.a;
		values[PAD_X] = play->m6502->values.x;
		values[PAD_Y] = play->m6502->values.y;
		values[PAD_FLAGS] = m6502_status(play->m6502);
		return;
	}
	memcpy(values + PAD_D0, play->m68k->d, sizeof(play->m68k->d));
	memcpy(values + PAD_A0, play->m68k->a, sizeof(play->m68k->a));
	values[PAD_FLAGS] = m68k_sr(play->m68k) & M68K_CONDITION_BITS;
}

static const uint8_t *find_ram(const struct pad_watch *watch, uint32_t address)
{
	return watch->tap.console->model->programs->find_ram(watch->tap.console, address);
}

static uint32_t find_rom(const struct pad_watch *watch, uint32_t address)
{
	return watch->tap.console->model->programs->find_rom(watch->tap.console, address);
}

static void note_access(struct pad_watch *watch, uint32_t address, bool is_write)
{
	struct pad_log *log = watch->log;
	uint32_t offset = find_rom(watch, address);

	if (offset < watch->tap.console->rom_size)
		log->is_rom_read[offset] = true;
	if (log->first_ram && address >= log->ram->first && address <= log->ram->last)
		log->is_ram_used[address % log->ram->size] = true;
	if (is_write && find_ram(watch, address))
		g_array_append_val(watch->writes, address);
}

static void take_cycle(struct cpu_tap *tap, const struct true_cycle *cycle)
{
	struct pad_watch *watch = (struct pad_watch *)tap;

	if (cycle->kind == TRUE_DMA || cycle->kind == TRUE_DMC)
		return;
	note_access(watch, cycle->address, cycle->kind != TRUE_READ);
	if (watch->tap.console->play.m68k)
		note_access(watch, cycle->address + 1, cycle->kind != TRUE_READ);
}

static void read_values(const struct pad_watch *watch, uint32_t *values)
{
	read_registers(&watch->tap.console->play, values);
	values += PAD_REGISTERS;
	FOR_EACH (address, watch->log->sampled) {
		const uint8_t *byte = find_ram(watch, (uint32_t)*address);

		*values++ = byte ? *byte : 0;
	}
}

static void note_first_call(struct pad_watch *watch, uint32_t address)
{
	struct pad_log *log = watch->log;

	log->address = address;
	log->rom_offset = find_rom(watch, address);
	log->first_ram = arena_alloc(log->arena, log->ram->size);
	for (uint32_t i = 0; i < log->ram->size; i++) {
		const uint8_t *byte = find_ram(watch, log->ram->home + i);

		log->first_ram[i] = byte ? *byte : 0;
	}
}

/* Before the routine's first instruction. */
static void begin_call(struct pad_watch *watch, uint32_t address)
{
	struct pad_log *log = watch->log;

	if (!log->first_ram)
		note_first_call(watch, address);
	if (find_rom(watch, address) != log->rom_offset)
		log->fault = "shares its address with code in another bank; give symbols that tell "
			     "banks apart";
	for (uint32_t page = 0; page < PAD_PAGES; page++)
		if (find_rom(watch, page * log->page_size) != log->fixed_pages[page])
			log->fixed_pages[page] = NO_PLACE;
	read_values(watch, watch->entry_values);
	watch->is_in_call = true;
	watch->call_stack = watch->tap.step.stack;
	watch->stack_top = watch->stack_bottom = watch->tap.stacks[0];
	watch->cycles = 0;
}

static void note_written(struct pad_log *log, uint32_t address)
{
	FOR_EACH (known, log->written)
		if (*known == address)
			return;
	if (log->written.count < PAD_MOST_BYTES)
		LIST_ADD(log->arena, log->written, address);
	else
		log->fault = "writes too much RAM; name a routine that only reads the controls";
}

static void end_call(struct pad_watch *watch)
{
	struct pad_log *log = watch->log;
	uint32_t values[PAD_MOST_VALUES];

	if (watch->tap.step.code != watch->tap.cpu->return_opcode)
		log->fault = "does not end with RTS; name a subroutine";
	for (unsigned i = 0; i < watch->writes->len; i++) {
		uint32_t address = g_array_index(watch->writes, uint32_t, i);

		if (address < watch->stack_bottom || address >= watch->stack_top)
			note_written(log, address);
	}
	read_values(watch, values);
	for (size_t i = 0; i < pad_log_width(log); i++) {
		log->changed_bits[i] |= values[i] ^ watch->entry_values[i];
		LIST_ADD(log->arena, log->values, values[i]);
	}
	figure_add(&log->cycles, watch->cycles);
	watch->is_in_call = false;
	watch->call_writes = 0;
}

/* A stack may start at the very top of memory, and a trap's is another. */
static bool has_left(const struct pad_watch *watch, uint32_t stack)
{
	return !((stack ^ watch->call_stack) & STEP_SUPERVISOR_STACK) &&
	       ((stack - watch->call_stack - 1) & M68K_ADDRESS_BITS) < M68K_ADDRESS_BITS / 2;
}

static void follow_call(struct pad_watch *watch)
{
	const struct cpu_step *step = &watch->tap.step, *last = &watch->tap.previous;

	if (watch->is_interrupted) {
		watch->is_interrupted = step->code != watch->tap.cpu->handler_return_opcode ||
					step->stack != watch->interrupted_stack;
	} else if (step->code == STEP_INTERRUPTED) {
		watch->is_interrupted = true;
		watch->interrupted_stack = last->stack;
	} else {
		watch->cycles += step->cycles - last->cycles;
		watch->call_writes = watch->writes->len;
		if (has_left(watch, step->stack))
			end_call(watch);
		else
			watch->stack_bottom = MIN(watch->stack_bottom, watch->tap.stacks[0]);
	}
}

static void take_step(struct cpu_tap *tap)
{
	struct pad_watch *watch = (struct pad_watch *)tap;
	uint32_t bank = tap->console->play.m6502 && watch->routine >> STEP_BANK_SHIFT
				? tap->stream.banks[tap->pc >> STEP_PAGE_BITS]
				: 0;

	if (watch->is_in_call)
		follow_call(watch);
	g_array_set_size(watch->writes, watch->call_writes);
	if (!watch->is_in_call && (tap->pc | bank) == watch->routine)
		begin_call(watch, tap->pc);
}

static void start_log(struct pad_log *log, const struct pad_watch *watch)
{
	const struct play *play = &watch->tap.console->play;

	log->page_size = (1U << 4 * cpu_facts_of(log->machine)->address_digits) / PAD_PAGES;
	for (uint32_t page = 0; page < PAD_PAGES; page++)
		log->fixed_pages[page] = find_rom(watch, page * log->page_size);
	for (log->ram = log->machine->areas; log->ram->kind != AREA_RAM;)
		log->ram++;
	log->is_rom_read = arena_alloc(log->arena, watch->tap.console->rom_size);
	log->is_ram_used = arena_alloc(log->arena, log->ram->size);
	log->segment_starts = arena_copy(log->arena, play->segment_starts,
					 play->segment_count * sizeof(*play->segment_starts));
}

void pad_log_attach(struct pad_log *log, struct console *console)
{
	struct pad_watch *watch = arena_alloc(log->arena, sizeof(*watch));

	*watch = (struct pad_watch){
		.tap = { .on_step = take_step, .on_cycle = take_cycle },
		.log = log,
		.routine = profiler_address_of(console->play.profiler, &log->routine),
		.writes = ARENA_ADOPT(log->arena, g_array_new(false, false, sizeof(uint32_t)),
				      g_array_unref),
	};
	cpu_tap_attach(&watch->tap, console);
	start_log(log, watch);
}
