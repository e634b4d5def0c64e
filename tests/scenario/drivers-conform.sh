#!/bin/bash
# Every loader, analyzer and relay passes the conformance test, and spares its cart needless work.
# shellcheck source=tests/scenario/lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

conformance=$BUSRIG_BUILD/tests/conformance/conformance

# events MACHINE: what the lab saw, in order, as the words stored, held, released and started.
events() {
	sed -nE -e 's/^lab: [0-9-]+: stores .*/stored/p' -e "s/^lab: lab-$1: ROM starts/started/p" \
		-e "s/^lab: lab-$1: reset (held|released)/\1/p" err | xargs
}

# conform MACHINE LAB_OPTION...
conform() {
	local machine=$1
	shift
	expect_status 0 "$BUSRIG_BUILD/tests/lab" --trace "$@" "$conformance" "lab-$machine"
	expect_text 'PASSED.* 6 test'
	[[ $(events "$machine" | sed -E 's/ (stored|started)//g') != *held ]] ||
		fail "$machine $*: reset is still held"
}

# expect_twice EVENTS MACHINE LAB_OPTION...: running one ROM twice does no more than this.
expect_twice() {
	local wanted=$1 machine=$2
	shift 2
	expect_status 0 "$BUSRIG_BUILD/tests/lab" --trace "$@" "$conformance" "lab-$machine" '*same_rom*'
	[ "$(events "$machine")" = "$wanted" ] || fail "$machine $*: $(events "$machine"), not $wanted"
}

for machine in megadrive nes amiga bbc; do
	expect_status 0 "$conformance" "virtual-$machine"
done

conform megadrive
conform megadrive --loader megadrive=mega-everdrive-x7 --reset megadrive=hid-relay
conform nes --reset nes=none --power nes=ftdi-relay
conform nes --loader nes=everdrive-n8 --reset nes=ftdi-relay
conform amiga
conform bbc
conform bbc --loader bbc=command --reset bbc=command

expect_twice "stored started held released started" megadrive --loader megadrive=mega-everdrive-core
expect_twice "stored started held released started" megadrive \
	--loader megadrive=mega-everdrive-pro-old
expect_twice "stored started held released started" nes --loader nes=everdrive-n8-pro-old
