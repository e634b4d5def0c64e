#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# profile on one build and on several: the figures, the same game, and who wins.
# shellcheck source=scenes_lib.sh
. "$BUSRIG_SOURCE/tests/scenario/scenes_lib.sh"

# compare STATUS OLD NEW [OPTION...]
compare() {
	expect_status "$1" busrig profile "$2.nes" "$3.nes" --symbols "$2.dbg" --symbols "$3.dbg" \
		--frames 40 "${@:4}"
}

expect_winner() {
	expect_json '.jobs[0].comparison.fastest' "$1"
}

./build plain
./build quick THINK=10 PADDING=3 REORDERED
./build laggy SPIKE=30
./build wrong THINK=10 SPEED=2
./build halved THINK=10 PACE=2
./build blind BLIND
./build blind_quick BLIND THINK=10 PADDING=3
./build jam JAM

expect_status 0 busrig profile plain.nes --symbols plain.dbg --frames 16 --skip 4 --picture 2=two.png --json
expect_json '.jobs[0].profiles[0] | [.variant, .frames[0].frame, (.frames | length), .lag_frames]' '["plain",5,16,[]]'
expect_json '[.jobs[0].profiles[0].routines[] | select(.name == "think") | .calls, .cycles.max]' '[16,107]'
expect_json '[.jobs[0].profiles[0].frames[] | .busy + .idle - 29780.5 | fabs] | unique' '[0.5]'
[ "$(head -c 4 two.png | tail -c 3)" = PNG ] || fail 'no picture'

expect_status 0 busrig profile laggy.nes --symbols laggy.dbg --frames 20
expect_text '^2 lag frames: 8, 17[.]$'
expect_text '^The worst frame is (8|17), whose work lasts into frame (9|18)'
expect_text '^spike +[0-9]+ +38[0-9]{3} +[+]38[0-9]{3}$'
expect_text '^think +0[.]90 +96 '
expect_text '^move in +score +[$]0300 '
expect_text '^Of 18 frames with writes to video hardware, 18 finished them within the vertical blank'
cp out first
expect_status 0 busrig show 2
cmp -s out first || fail 'show prints something else'

# A movie is played to its end, though its last press is early.
{
	printf 'version 3\nport0 1\nport1 0\nport2 0\n|0|.......A|||\n'
	printf '|0|........|||\n%.0s' {1..50}
} >idle.fm2
expect_status 0 busrig profile plain.nes --input idle.fm2 --json
expect_json '.jobs[0].profiles[0].frames | length | . >= 48 and . <= 52' true

# The variables have moved, and the writes come in another order.
compare 0 plain quick --press a@5-12,a@20
expect_text '^think +107 +57 +-50$'
expect_text '^Fastest: quick, (49|50)[.0-9]* clocks a turn'
compare 0 plain plain --json
expect_winner null

# Both ways round, presses during and after lag reach the same turns, and so does a poke.
for skip in 0 20; do
	compare 0 laggy plain --press 'a@7-10,a@18,a@30-33,place=99@25' --skip $skip --json
	expect_winner '"plain"'
	compare 0 plain laggy --press 'a@7-10,a@18,a@30-33,place=99@25' --skip $skip --json
	expect_winner '"plain"'
done
expect_json '[.jobs[0].profiles[].frames[0].frame]' '[21,23]'

compare 0 plain wrong --json
expect_winner '"wrong"'
compare 0 plain wrong --press a@12 --json
expect_winner null
expect_json '[.jobs[0] | .comparison.variants[].differs, .results[1].details.parting.frame]' '[[],["video"],13]'
compare 1 plain wrong --press a@12 --same score,place
expect_text 'different game from plain after turn 12 [(]frame 12[)]: they differ in place[.]'
expect_text '^No winner'
compare 0 plain halved --json
expect_json '.jobs[0].comparison | [.fastest, .variants[1].excluded]' '[null,"differs"]'

compare 0 blind blind_quick
expect_text 'video memory never changed'
expect_text '^No winner: blind_quick was not checked'
compare 0 blind blind_quick --same turns..place,score.b --json
expect_winner '"blind_quick"'
compare 1 blind blind_quick --same last.b
compare 2 blind blind_quick --same scores
expect_error "did you mean 'score'"
compare 2 blind blind_quick --same move.b
expect_error 'not all in RAM'

compare 1 plain jam
expect_text 'jam: crashed with .* at broken'
expect_text '^No winner: jam failed'

# Work that overruns leaves the mean frame emptier, and must not pass for a gain.
expect_status 0 busrig profile plain.nes --symbols plain.dbg --frames 40 --json
job=$(jq '.jobs[0].id' out)
expect_status 0 busrig profile plain.nes --symbols plain.dbg --frames 40 --against "$job"
expect_text '^No regression'
cp laggy.nes plain.nes
expect_status 1 busrig profile plain.nes --symbols laggy.dbg --frames 40 --against "$job" --json
expect_json '.against.pairs[0] | [.status, .after.lag_frames, .routines[0].name]' '["regressed",4,"spike"]'

# Doing less, in a game that goes another way, is no gain.
gate() {
	cp "$2.nes" gated.nes
	expect_status "$1" busrig profile gated.nes --symbols "$2.dbg" --frames 40 --press a@12-30 --json "${@:3}"
}
./build plain
for same in '' --same=place; do
	gate 0 plain $same
	job=$(jq '.jobs[0].id' out)
	gate 0 quick $same --against "$job"
	expect_json '.against.pairs[0].status' '"better"'
	gate $((${#same} > 0)) wrong $same --against "$job"
	expect_json '.against.pairs[0].status' "$([ $same ] && echo '"not measured"' || echo '"different play"')"
done

# One write in 200 frames is not worth a move into zero page, so nothing need move out.
sed -i.whole 's/inc score/lda turns\ncmp #100\nbne *+5\nsta score/' game.s
./build seldom BLIND
mv game.s.whole game.s
expect_status 0 busrig profile seldom.nes --symbols seldom.dbg --frames 200
if grep -E '^move (in|out) ' out; then
	fail 'advice that saves nothing'
fi
expect_status 2 busrig capture export 2 -o none.sr
expect_error 'profiles a program without them'

./build marked BUSRIG_NES=1
./build marked_quick BUSRIG_NES=1 THINK=10
expect_status 0 busrig time -m nes --rom marked.nes marked_quick.nes --frames 12 --press a@3-7 --json
expect_results '[.case, .passes]' '[["walk",5],["walk",5]]'

echo 'not a program' >notes.txt
expect_status 2 busrig profile notes.txt
expect_error 'notes.txt.*-m'
expect_status 2 busrig profile quick.nes --frames 5 --picture 6=late.png
expect_error 'ends before frame 6'
expect_status 2 busrig profile quick.nes --frames 5 --press "\$8000=1@2"
expect_error 'RAM'
