/* SPDX-License-Identifier: MIT */
/* Who answers the 68000 outside memory. */
#include "machines/megadrive/model.h"

enum {
	Z80_BUS_PORT = 0xa11100,
	Z80_RESET_PORT = 0xa11200,
	TMSS_PORT = 0xa14000,
};

#define Z80_BIT 0x0100

bool megadrive_locks_up(const struct megadrive *md, uint32_t address)
{
	return megadrive_is_vdp(address) &&
	       (md->tmss[0] != ('S' << 8 | 'E') || md->tmss[1] != ('G' << 8 | 'A'));
}

/* Z80 space is a byte wide, and a word there is its even byte. */
static uint32_t byte_address(uint32_t address, unsigned access)
{
	return access & M68K_UPPER ? address : address + 1;
}

uint16_t megadrive_read_device(struct megadrive *md, uint64_t *time, uint32_t address,
			       unsigned access)
{
	uint8_t byte;

	if (megadrive_is_vdp(address))
		return megadrive_vdp_read(&md->vdp, time, address);
	if (megadrive_is_io(address))
		return 0x0101 * megadrive_io_read(&md->io, md->cpu.clock, address);
	if (address == Z80_BUS_PORT)
		return megadrive_z80_has_granted(&md->z80) ? 0 : Z80_BIT;
	if (megadrive_is_z80_space(address) &&
	    megadrive_z80_read(&md->z80, md->cpu.clock, byte_address(address, access), &byte))
		return 0x0101 * byte;
	if (megadrive_is_mapper(address))
		return 0;
	return console_make_up(&md->console,
			       megadrive_is_z80_space(address) ? "open bus of the Z80" : "open bus",
			       address, 0);
}

void megadrive_write_device(struct megadrive *md, uint64_t *time, uint32_t address, unsigned access,
			    uint16_t data)
{
	struct megadrive_z80 *z80 = &md->z80;
	uint64_t clock = md->cpu.clock;

	if (megadrive_is_vdp(address))
		megadrive_vdp_write(&md->vdp, time, address, data);
	else if (megadrive_is_io(address))
		megadrive_io_write(&md->io, clock, address, (uint8_t)data);
	else if (megadrive_is_z80_space(address))
		megadrive_z80_write(z80, clock, byte_address(address, access),
				    (uint8_t)(data >> 8));
	else if (address == Z80_BUS_PORT && access & M68K_UPPER)
		megadrive_z80_control(z80, clock, data & Z80_BIT, z80->is_released);
	else if (address == Z80_RESET_PORT && access & M68K_UPPER)
		megadrive_z80_control(z80, clock, z80->bus_is_requested, data & Z80_BIT);
	else if (megadrive_is_mapper(address) && access & M68K_LOWER)
		megadrive_memory_control(&md->memory, address, (uint8_t)data);
	else if ((address & ~2U) == TMSS_PORT)
		md->tmss[address / 2 % 2] = data;
}
