#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# profile against FCEUX, for 600 frames of NES_ROM's routine at NES_ROUTINE (such as 0xC349), which
# is called once a frame. FCEUX names the emulator's program, and needs a display.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"

if [ ! -x "${FCEUX-}" ] || [ ! -f "${NES_ROM-}" ] || [ -z "${NES_ROUTINE-}" ]; then
	skip "FCEUX, NES_ROM and NES_ROUTINE do not name the emulator, a ROM and an address"
fi

export HOME=$scratch SDL_AUDIODRIVER=dummy ENTRY=$NES_ROUTINE OUT=$scratch/theirs
ours="busrig profile $NES_ROM -m nes --symbol $NES_ROUTINE --frames 600"
runs=7

# It often crashes as it exits, so its figures are what show that it ran.
theirs_ms=$(median_ms --ignore-failure "$FCEUX --no-config 1 --sound 0 \
	--loadlua $BUSRIG_SOURCE/tests/bench/profile_hooks.lua $NES_ROM")
report_ratio "profile of 600 frames: our time / FCEUX's" "$(median_ms "$ours")" "$theirs_ms" 'at most' 0.5

# shellcheck disable=SC2086
expect_status 0 $ours --json
expect_results '.cycles | [.min, (.mean * 600 | round), .max]' "[$(cat theirs)]"
