#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# mame.sh MACHINE ROM LAST_CASE: runs a harness ROM in MAME under passes.lua, in the current folder.
set -euo pipefail
PATH=$PATH:/usr/games

case $1 in
megadrive) system=(genesis -cart "$2") ;;
nes) system=(nes -cart "$2") ;;
amiga)
	mkdir -p roms/a500
	cp "$2" roms/a500/315093-02.u2
	system=(a500 -rompath roms -kbd "")
	;;
bbc)
	# The harness takes the MOS's place, and needs nothing from the other ROMs.
	mkdir -p roms/bbcb
	cp "$2" roms/bbcb/os12.rom
	truncate -s 16384 roms/bbcb/{basic2.rom,phroma.bin}
	truncate -s 960 roms/bbcb/saa5050
	system=(bbcb -rompath roms -fdc "")
	;;
esac
LAST_CASE=$3 exec mame "${system[@]}" -noreadconfig -video none -sound none -nothrottle \
	-skip_gameinfo -seconds_to_run 60 -autoboot_delay 0 -autoboot_script "$(dirname "$0")/passes.lua"
