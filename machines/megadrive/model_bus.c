/* SPDX-License-Identifier: MIT */
/* The time of the 68000's bus cycles, with both refreshes, the Z80 and DMA, as the slot shows it.
 */
#include "machines/megadrive/model.h"

#define ACKNOWLEDGE_FUNCTION 7
#define ACKNOWLEDGE_LEAST_WAITS 5
#define AUTOVECTORS 24

/*
 * These follow a die-level model of the chipset. A refresh waits for a bus cycle, and happens
 * unseen if none comes within its window. Any cycle will do for the cartridge's, and only one of
 * the cartridge's own is delayed by it. RAM's next refresh comes sooner after one that delayed.
 */
#define ROM_REFRESH_PERIOD 128
#define ROM_REFRESH_WINDOW 17
#define ROM_REFRESH_WAITS 2
#define RAM_REFRESH_AFTER_DELAY 117
#define RAM_REFRESH_PERIOD 133
#define RAM_REFRESH_WINDOW 19
#define RAM_REFRESH_WAITS 3
#define ODD_WAITS_RARITY 32
#define DMA_FIRST_FETCH_CLOCKS 5

enum {
	VCLK = 1 << 0,
	AS = 1 << 1,
	TIME = 1 << 2,
	CAS0 = 1 << 3,
	LWR = 1 << 4,
	A1_SHIFT = 5
};

static const struct wiring_68000 wiring = {
	.lines = { LINE_68000_CLOCK, LINE_68000_AS, LINE_68000_SELECT, LINE_68000_SELECT,
		   LINE_68000_WRITE, LINE_68000_ADDRESS, LINE_68000_ADDRESS, LINE_68000_ADDRESS },
	.clock_high_share = 4.0 / 7,
	.shows_other_masters = true,
};

static unsigned slot_levels(uint32_t address, unsigned low_strobes)
{
	return ((VCLK | AS | TIME | CAS0 | LWR) & ~low_strobes) | address >> 1 << A1_SHIFT;
}

static void update_interrupt(struct megadrive *md, uint64_t time)
{
	md->cpu.interrupt_level = megadrive_vdp_interrupt(&md->vdp, time);
	if (md->vdp.seen_level != md->vdp.asked_level)
		m68k_end_run(&md->cpu);
}

/* Whether a cycle that starts now is within the window. Moves `due` past it. */
static inline bool meets_refresh(const struct megadrive *md, uint64_t *due, unsigned period,
				 unsigned window)
{
	uint64_t late;

	if (G_LIKELY(md->cpu.clock < *due))
		return false;
	late = (md->cpu.clock - *due) % period;
	*due = md->cpu.clock - late + period;
	return late < window;
}

static inline unsigned refresh_waits(struct megadrive *md, uint32_t address)
{
	struct random *random = &md->console.random;

	if (meets_refresh(md, &md->rom_refresh_due, ROM_REFRESH_PERIOD, ROM_REFRESH_WINDOW) &&
	    address < CART_END)
		return ROM_REFRESH_WAITS;
	if (address < RAM_START ||
	    !meets_refresh(md, &md->ram_refresh_due, RAM_REFRESH_PERIOD, RAM_REFRESH_WINDOW))
		return 0;
	md->ram_refresh_due = md->cpu.clock + RAM_REFRESH_AFTER_DELAY;
	return random_one_in(random, ODD_WAITS_RARITY) ? 1 + random_below(random, 5)
						       : RAM_REFRESH_WAITS;
}

static uint64_t theft_start(const struct megadrive *md, const struct bus_theft *theft)
{
	return MAX(md->console.sampler.clock, MIN(theft->due + CYCLE_68000_CLOCKS, md->cpu.clock));
}

/* Holds the 68000 up, unless it had no use for the bus. */
static void show_theft(struct megadrive *md, const struct bus_theft *theft)
{
	unsigned strobes = theft->is_write ? (theft->address % 2 ? LWR : 0)
					   : (theft->address < RAM_START ? CAS0 : 0);
	unsigned levels = slot_levels(theft->address, AS | strobes);
	uint64_t start = theft_start(md, theft), end = start;

	/* Thefts that have piled up here came apart on a console, which never shows two in a row.
	 */
	do {
		end += megadrive_z80_theft(&md->z80)->clocks;
		megadrive_z80_drop_theft(&md->z80);
	} while (md->z80.next_charge <= end);
	sampler_68000_borrowed_cycle(&md->bus, start, levels, (unsigned)(end - start));

	unsigned lost = end > md->cpu.clock ? (unsigned)(end - md->cpu.clock) : 0;

	CONSOLE_REPORT(&md->console, TRUE_DMA, md->cpu.clock, lost, lost, 0, 0);
	md->cpu.clock += lost;
}

G_GNUC_NO_INLINE static void yield_to_z80(struct megadrive *md)
{
	while (md->cpu.clock >= md->z80.next_charge)
		show_theft(md, megadrive_z80_theft(&md->z80));
}

static inline unsigned memory_waits(struct megadrive *md, uint32_t address)
{
	if (G_UNLIKELY(md->cpu.clock >= md->z80.next_charge))
		yield_to_z80(md);
	return refresh_waits(md, address);
}

/* Shows the thefts that began in idle time. Returns the clock up to which no other can start. */
static uint64_t settle_thefts(struct megadrive *md)
{
	while (md->cpu.clock >= md->z80.next_charge) {
		const struct bus_theft *theft = megadrive_z80_theft(&md->z80);

		if (theft_start(md, theft) + theft->clocks > md->cpu.clock)
			return theft_start(md, theft);
		show_theft(md, theft);
	}
	return md->cpu.clock;
}

/* `answered` is the master clock at which the device was ready. */
static unsigned device_waits(struct megadrive *md, uint32_t address, uint64_t answered)
{
	unsigned waits = (unsigned)(clock_at_or_after(answered) - md->cpu.clock);

	if (waits) {
		sampler_make_room(&md->console.sampler, waits);
		megadrive_z80_block(&md->z80, md->cpu.clock,
				    md->cpu.clock + waits + CYCLE_68000_CLOCKS);
	} else if (megadrive_is_z80_space(address)) {
		waits = 1U + random_one_in(&md->console.random, ODD_WAITS_RARITY);
	}
	update_interrupt(md, answered);
	return waits + refresh_waits(md, address);
}

static unsigned time_strobe(uint32_t address)
{
	return megadrive_is_mapper(address) ? TIME : 0;
}

static uint16_t dead_read(struct m68k *cpu G_GNUC_UNUSED, uint32_t address G_GNUC_UNUSED,
			  unsigned access G_GNUC_UNUSED)
{
	return 0;
}

static void dead_write(struct m68k *cpu G_GNUC_UNUSED, uint32_t address G_GNUC_UNUSED,
		       unsigned access G_GNUC_UNUSED, uint16_t data G_GNUC_UNUSED)
{
}

/* The core cannot stop inside an instruction, so it finishes its run on a dead bus. */
static void lock_up(struct megadrive *md, uint32_t address)
{
	md->activity = LOCKED_UP;
	md->locked_levels = slot_levels(address, AS);
	md->cpu.bus = (struct m68k_bus){ dead_read, dead_write };
	md->cpu.window.until = 0;
	sampler_68000_idle(&md->bus, md->cpu.clock);
	sampler_68000_open(&md->bus, md->locked_levels);
}

G_ALWAYS_INLINE static inline void show_cycle(struct megadrive *md, enum true_cycle_kind kind,
					      uint32_t address, uint16_t data, unsigned low_strobes,
					      unsigned waits)
{
	uint64_t start = md->cpu.clock;
	unsigned clocks = CYCLE_68000_CLOCKS + waits;

	md->cpu.clock += waits;
	sampler_68000_cycle(&md->bus, start, slot_levels(address, low_strobes), clocks);
	CONSOLE_REPORT(&md->console, kind, start, clocks, waits, address, data);
}

/* An autovectored acknowledge ends with a period of E. */
static uint16_t acknowledge(struct megadrive *md, uint32_t address)
{
	uint16_t vector = (uint16_t)(AUTOVECTORS + md->cpu.interrupt_level);

	megadrive_vdp_acknowledge(&md->vdp);
	update_interrupt(md, master_time(md));
	show_cycle(md, TRUE_READ, address, vector, AS | CAS0,
		   ACKNOWLEDGE_LEAST_WAITS + E_68000_CLOCKS - 1 -
			   (unsigned)(md->cpu.clock % E_68000_CLOCKS));
	return vector;
}

G_ALWAYS_INLINE static inline uint16_t read_cycle(struct m68k *cpu, uint32_t address,
						  unsigned access)
{
	struct megadrive *md = cpu->context;
	unsigned strobes = AS | CAS0, waits;
	uint16_t data;

	if (access >> M68K_FUNCTION_SHIFT == ACKNOWLEDGE_FUNCTION)
		return acknowledge(md, address);
	if (G_LIKELY(megadrive_is_memory(address))) {
		data = megadrive_memory_read(&md->memory, address);
		strobes = address < CART_END ? AS | CAS0 : AS;
		waits = access & M68K_LOCKED ? refresh_waits(md, address)
					     : memory_waits(md, address);
	} else if (megadrive_locks_up(md, address)) {
		lock_up(md, address);
		return 0;
	} else {
		uint64_t time = master_time(md);

		data = console_read_word(&md->console, address, access,
					 megadrive_read_device(md, &time, address, access));
		waits = device_waits(md, address, time);
		strobes |= time_strobe(address);
	}

	if (G_UNLIKELY(access & M68K_LOCKED)) {
		md->tas = (struct true_cycle){ TRUE_LOCKED, cpu->clock, 0, waits, address, data };
		md->locked_levels = slot_levels(address, strobes);
		cpu->clock += waits;
	} else {
		show_cycle(md, TRUE_READ, address, data, strobes, waits);
	}
	return data;
}

G_GNUC_NO_INLINE static uint16_t read_anything(struct m68k *cpu, uint32_t address, unsigned access)
{
	return read_cycle(cpu, address, access);
}

/* Most cycles are plain reads of ROM, which are much faster in a function that makes no call. */
static uint16_t bus_read(struct m68k *cpu, uint32_t address, unsigned access)
{
	struct megadrive *md = cpu->context;
	struct console *console = &md->console;

	if (address >= md->memory.plain_end || cpu->clock >= md->rom_refresh_due ||
	    cpu->clock >= md->z80.next_charge || access & M68K_LOCKED || console->watch)
		return read_anything(cpu, address, access);
	sampler_68000_cycle(&md->bus, cpu->clock, slot_levels(address, AS | CAS0),
			    CYCLE_68000_CLOCKS);
	return megadrive_word_at(console->rom + address);
}

/* The chipset makes no write strobe for TAS, so memory keeps its value. */
static void finish_tas(struct megadrive *md)
{
	struct true_cycle *tas = &md->tas;
	unsigned clocks = (unsigned)(md->cpu.clock - tas->start) + CYCLE_68000_CLOCKS;

	sampler_68000_cycle(&md->bus, tas->start, md->locked_levels, clocks);
	CONSOLE_REPORT(&md->console, tas->kind, tas->start, clocks, tas->stalls, tas->address,
		       tas->data);
}

static uint16_t read_for_dma(struct megadrive *md, uint32_t address)
{
	if (megadrive_is_memory(address))
		return megadrive_memory_read(&md->memory, address);
	return console_make_up(&md->console, "source of a VDP DMA", address, 0);
}

/*
 * The VDP takes the bus after the write that starts it, and reads with /CAS0 alone. Reads that come
 * faster than they can be drawn are left out.
 */
static void run_dma(struct megadrive *md)
{
	struct console *console = &md->console;
	uint64_t start = console->sampler.clock, fetched = start;
	uint64_t time = (start + DMA_FIRST_FETCH_CLOCKS) * MASTER_CLOCKS_68000;
	unsigned clocks;

	while (md->vdp.dma == DMA_FROM_BUS) {
		uint32_t source = megadrive_vdp_dma_source(&md->vdp);

		time = megadrive_vdp_take_word(&md->vdp, time, read_for_dma(md, source));
		fetched = clock_at_or_after(time);
		sampler_make_room(&console->sampler, 0);
		if (fetched >= console->sampler.clock)
			sampler_68000_fetch(&md->bus, fetched, slot_levels(source, CAS0));
	}
	clocks = (unsigned)(fetched + CYCLE_68000_CLOCKS - start);
	megadrive_z80_block(&md->z80, start, start + clocks);
	md->cpu.clock += clocks;
	update_interrupt(md, master_time(md));
	CONSOLE_REPORT(console, TRUE_DMA, start, clocks, clocks, 0, 0);
}

static void bus_write(struct m68k *cpu, uint32_t address, unsigned access, uint16_t data)
{
	struct megadrive *md = cpu->context;
	unsigned strobes = access & M68K_LOWER ? AS | LWR : AS;

	if (G_UNLIKELY(access & M68K_LOCKED)) {
		finish_tas(md);
	} else if (megadrive_is_memory(address)) {
		unsigned waits = memory_waits(md, address);

		megadrive_memory_write(&md->memory, address, access, data);
		show_cycle(md, TRUE_WRITE, address, data, strobes, waits);
	} else if (megadrive_locks_up(md, address)) {
		lock_up(md, address);
	} else {
		uint64_t time = master_time(md);

		megadrive_write_device(md, &time, address, access, data);
		show_cycle(md, TRUE_WRITE, address, data, strobes | time_strobe(address),
			   device_waits(md, address, time));
		if (md->vdp.dma == DMA_FROM_BUS)
			run_dma(md);
	}
}

/* Where nobody takes samples, the core reads plain ROM by itself until something could stall it. */
static void open_window(struct megadrive *md, uint64_t next_cycle)
{
	bool is_free = md->activity == EXECUTING && md->console.sampler.clock <= next_cycle;

	md->cpu.window.size = md->memory.plain_end;
	md->cpu.window.until = is_free ? MIN(md->rom_refresh_due, md->z80.next_charge) : 0;
}

static void catch_up_with_window(struct megadrive *md)
{
	struct sampler *sampler = &md->console.sampler;

	sampler->clock = MAX(sampler->clock, md->cpu.window.last_read + CYCLE_68000_CLOCKS);
}

static uint16_t unseen_read(struct m68k *cpu, uint32_t address, unsigned access)
{
	struct megadrive *md = cpu->context;
	uint16_t data;

	catch_up_with_window(md);
	data = read_cycle(cpu, address, access);
	open_window(md, cpu->clock + CYCLE_68000_CLOCKS);
	return data;
}

static void unseen_write(struct m68k *cpu, uint32_t address, unsigned access, uint16_t data)
{
	struct megadrive *md = cpu->context;

	catch_up_with_window(md);
	bus_write(cpu, address, access, data);
	open_window(md, cpu->clock + CYCLE_68000_CLOCKS);
}

static void run_cpu(struct megadrive *md, uint64_t until)
{
	bool is_unseen = md->console.sampler.is_blind && !md->console.watch;

	md->cpu.bus = is_unseen ? (struct m68k_bus){ unseen_read, unseen_write }
				: (struct m68k_bus){ bus_read, bus_write };
	md->cpu.window = (struct m68k_window){ .bytes = md->console.rom };
	if (is_unseen)
		open_window(md, md->cpu.clock);
	m68k_run(&md->cpu, until);
	if (is_unseen)
		catch_up_with_window(md);
	md->cpu.window.until = 0;
}

static void show_made_up_cycle(struct megadrive *md, uint32_t address, unsigned low_strobes)
{
	uint64_t gap = random_one_in(&md->console.random, 4) ? 2 : 0;

	md->cpu.clock = md->console.sampler.clock + gap;
	sampler_68000_cycle(&md->bus, md->cpu.clock, slot_levels(address, low_strobes),
			    CYCLE_68000_CLOCKS + refresh_waits(md, address));
}

/* An EverDrive's menu polls its FIFO, timer and mailbox, which alias marks 0-3 and 7. */
void megadrive_bus_run_menu(struct console *console, uint64_t until)
{
	static const uint32_t ports[] = { 0xa130d0, 0xa130d2, 0xa130d4, 0xa130d6, 0xa130de };
	struct megadrive *md = (struct megadrive *)console;
	struct random *random = &console->random;

	while (console->sampler.clock < until) {
		uint32_t port = ports[random_below(random, G_N_ELEMENTS(ports))];

		for (unsigned i = random_below(random, 8); i < 10; i++)
			show_made_up_cycle(md, 2 * i, AS | CAS0);
		show_made_up_cycle(md, port, AS | TIME | (random_one_in(random, 4) ? LWR : CAS0));
	}
}

void megadrive_bus_run(struct console *console, uint64_t until)
{
	struct megadrive *md = (struct megadrive *)console;

	while (md->activity == EXECUTING && settle_thefts(md) < until) {
		uint64_t stop = MIN(MAX(until, md->cpu.clock + 1),
				    clock_at_or_after(megadrive_vdp_next_event(&md->vdp)));

		/* A Z80 that is stopped may start at any time. */
		run_cpu(md, MIN(stop, md->cpu.clock + Z80_LAG_CLOCKS));
		megadrive_z80_run(&md->z80, md->cpu.clock);
		update_interrupt(md, master_time(md));
	}
	while (md->activity == REFUSED && console->sampler.clock < until)
		show_made_up_cycle(md, (uint32_t)console->sampler.clock, AS);
	if (md->activity == LOCKED_UP)
		sampler_68000_hold(&md->bus, md->locked_levels, until);
	else
		sampler_68000_idle(&md->bus, settle_thefts(md));
}

void megadrive_bus_init(struct console *console)
{
	struct megadrive *md = (struct megadrive *)console;

	md->cpu.context = md;
	sampler_68000_init(&md->bus, &console->sampler, &wiring);
}

void megadrive_bus_power_on(struct megadrive *md)
{
	struct console *console = &md->console;
	struct random *random = &console->random;

	md->rom_refresh_due = console->sampler.clock + random_below(random, ROM_REFRESH_PERIOD);
	md->ram_refresh_due = console->sampler.clock + random_below(random, RAM_REFRESH_PERIOD);
}

void megadrive_bus_start(struct megadrive *md)
{
	md->cpu.bus = (struct m68k_bus){ bus_read, bus_write };
}
