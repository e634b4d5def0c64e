#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Every set of macros gives the bytes of those that the other scenarios run: GNU as's and ca65's.
# An assembler that Debian lacks is used if it is on the PATH, and else our front end stands in
# where it can: it has neither the functions of AS and asm68k nor BeebAsm's macros.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"
cp "$BUSRIG_SOURCE"/firmware/marks/* .

# body PREFIX: names of both parities, since a 68000's must be padded.
body() {
	printf '\t%s\n' "$1BUSRIG_FRAME" "$1BUSRIG_BEGIN \"odd\"" nop "$1BUSRIG_END \"even\""
}

hex() {
	od -An -v -tx1 "$1" | tr -d ' \n'
}

# holds WHAT FILE: the file has the expected bytes in it.
holds() {
	[[ $(hex "$2") == *"$(hex expected)"* ]] || fail "$1 gives other bytes for $machine"
	echo "ok: $1, $machine"
}

# through_front_end DIALECT: builds source.txt as a snippet.
through_front_end() {
	printf 'machines = {%s}\nfile = "source.txt"\nplace = rom\ndialect = %s\n' "$machine" "$1" >experiment.conf
	expect_status 0 busrig build . -o built --json
	holds "our front end for $1" "$(jq -r '.builds[].roms[0]' out)"
}

has() {
	command -v "$1" >/dev/null
}

for machine in megadrive amiga; do
	symbol=BUSRIG_${machine^^}
	{ printf '\t.equ %s, 1\n\t.include "gnu.inc"\n' "$symbol" && body ''; } >source.txt
	m68k-linux-gnu-as -m68000 -o code.o source.txt
	m68k-linux-gnu-objcopy -O binary code.o expected
	[ "$(stat -c %s expected)" -ge 258 ] || fail 'GNU as made no marks'

	if has m68k-linux-gnu-gcc; then
		echo '#include "busrig.h"
			void f(void) { BUSRIG_FRAME(); BUSRIG_BEGIN("odd"); __asm__("nop"); BUSRIG_END("even"); }' >code.c
		m68k-linux-gnu-gcc -m68000 -O2 -Wall -Wextra -Werror "-D$symbol" -c code.c
		holds GCC code.o
	fi
	for dialect in vasm:vasm.i devpac:vasm.i asm68k:asm68k.asm as:as.asm; do
		{ printf '%s\tequ 1\n\tinclude "%s"\n' "$symbol" "${dialect#*:}" && body ''; } >source.txt
		rm -f made
		case ${dialect%:*} in
		vasm) ! has vasmm68k_mot || vasmm68k_mot -quiet -Fbin -o made source.txt ;;
		devpac) ! has vasmm68k_mot || vasmm68k_mot -quiet -devpac -Fbin -o made source.txt ;;
		asm68k) ! has asm68k || asm68k /p source.txt,made ;;
		as) ! has asl || asl -q -cpu 68000 -o made source.txt ;;
		esac
		if [ -e made ]; then
			holds "${dialect%:*}" made
		elif [ "${dialect#*:}" = vasm.i ]; then
			through_front_end "${dialect%:*}"
		else
			echo "not run: ${dialect%:*}"
		fi
	done
done

for machine in nes bbc; do
	symbol=BUSRIG_${machine^^}
	{ printf '%s = 1\n.include "ca65.inc"\n.proc scoped\n' "$symbol" && body '' && echo .endproc; } >source.txt
	ca65 -o code.o source.txt
	ld65 -t none -o expected code.o
	[ "$(stat -c %s expected)" = 74 ] || fail 'ca65 made no marks'

	{ printf '%s = 1\n!source "acme.asm"\n* = 4096\n' "$symbol" && body +; } >source.txt
	acme -o made source.txt
	holds ACME made
done

{ printf 'BUSRIG_BBC = 1\nINCLUDE "beebasm.asm"\nORG &2000\n' && body ''; } >source.txt
if has beebasm; then
	echo 'SAVE "made", &2000, P%' >>source.txt
	rm made
	beebasm -i source.txt
	holds BeebAsm made
else
	echo 'not run: BeebAsm'
fi

# With no machine named, only the NOP is left.
{ echo '.include "ca65.inc"' && body ''; } >source.txt
ca65 -o code.o source.txt
ld65 -t none -o made code.o
[ "$(hex made)" = ea ] || fail 'the marks cannot be turned off'
