#!/bin/bash
# Files from many analyzers and versions of sigrok give what sigrok-cli makes of them.
# shellcheck source=tests/scenario/capture_lib.sh
. "$BUSRIG_SOURCE/tests/scenario/capture_lib.sh"
[ -d "$BUSRIG_CORPUS/formats" ] || skip "there is no corpus at $BUSRIG_CORPUS"

compared=0
for file in "$BUSRIG_CORPUS"/formats/*; do
	expect_status 0 busrig capture info "$file"
	sigrok_samples "$file" >theirs.bin
	if [ ! -s theirs.bin ]; then
		echo "sigrok-cli gives no samples of ${file##*/}"
		continue
	fi
	expect_same_samples "$file" theirs.bin
	# sigrok-cli also lists the channels that were off, by their numbers.
	named='[.[0], (.[1] | map(select(test("^[0-9]+$") | not)))]'
	expect_json "[.rate_hz, .channels] | $named" "$(sigrok_layout "$file" | jq -c "$named")"

	expect_status 0 busrig capture convert "$file" -o ours.sr
	sigrok_samples ours.sr | cmp - theirs.bin || fail "sigrok-cli misreads our copy of $file"
	compared=$((compared + 1))
done
echo "$compared files compared"
((compared >= 12)) || fail "sigrok-cli read only $compared files"
