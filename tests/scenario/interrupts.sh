#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# An interrupt that the code does not expect stays out of its pass.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

# Every pass starts masked, though the pass before it left interrupts on.
snippet m68k.s 'move.w sr,d0' "andi.w #\$0700,d0" "move.w #\$2000,sr"
snippet m68k-setup.s "move.w #\$2000,sr"
snippet m6502.s php pla 'and #4' cli
for machine in megadrive amiga; do
	expect_status 0 busrig time -m $machine m68k.s --setup m68k-setup.s --expect "d0.w=\$700"
done
for machine in nes bbc; do
	expect_status 0 busrig time -m $machine m6502.s --expect a=4
done

PATH=$PATH:/usr/games
command -v mame >/dev/null || exit 0

# MAME has interrupts. The setup turns on the VDP's, and the loop outlasts a frame. The tables
# give it 8 + 19,999 * 10 + 14 cycles. The second variant shows that the interrupt is there.
loop=('move.w #19999,d1' 'again:' 'dbra d1,again')
snippet setup.s "move.w #\$8164,\$C00004"
snippet masked.s "${loop[@]}"
snippet unmasked.s "move.w #\$2000,sr" "${loop[@]}"
echo 'machines = {megadrive} setup = setup.s variant masked { } variant unmasked { }' >experiment.conf
expect_status 0 busrig build . -o built
"$BUSRIG_SOURCE/emulators/mame/run.sh" built/*.marks >mame.log || fail 'MAME did not run'
expect_status 1 busrig decode mame.log --plan built/*.json --json
expect_results '.verdict, .cycles.max' '["ok",200012,"crash",null]'
