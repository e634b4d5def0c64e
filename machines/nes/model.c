/* SPDX-License-Identifier: MIT */
/* The NES's bus: its memory map, open bus, both kinds of DMA, and what its slot shows. */

#include "daemon/bench/virtual/model.h"
#include "daemon/bench/virtual/sampler_6502.h"
#include "lib/cpu/m6502.h"
#include "lib/cpu/m6502/memory_run.h"
#include "lib/job/scripted_reads.h"
#include "machines/nes/model_devices.h"

enum {
	RAM_SIZE = 0x800,
	DEVICES_START = 0x2000,
	SPRITE_PORT = 0x2004,
	APU_START = 0x4000,
	APU_STATUS = 0x4015,
	PAD_STROBE = 0x4016,
	FIRST_PAD = 0x4016,
	SECOND_PAD = 0x4017,
	EXPANSION_START = 0x4020,
	CART_RAM_START = 0x6000,
	ROM_START = 0x8000,
};

#define APU_REGISTERS 0x20
#define PAD_FLOATING_BITS 0xe0
#define SPRITE_BYTES 256
#define DMC_LEAD_CYCLES 2 /* The halt and a dummy cycle. */

enum {
	RW = 1 << 8,
	ROMSEL = 1 << 9,
	A0_SHIFT = 10,
	A11_SHIFT = 11,
	M2 = 1 << 15
};

struct nes {
	struct console console;
	struct m6502 cpu;     /* Its cycles include the stalls, as the sampler's clock does. */
	uint64_t next_event;  /* No device needs attention before this cycle. */
	uint64_t quiet_since; /* No cycle from this one on has done more than read memory. */
	uint8_t open_bus;
	bool cart_drives_open_bus; /* An EverDrive N8 gives the high byte of the address. */
	bool floating_m2_flickers;
	uint64_t pad_read_end;
	uint16_t pad_read_address;
	uint8_t pad_read_bits;
	struct nes_apu apu;
	struct stencil read_stencil, write_stencil;
	uint8_t ram[RAM_SIZE];
	uint8_t cart_ram[NES_RAM_BANKS][ROM_START - CART_RAM_START];
	struct nes_ppu ppu;
	struct nes_cart cart;
};

static uint64_t now(const struct nes *nes)
{
	return nes->console.sampler.clock;
}

static unsigned slot_levels(uint16_t address, uint8_t data)
{
	return M2 | (address < ROM_START ? ROMSEL : 0) | (address & 1U) << A0_SHIFT |
	       (address >> 11 & 0xfU) << A11_SHIFT | data;
}

static inline void show_read(struct nes *nes, uint16_t address, uint8_t data)
{
	nes->open_bus = data;
	sampler_paint(&nes->console.sampler, &nes->read_stencil, slot_levels(address, data) | RW,
		      1);
}

static inline void show_write(struct nes *nes, uint16_t address, uint8_t data)
{
	nes->open_bus = data;
	sampler_paint(&nes->console.sampler, &nes->write_stencil, slot_levels(address, data), 1);
}

static void update_interrupts(struct nes *nes)
{
	nes->cpu.nmi = nes_ppu_nmi(&nes->ppu, now(nes));
	nes->cpu.irq = nes_apu_irq(&nes->apu) || nes->cart.irq;
	if (nes->cpu.nmi && !nes->console.play.first_nmi_clock)
		nes->console.play.first_nmi_clock = now(nes);
}

static void advance_devices(struct nes *nes)
{
	uint64_t ppu_change = nes_ppu_advance(&nes->ppu, now(nes));
	uint64_t apu_change = nes_apu_advance(&nes->apu, now(nes));
	uint64_t cart_change = nes_cart_advance(&nes->cart, now(nes));
	uint64_t change = MIN(MIN(ppu_change, apu_change), cart_change);

	nes->next_event = nes->apu.sprite_dma_wanted ? 0 : MIN(change, nes->apu.dmc_halt);
	update_interrupts(nes);
}

static uint8_t read_ppu(struct nes *nes, uint16_t address)
{
	uint8_t data = nes_ppu_read(&nes->ppu, now(nes), address);

	if (!nes_ppu_is_read_unknown(&nes->ppu, address))
		return data;
	return (uint8_t)console_make_up(&nes->console, "bytes that the PPU is drawing", address,
					data);
}

/* A pad sees reads in a row, as when DMA halts the CPU, as one. */
static uint8_t read_apu(struct nes *nes, uint16_t address)
{
	if (address != FIRST_PAD && address != SECOND_PAD)
		return nes_apu_read(&nes->apu, now(nes), address, nes->open_bus);
	if (nes->pad_read_end != now(nes) || nes->pad_read_address != address)
		nes->pad_read_bits = nes_apu_read(&nes->apu, now(nes), address, 0);
	nes->pad_read_end = now(nes) + 1;
	nes->pad_read_address = address;
	return (nes->open_bus & PAD_FLOATING_BITS) | nes->pad_read_bits;
}

static uint8_t read_device(struct nes *nes, uint16_t address)
{
	uint8_t data = nes->open_bus;

	if (address < EXPANSION_START) {
		nes_ppu_advance(&nes->ppu, now(nes));
		data = address < APU_START ? read_ppu(nes, address) : read_apu(nes, address);
		update_interrupts(nes);
	} else if (nes->cart_drives_open_bus) {
		data = (uint8_t)(address >> 8);
	}
	data = console_read_byte(&nes->console, address, data);
	/* The APU's status never leaves the chip. */
	show_read(nes, address, address == APU_STATUS ? nes->open_bus : data);
	return data;
}

static inline uint8_t *cart_ram_at(struct nes *nes, uint32_t address)
{
	return &nes->cart_ram[nes->cart.ram_bank % NES_RAM_BANKS][address - CART_RAM_START];
}

static inline uint8_t read_cycle(struct nes *nes, uint16_t address)
{
	uint8_t data;

	if (address >= ROM_START)
		data = nes_cart_read(&nes->cart, address);
	else if (address < DEVICES_START)
		data = nes->ram[address % RAM_SIZE];
	else if (address < CART_RAM_START)
		return read_device(nes, address);
	else if (nes->cart.low_rom)
		data = nes->cart.low_rom[address - CART_RAM_START];
	else
		data = nes->cart.is_ram_off ? nes->open_bus : *cart_ram_at(nes, address);
	show_read(nes, address, data);
	return data;
}

static void poll_pads(struct nes *nes)
{
	static const enum button order[] = { BUTTON_A,	BUTTON_B,    BUTTON_SELECT, BUTTON_START,
					     BUTTON_UP, BUTTON_DOWN, BUTTON_LEFT,   BUTTON_RIGHT };
	const struct controls *controls = console_poll(&nes->console);
	uint8_t *buttons = nes->apu.buttons;

	buttons[0] = buttons[1] = 0;
	for (unsigned bit = 0; bit < G_N_ELEMENTS(order); bit++) {
		buttons[0] |= (uint8_t)(controls_hold(controls, CONTROL_PAD_1 + order[bit]) << bit);
		buttons[1] |= (uint8_t)(controls_hold(controls, CONTROL_PAD_2 + order[bit]) << bit);
	}
}

static void write_device(struct nes *nes, uint16_t address, uint8_t data)
{
	nes_ppu_advance(&nes->ppu, now(nes));
	if (address < APU_START) {
		nes_ppu_write(&nes->ppu, address, data);
		update_interrupts(nes);
		return;
	}
	if (address == PAD_STROBE && data & 1 && !nes->apu.pad_strobe)
		poll_pads(nes);
	if (address >= EXPANSION_START)
		nes_cart_write(&nes->cart, now(nes), address, data);
	else
		nes_apu_write(&nes->apu, now(nes), address, data);
	if (now(nes) < nes->cart.flash.busy_until)
		console_need(&nes->console, NEED_STALLS, "exact time of a write to flash", address);
	if (address >= EXPANSION_START)
		console_note_banks(&nes->console);
	advance_devices(nes);
}

static inline void write_cycle(struct nes *nes, uint16_t address, uint8_t data)
{
	if (address < DEVICES_START)
		nes->ram[address % RAM_SIZE] = data;
	else if (address < EXPANSION_START || address >= nes->cart.first_register)
		write_device(nes, address, data);
	if (address >= CART_RAM_START && address < ROM_START && !nes->cart.is_ram_off)
		*cart_ram_at(nes, address) = data;
	show_write(nes, address, data);
}

static bool is_apu(uint16_t address)
{
	return address >= APU_START && address < EXPANSION_START;
}

/* The halted CPU's address turns the APU's registers on, and the DMA's picks one of them. */
static uint8_t read_for_dma(struct nes *nes, uint16_t address, uint16_t halted_address)
{
	uint16_t apu_address = APU_START + address % APU_REGISTERS;
	uint8_t data;

	if (!is_apu(halted_address) || apu_address < APU_STATUS || apu_address > SECOND_PAD)
		return read_cycle(nes, is_apu(address) ? APU_START + address % 2 : address);
	if (address >= ROM_START)
		nes->open_bus = nes_cart_read(&nes->cart, address);
	data = read_apu(nes, apu_address);
	update_interrupts(nes);
	show_read(nes, address, apu_address == APU_STATUS ? nes->open_bus : data);
	return data;
}

/* Runs both DMA units until neither wants the bus. A cycle that neither uses repeats the read. */
static void run_dma(struct nes *nes, uint16_t halted_address)
{
	struct nes_apu *apu = &nes->apu;
	uint64_t start = now(nes);
	bool for_sprites = apu->sprite_dma_wanted;
	unsigned sprite_byte = for_sprites ? 0 : SPRITE_BYTES;
	bool holds_byte = false;
	uint8_t byte = 0;
	unsigned clocks;

	apu->sprite_dma_wanted = false;
	while (sprite_byte < SPRITE_BYTES || apu->dmc_halt <= now(nes)) {
		bool can_get = nes_is_get_cycle(now(nes)) && now(nes) > start;
		uint64_t dmc_halt = MAX(apu->dmc_halt, start);

		if (apu->dmc_gives_up && apu->dmc_halt <= now(nes))
			nes_apu_drop_fetch(apu);
		if (can_get && dmc_halt < now(nes) && now(nes) - dmc_halt >= DMC_LEAD_CYCLES) {
			read_for_dma(nes, nes_apu_fetch_sample(apu, now(nes)), halted_address);
		} else if (can_get && sprite_byte < SPRITE_BYTES) {
			byte = read_for_dma(nes, (uint16_t)(apu->sprite_page * 256U + sprite_byte),
					    halted_address);
			holds_byte = true;
		} else if (holds_byte) {
			write_cycle(nes, SPRITE_PORT, byte);
			holds_byte = false;
			sprite_byte++;
		} else {
			read_cycle(nes, halted_address);
		}
		if (now(nes) >= nes->next_event)
			advance_devices(nes);
	}
	clocks = (unsigned)(now(nes) - start);
	nes->cpu.cycles += clocks;
	CONSOLE_REPORT(&nes->console, for_sprites ? TRUE_DMA : TRUE_DMC, start, clocks, clocks, 0,
		       0);
}

G_GNUC_NO_INLINE static uint8_t read_anything(struct m6502 *cpu, uint16_t address)
{
	struct nes *nes = cpu->context;
	uint8_t data;

	if (G_UNLIKELY(now(nes) >= nes->next_event)) {
		advance_devices(nes);
		if (nes->apu.sprite_dma_wanted || nes->apu.dmc_halt <= now(nes))
			run_dma(nes, address);
	}
	if (address >= ROM_START && nes_flash_answers(&nes->cart)) {
		data = nes_flash_read(&nes->cart, address);
		show_read(nes, address, data);
	} else {
		data = read_cycle(nes, address);
	}
	nes->quiet_since = now(nes);
	CONSOLE_REPORT(&nes->console, TRUE_READ, now(nes) - 1, 1, 0, address, data);
	return data;
}

/* Most cycles are plain reads of memory, which are much faster in a function that makes no call. */
static uint8_t bus_read(struct m6502 *cpu, uint16_t address)
{
	struct nes *nes = cpu->context;

	if ((address >= DEVICES_START && address < CART_RAM_START) || now(nes) >= nes->next_event ||
	    nes->console.watch)
		return read_anything(cpu, address);
	return read_cycle(nes, address);
}

/* DMA cannot halt a write, so it waits for the next read. */
static void bus_write(struct m6502 *cpu, uint16_t address, uint8_t data)
{
	struct nes *nes = cpu->context;

	if (G_UNLIKELY(now(nes) >= nes->next_event)) {
		advance_devices(nes);
		if (nes->apu.dmc_gives_up && nes->apu.dmc_halt <= now(nes))
			nes_apu_drop_fetch(&nes->apu);
	}
	write_cycle(nes, address, data);
	nes->quiet_since = now(nes);
	CONSOLE_REPORT(&nes->console, TRUE_WRITE, now(nes) - 1, 1, 0, address, data);
}

static uint64_t pass_idly(struct m6502 *cpu, uint64_t period, uint64_t most)
{
	struct nes *nes = cpu->context;

	if (!nes->console.sampler.is_blind || now(nes) - nes->quiet_since < period ||
	    now(nes) >= nes->next_event)
		return 0;

	uint64_t passes = MIN(most, (nes->next_event - now(nes)) / period);

	nes->console.sampler.clock += passes * period;
	return passes;
}

static void run(struct console *console, uint64_t until)
{
	m6502_run(&((struct nes *)console)->cpu, until);
}

/* An EverDrive's menu uses its registers and RAM, and $C800 differs from a mark only in /ROMSEL. */
static void run_menu(struct console *console, uint64_t until)
{
	static const uint16_t targets[] = { 0x0010, 0x01fd, 0x2007, 0x40f0, 0x40f1,
					    0x4100, 0x5000, 0x6800, 0xc800, 0xc801 };
	struct nes *nes = (struct nes *)console;
	struct random *random = &console->random;

	while (now(nes) < until) {
		uint16_t target = targets[random_below(random, G_N_ELEMENTS(targets))];

		for (unsigned i = random_below(random, 8); i < 10; i++)
			show_read(nes, (uint16_t)(0xe000 + i), (uint8_t)random_bits(random));
		if (random_one_in(random, 2))
			show_write(nes, target, (uint8_t)random_bits(random));
		else
			show_read(nes, target, (uint8_t)random_bits(random));
	}
}

/* The CPU lets go of its pins, M2 among them. */
static void hold_reset(struct console *console, uint64_t until)
{
	struct nes *nes = (struct nes *)console;

	while (now(nes) < until) {
		bool flips = nes->floating_m2_flickers && random_one_in(&console->random, 8);

		sampler_freeze(&console->sampler, console->stuck_levels ^ (flips ? M2 : 0), 1);
	}
}

static void start(struct console *console)
{
	struct nes *nes = (struct nes *)console;

	nes_cart_reset(&nes->cart, console->rom, console->rom_size);
	nes_ppu_reset(&nes->ppu, &nes->cart, &console->play, console_is_pal(console), now(nes),
		      &console->random);
	nes_apu_reset(&nes->apu, console_is_pal(console), now(nes), &console->random);
	if (nes_cart_ram_banks(&nes->cart) > NES_RAM_BANKS)
		console_need(console, NEED_ANSWER, "further banks of cartridge RAM",
			     CART_RAM_START);
	advance_devices(nes);
	nes->cpu.pc = ROM_START; /* Keeps the dummy reads of the reset away from the devices. */
	nes->cpu.cycles = now(nes);
	m6502_reset(&nes->cpu);
}

static void power_on(struct console *console)
{
	struct nes *nes = (struct nes *)console;

	random_fill(&console->random, nes->ram, sizeof(nes->ram));
	random_fill(&console->random, *nes->cart_ram, sizeof(*nes->cart_ram));
}

static void init(struct console *console)
{
	struct nes *nes = (struct nes *)console;
	struct random *random = &console->random;
	double clock_ns = console->sampler.clock_ns;
	struct wiring_6502 wiring = {
		.lines = { LINE_6502_ADDRESS, LINE_6502_GATED, LINE_6502_ADDRESS, LINE_6502_ADDRESS,
			   LINE_6502_ADDRESS, LINE_6502_ADDRESS, LINE_6502_ADDRESS,
			   LINE_6502_CLOCK },
		.address_hold_ns = 10,
	};
	struct shape_6502 shape = { .clocks = 1 };
	struct sampler_6502 bus;

	wiring.address_valid_ns = random_range(random, 140, 200);
	wiring.gated_lag_ns = random_range(random, 0, 33);
	sampler_6502_init(&bus, &console->sampler, &wiring);

	shape.rise_ns = clock_ns * (1 - random_range(random, 0.59, 0.72));
	shape.data_hold_ns = random_range(random, 30, DATA_6502_LONGEST_HOLD_NS);
	shape.data_valid_ns = shape.rise_ns + random_range(random, 160, 220);
	sampler_6502_cut(&bus, &nes->write_stencil, shape);
	shape.data_valid_ns = clock_ns - random_range(random, 110, 200);
	sampler_6502_cut(&bus, &nes->read_stencil, shape);

	nes->cart_drives_open_bus = random_one_in(random, 2);
	nes->floating_m2_flickers = random_one_in(random, 2);
	nes->cpu = (struct m6502){ .bus = { bus_read, bus_write },
				   .pass_idly = pass_idly,
				   .context = nes };
}

/* The PPU runs only when something could tell. */
static void catch_up_ppu(struct console *console)
{
	nes_ppu_advance(&((struct nes *)console)->ppu, console->sampler.clock);
}

static uint64_t next_frame_clock(struct console *console)
{
	catch_up_ppu(console);
	return nes_ppu_next_vblank(&((struct nes *)console)->ppu);
}

static void begin_picture(struct console *console)
{
	*console->play.picture = (struct picture){ .width = NES_LINE_PIXELS, .height = 240 };
}

static uint64_t hash_video(struct console *console)
{
	return nes_ppu_hash(&((struct nes *)console)->ppu);
}

static uint8_t *find_ram(struct console *console, uint32_t address)
{
	struct nes *nes = (struct nes *)console;

	if (address < DEVICES_START)
		return &nes->ram[address % RAM_SIZE];
	if (address < CART_RAM_START || address >= ROM_START || nes->cart.is_ram_off)
		return NULL;
	return cart_ram_at(nes, address);
}

static uint32_t find_rom(struct console *console, uint32_t address)
{
	const struct nes_cart *cart = &((struct nes *)console)->cart;
	const uint8_t *window = address >= ROM_START ? cart->prg[address / NES_PRG_WINDOW % 4]
				: address >= CART_RAM_START ? cart->low_rom
							    : NULL;

	if (!window || address > UINT16_MAX)
		return NO_PLACE;
	return (uint32_t)nes_cart_prg_offset(cart, window, address);
}

static void repeat_store(struct console *console, uint64_t clock, uint16_t address, uint8_t data)
{
	struct nes_cart *cart = &((struct nes *)console)->cart;

	cart->are_conflicts_settled = true;
	if (address >= cart->first_register)
		nes_cart_write(cart, clock, address, data);
}

static struct m6502 *map_memory(struct console *console, struct m6502_memory *memory)
{
	struct nes *nes = (struct nes *)console;

	for (unsigned page = 0; page < M6502_PAGES; page++) {
		unsigned address = page * M6502_PAGE_SIZE;

		memory->writable[page] = find_ram(console, address);
		memory->readable[page] = address < ROM_START
						 ? memory->writable[page]
						 : nes->cart.prg[address / NES_PRG_WINDOW % 4] +
							   address % NES_PRG_WINDOW;
	}
	return &nes->cpu;
}

static void follow(struct console *console)
{
	console_follow_m6502(console, &((struct nes *)console)->cpu);
	console_note_banks(console);
}

static const struct program_model programs = {
	.next_frame_clock = next_frame_clock,
	.begin_picture = begin_picture,
	.end_picture = catch_up_ppu,
	.hash_video = hash_video,
	.find_ram = find_ram,
	.find_rom = find_rom,
	.repeat_store = repeat_store,
	.follow = follow,
};

const struct console_model model_nes = {
	.version = 2,
	.size = sizeof(struct nes),
	.init = init,
	.check_rom = nes_cart_check,
	.power_on = power_on,
	.start = start,
	.hold_reset = hold_reset,
	.run_menu = run_menu,
	.run = run,
	.map_memory = map_memory,
	.programs = &programs,
};
