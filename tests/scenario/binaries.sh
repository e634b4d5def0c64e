#!/bin/bash
# SPDX-License-Identifier: MIT
# Variants that the user's own tools make: their sizes, and the commands that make them.
# shellcheck source=tests/scenario/lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

# The sizes are the sections' own, wherever the linker put them. RTS takes 16 cycles.
snippet code.s rts .data '.long 1, 2' .bss '.space 100'
m68k-linux-gnu-as code.s -o code.o
read -r text data bss _ < <(m68k-linux-gnu-size code.o | tail -n 1)
m68k-linux-gnu-ld -N -e 0 -Ttext=0x10000 -Tdata=0xff2000 code.o -o rom.elf 2>err
m68k-linux-gnu-ld -N -e 0 -Ttext=0xff2000 code.o -o ram.elf 2>err
expect_status 0 busrig time -m megadrive --binary rom.elf ram.elf --json
each="[16,$((text + data)),$((data + bss))]"
expect_results '[.cycles.max, .bytes, .ram]' "[$each,$each]"

# One command makes the one file for each machine in turn. RTS takes 6 cycles, and NOP 2.
mkdir both
printf '\x60' >both/nes
printf '\xea\x60' >both/bbc
cat >both/experiment.conf <<'END'
machines = {nes, bbc}
variant v { binary = out origin = 0x600 command = 'cp $BUSRIG_MACHINE out && sleep 0.2' }
END
expect_status 0 busrig run both --json
expect_results .cycles.max '[6,8]'
