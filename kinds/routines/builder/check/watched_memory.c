/* SPDX-License-Identifier: MIT */
/* What a watched run finds at each address, and what is noted of its accesses. */
#include "kinds/routines/builder/check/c_check.h"

#define M68K_DATA_SPACE (1 << M68K_FUNCTION_SHIFT)
#define KEY_REGISTERS 0x1000000
#define KEY_DEVICES 0x2000000
#define NULL_PERIOD 11 /* A pointer in memory is null once in so many trials. */

/* The ways to a place, besides an input that points at it. */
static const char directly, by_index;

static uint32_t seeded_value(const struct watched_run *run, const struct place *place,
			     uint32_t usual)
{
	const struct input_values *values = run->values;
	bool is_register = place->number >= 0;
	bool has_area = place->number >= (int)run->places->uses->first_pointer;
	uint32_t key = is_register ? KEY_REGISTERS + (uint32_t)place->number : place_address(place);
	bool is_held = place->role != INPUT_DATA &&
		       (!place->wide_period || values->trial % place->wide_period);

	if (place->role == INPUT_POINTER && !has_area)
		return values->trial % NULL_PERIOD == NULL_PERIOD - 1 ? 0 : place->pointer;
	if (!values->trial || (has_area && is_held))
		return usual;
	if (is_held && place->role == INPUT_ZERO)
		return 0;
	if (is_register || is_held)
		return input_values_register(values, key, is_register ? place->width : 1, is_held);
	return input_values_byte(values, key);
}

uint32_t watched_input_value(const struct watched_run *run, const struct place *place,
			     uint32_t usual)
{
	uint32_t value = seeded_value(run, place, usual);

	return place->role == INPUT_POINTER || !run->boundaries->tried.part_count
		       ? value
		       : (uint32_t)boundaries_apply(run->boundaries, place, value);
}

void watched_add_input(struct watched_run *run, struct place *place)
{
	if (run->result.input_count < MOST_INPUTS)
		run->result.inputs[run->result.input_count++] = place;
}

static const struct ram_page *page_of(const struct watched_run *run, uint32_t address)
{
	return address == NO_ADDRESS ? NULL : run->rehearsal.ram->table[address / PAGE_SIZE_BYTES];
}

/* NULL unless a game's file gives the byte a value. */
static const uint8_t *game_byte(const struct watched_run *run, uint32_t address)
{
	const struct game *game = run->rehearsal.linked->game;

	return game && address != NO_ADDRESS && game->bytes[address] & GAME_GIVEN
		       ? &game->pages[address / PAGE_SIZE_BYTES][address % PAGE_SIZE_BYTES]
		       : NULL;
}

/* Whether the harness, a sweep or the setup put it there. */
static inline bool is_given(const struct watched_run *run, const struct place *place)
{
	uint32_t address = place->sides[run->side].address;
	const struct ram_page *page = page_of(run, address);

	if (game_byte(run, address))
		return true;
	if (!page)
		return false;

	const struct instruction_use *use = run->use ? run->use : run->other->use;
	const struct target *target = run->places->target;
	/* The harness loads it for a return from interrupt, but to other code it is an argument. */
	bool is_argument =
		address - target->stack < target->cpu->word_size && use && use->load_size;

	return page->pass_uses[address % PAGE_SIZE_BYTES] & RAM_WRITTEN ||
	       (page->uses[address % PAGE_SIZE_BYTES] & RAM_LOADED && !place->variable &&
		!is_argument);
}

void watched_start_holding(struct watched_run *run, struct place *place)
{
	struct holding *holding = &place->sides[run->side];
	const struct watched_run *owner = holding->address == NO_ADDRESS ? run->other : run;
	uint32_t address = place->sides[owner->side].address;
	const struct ram_page *page = page_of(owner, address);
	const uint8_t *given = game_byte(owner, address);
	uint8_t value = page ? page->bytes[address % PAGE_SIZE_BYTES] : given ? *given : 0;

	holding->run = run->number;
	holding->is_varied = !place->is_constant && !place->set_bits && !is_given(run, place) &&
			     !is_given(run->other, place);
	/* The frame word, which is zero for code that takes it as an argument. */
	if (holding->is_varied && !given &&
	    address - run->places->target->stack < run->places->target->cpu->word_size &&
	    run->rehearsal.case_script->frame_word != FRAME_WORD_FIXED)
		value = 0;
	holding->start =
		holding->is_varied ? (uint8_t)watched_input_value(run, place, value) : value;
	holding->value = holding->start;
	holding->origin = holding->is_varied ? place : NULL;
	holding->is_written = holding->is_unread = holding->is_input = false;
	holding->way = NULL;
}

/* NULL outside RAM. */
static inline struct place *place_at(struct watched_run *run, uint32_t address)
{
	struct place *place = places_find(run->places, run->side, address);

	if (place)
		return place;

	const struct area *area = machine_area(run->places->target->machine, address);

	return area->kind == AREA_RAM
		       ? places_at(run->places, run->side, bare_ram_home(area, address))
		       : NULL;
}

uint8_t watched_peek_anywhere(struct watched_run *run, uint32_t address)
{
	const struct target *target = run->places->target;

	address &= target->cpu->address_mask;
	if (address - run->rom.first < run->rom.size)
		return run->rom.bytes[address - run->rom.first];

	struct place *place = run->watching == WATCHING_VARIANT ? place_at(run, address) : NULL;

	if (place)
		return (uint8_t)watched_holding(run, place)->value;
	return machine_area(target->machine, address)->kind <= AREA_RAM
		       ? rehearsal_read(&run->rehearsal, address)
		       : 0;
}

uint32_t watched_index(const struct watched_run *run, const struct addressing *way)
{
	if (way->index < 0)
		return 0;

	uint32_t value =
		run->places->uses->register_value(&run->rehearsal.console, (unsigned)way->index);

	return way->index_size == 2 ? (uint32_t)(int16_t)value : value;
}

/* An index that leads from one of its tables into something else gives luck, and not a result. */
static G_GNUC_NO_INLINE void check_bounds(struct watched_run *run, const struct addressing *way,
					  uint32_t address, bool is_ram)
{
	const struct target *target = run->places->target;
	struct variable_list variables = run->places->variables[run->side];
	uint32_t base = (address - watched_index(run, way)) & target->cpu->address_mask;
	const struct variable *reached = variables_find(variables, address);
	const struct variable *meant = variables_find(variables, base);

	if (!reached && !meant && game_holds(run->rehearsal.linked->game, address))
		return;
	if (reached ? reached->is_code && !is_ram : !is_ram)
		run->result.is_off_table = true;
	/* Tables are often named from just before their start. */
	if (way->index < 0 || reached == meant ||
	    (reached && !reached->is_code && reached->address - base <= target->cpu->address_size))
		run->result.is_off_table |= way->index >= 0 && reached && reached->is_code;
	else if (meant)
		run->result.is_off_table = true;
	else
		run->result.overlaps = true;
}

G_ALWAYS_INLINE static inline void note_way(struct watched_run *run, const struct addressing *way,
					    uint32_t address, struct place *place)
{
	const struct place *pointer = watched_base_origin(run, way);

	if (pointer && pointer->role != INPUT_POINTER)
		pointer = NULL;

	const void *how = pointer ? (const void *)pointer : way->index >= 0 ? &by_index : &directly;

	if (pointer)
		run->result.overlaps |= !place || place->name || place->is_constant ||
					address < 2 * PAGE_SIZE_BYTES;
	else if (!place || (way->index >= 0 && (place->variable || !places_are_of_c(run->places))))
		check_bounds(run, way, place ? place->sides[run->side].address : address, place);
	if (!place)
		return;

	struct holding *holding = &place->sides[run->side];

	/* A compiler reaches one variable in many ways. */
	if (!places_are_of_c(run->places))
		run->result.overlaps |= holding->way && holding->way != how;
	else if (!pointer && (way->base != FROM_NOWHERE || way->index >= 0))
		run->result.is_off_table |= c_check_is_astray(run, place);
	holding->way = how;
	holding->is_touched = true;
}

static uint8_t read_device(struct watched_run *run, uint32_t address)
{
	uint8_t value;

	run->rehearsal.loop.is_steady = false;
	run->result.reads_devices = true;
	run->result.overlaps |= watched_base_origin(run, &run->use->load) != NULL;
	if (scripted_reads_next(run->rehearsal.reads, address, &value))
		return value;
	/* Each register has answers of its own, whatever else is read between. */
	return (uint8_t)input_values_noise(
		run->values,
		KEY_DEVICES * (1U + run->device_reads[address % DEVICE_COUNTERS]++) + address);
}

static inline struct holding *read_place(struct watched_run *run, struct place *place,
					 bool is_first)
{
	struct holding *holding = watched_holding(run, place);

	holding->is_unread = false;
	holding->is_touched = true;
	holding->is_read_first |= !holding->is_written;
	if (holding->is_varied && !holding->is_written && !holding->is_input) {
		holding->is_input = true;
		if (is_first && place->role == INPUT_DATA)
			place->width = run->use->size;
		if (is_first)
			watched_add_input(run, place);
	}
	return holding;
}

struct place *watched_read_pointer(struct watched_run *run)
{
	const struct instruction_use *use = run->use;
	bool is_operand = use->pointer_low == run->rehearsal.console.pc + 1;
	struct place *low = places_find(run->places, run->side, use->pointer_low);
	struct place *high = places_find(run->places, run->side, use->pointer_high);

	if (!low || !high)
		return NULL;

	struct holding *holdings[] = { read_place(run, low, true), read_place(run, high, true) };

	for (size_t i = 0; i < G_N_ELEMENTS(holdings) && !is_operand; i++) {
		run->result.overlaps |= holdings[i]->way && holdings[i]->way != &directly;
		holdings[i]->way = &directly;
	}
	return holdings[1]->origin;
}

static uint8_t read_operand(struct watched_run *run, uint32_t address)
{
	const struct instruction_use *use = run->use;
	struct place *place = place_at(run, address);
	bool is_first = (run->loaded_bytes & (use->size - 1)) == 0;
	unsigned operand = run->loaded_bytes++ >> __builtin_ctz(use->size);

	if (!place && machine_area(run->places->target->machine, address)->kind != AREA_ROM)
		return read_device(run, address);
	if (!place) {
		note_way(run, &use->load, address, NULL);
		return watched_peek(run, address);
	}

	const struct holding *holding = read_place(run, place, is_first);

	note_way(run, &use->load, address, place);
	if (is_first && operand < MOST_REGISTERS) {
		run->loaded[operand] = holding->origin;
		run->loaded_count = operand + 1;
	}
	return (uint8_t)holding->value;
}

static uint8_t load(struct watched_run *run, uint32_t address)
{
	uint8_t byte = read_operand(run, address);

	run->loaded_value = run->loaded_value << 8 | byte;
	if (run->next_load != NO_ADDRESS)
		run->next_load =
			run->loaded_bytes < run->use->load_size
				? (run->next_load + 1) & run->places->target->cpu->address_mask
				: NO_ADDRESS;
	return byte;
}

static inline uint8_t read_byte(void *context, uint32_t address)
{
	struct watched_run *run = context;

	return address == run->next_load ? load(run, address) : watched_peek(run, address);
}

static uint8_t read_data_byte(void *context, uint32_t address)
{
	struct watched_run *run = context;

	return run->use && run->loaded_bytes < run->use->load_size ? load(run, address)
								   : watched_peek(run, address);
}

static void write_outside_ram(struct watched_run *run, uint32_t address, uint8_t value)
{
	const struct area *area = machine_area(run->places->target->machine, address);

	run->result.overlaps |= watched_base_origin(run, &run->use->store) != NULL;
	run->result.starts_blitter |= (area->flags & AREA_WRITES_RAM) != 0;
	run->result.device_writes++;
	run->result.device_digest = digest_fold(run->result.device_digest,
						(address & ~area->ignored_bits) << 8 | value);
}

static void write_byte(void *context, uint32_t address, uint8_t value)
{
	struct watched_run *run = context;
	const struct instruction_use *use = run->use;
	struct place *place = place_at(run, address);

	if (!place) {
		write_outside_ram(run, address, value);
		return;
	}

	struct holding *holding = watched_holding(run, place);

	note_way(run, &use->store, address, place);
	if (!holding->is_written)
		g_ptr_array_add(run->written, place);
	run->rehearsal.loop.is_steady &= holding->value == value;
	holding->is_written = holding->is_unread = true;
	holding->value = value;
	if (use->copies >= 0)
		holding->origin = run->places->registers[use->copies].sides[run->side].origin;
	else if (use->copies != FROM_ITSELF)
		holding->origin = use->copies == FROM_MEMORY ? run->loaded[0] : NULL;
	if (run->stored_count < G_N_ELEMENTS(run->stored))
		run->stored[run->stored_count++] = place;
}

static bool is_watched(const void *run)
{
	return ((const struct watched_run *)run)->watching == WATCHING_VARIANT;
}

static uint16_t m68k_read(struct m68k *cpu, uint32_t address, unsigned access)
{
	if (!is_watched(cpu->context))
		return rehearsal_bus.m68k.read(cpu, address, access);
	if (access & M68K_DATA_SPACE)
		return bare_read_lanes(read_data_byte, cpu->context, address, access);
	return bare_read_lanes(read_byte, cpu->context, address, access);
}

static void m68k_write(struct m68k *cpu, uint32_t address, unsigned access, uint16_t data)
{
	if (is_watched(cpu->context))
		bare_write_lanes(write_byte, cpu->context, address, access, data);
	else
		rehearsal_bus.m68k.write(cpu, address, access, data);
}

static uint8_t m6502_read(struct m6502 *cpu, uint16_t address)
{
	return is_watched(cpu->context) ? read_byte(cpu->context, address)
					: rehearsal_bus.m6502.read(cpu, address);
}

static void m6502_write(struct m6502 *cpu, uint16_t address, uint8_t data)
{
	if (is_watched(cpu->context))
		write_byte(cpu->context, address, data);
	else
		rehearsal_bus.m6502.write(cpu, address, data);
}

const struct bare_bus watched_bus = { { m68k_read, m68k_write }, { m6502_read, m6502_write } };
