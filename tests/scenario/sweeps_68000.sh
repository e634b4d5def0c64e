#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# A 68000's compiled sweep: its stalls, what it leaves to the script, and its place in the history.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

# The cartridge's refresh costs 2 clocks in 128, so 1/16 of a clock for one fetch.
snippet add.s 'add.w d1,d0'
expect_status 0 busrig time -m megadrive --json add.s --sweep d0=0..4095
expect_json '.jobs[0].sweeps[0] | [.cycles.max, (.elapsed.mean - 4 - 1 / 16 | fabs < 0.012)]' '[4,true]'

# The script takes code that leaves in another mode, or starts with an odd stack. It must still work
# beside a loop.
snippet user.s 'tst.w d0' 'beq.s stay' "andi.w #\$DFFF,sr" stay: nop
snippet unmasked.s "andi.w #\$F8FF,sr"
snippet mask.s 'move.w sr,d1'
for machine in megadrive amiga; do
	expect_status 0 busrig time -m $machine --json add.s user.s --sweep d0=0..2
	expect_results .cycles.max '[4,4,4,18,36,36]'
	expect_status 1 busrig time -m $machine --json unmasked.s mask.s --sweep d0=0..1 --expect "d1=\$2700"
	expect_results '.verdict' '["wrong","wrong","ok","ok"]'
done
expect_status 1 busrig time -m amiga --json add.s --sweep "sp=\$7000..\$7002"
expect_results '.verdict' '["ok","crash","ok"]'

# Other variants fill the ROM, so that the sweep goes back to its script. Its mean moves by luck.
mkdir e
snippet e/copy.s 'move.w (a0),d2' 'add.w d0,d2' 'move.w d2,(a1)'
printf '%s\n' 'machines = {megadrive}' 'sweep = {"d0=0..4095"}' 'same = {a0}' \
	'variant copy { }' 'variant low { }' 'variant high { }' >e/experiment.conf
run_with_filling() {
	snippet e/low.s rts "dcb.b $1,1"
	snippet e/high.s rts "dcb.b $2,1"
	expect_status 0 busrig run e --json
	mean=$(jq '.jobs[0].sweeps[0].elapsed.mean' out)
	expect_status 0 busrig build e -o "roms-$1"
	# The loops' code for sending a zero: four times `tst.b (a0)`, and `jmp (a5)`.
	tables=$(cat "roms-$1"/*.md | LC_ALL=C grep -acP '(\x4a\x10){4}\x4e\xd5' || true)
}
run_with_filling 2 2
((tables == 1)) || fail "the sweep is not compiled"
compiled_mean=$mean
run_with_filling 54000 63000
((tables == 0)) || fail "the sweep is still compiled"
[ "$mean" != "$compiled_mean" ] || fail "the mean did not move"
expect_status 0 busrig changes --variant copy --json
expect_json '.changes' '[]'
