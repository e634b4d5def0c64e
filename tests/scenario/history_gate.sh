#!/bin/bash
# SPDX-License-Identifier: MIT
# run --against, and bisect. A 6502's NOP takes two cycles.
# shellcheck source=tests/scenario/history_lib.sh
. "$BUSRIG_SOURCE/tests/scenario/history_lib.sh"

export TMPDIR=$PWD/tmp
mkdir tmp

# plant FOLDER CULPRIT BROKEN: commits 0 to 200, tagged cN. Those for which the arithmetic BROKEN
# holds do not build. The code is included from outside the experiment's folder.
plant() {
	local n code
	git init -q -b main "$1"
	for n in {0..200}; do
		code=" lda #$n"
		((n < $2)) || code+=$'\n nop'
		! (($3)) || code+=$'\n lda ('
		printf 'commit refs/heads/main\ncommitter t <t@example.invalid> %d +0000\n' $((n + 1))
		printf 'data <<END\nStep %d\nEND\n' "$n"
		printf 'M 644 inline %s\ndata <<END\n%s\nEND\n' src/code.s "$code" \
			.gitattributes 'src export-ignore' speed/v.s ' .include "../src/code.s"' \
			speed/experiment.conf $'machines = {nes}\nvariant v { }'
		printf 'reset refs/tags/c%d\nfrom refs/heads/main\n\n' "$n"
	done | git -C "$1" fast-import --quiet
	git -C "$1" checkout -q main
}

# expect_culprit FOLDER N: bisect names that commit, in at most 10 jobs, and touches nothing.
expect_culprit() {
	local jobs_before files_before
	jobs_before=$(job_count)
	files_before=$(fingerprint "$1")
	expect_status 0 busrig bisect "$1/speed" --good c0 --json
	expect_json .commit "\"$(git -C "$1" rev-parse "c$2")\""
	expect_json '.regression | [.before.cycles.max, .after.cycles.max]' '[2,4]'
	expect_json .runs $(($(job_count) - jobs_before))
	expect_json '.runs <= 10' true
	[ "$(fingerprint "$1")" = "$files_before" ] || fail "bisect changed the checkout"
	[ -z "$(ls tmp)" ] || fail "bisect left an export behind"
	echo "commit $2: $(jq -r '"\(.runs) runs, \([.steps[] | select(.job == null)] | length) skipped"' out)"
}

plant plain 137 0
echo ' brk' >>plain/src/code.s
expect_culprit plain 137
plant patchy 59 '(n > 90 && n < 110) || n % 25 == 24'
expect_culprit patchy 59
expect_json '[.steps[] | select(.finding == "skipped")] | length > 0' true

RANDOM=${BUSRIG_SEED:-1}
for ((round = 1; round < ${BUSRIG_SOAK:-1}; round++)); do
	culprit=$((RANDOM % 200 + 1))
	plant "soak$round" $culprit \
		"n % 200 && n != $culprit && n != $culprit - 1 && (n * $RANDOM) % 101 < $((round % 2 * 20))"
	expect_culprit "soak$round" $culprit
done

plant hidden 100 'n == 99'
expect_status 1 busrig bisect hidden/speed --good c97 --bad c102
expect_text '^[0-9a-f]{7}  skipped'
expect_text 'Step 100$'
expect_text 'Step 99$'
expect_status 1 busrig bisect plain/speed --good c0 --bad c9
expect_text 'no regression'
expect_status 2 busrig bisect plain/speed --good c9 --bad c0
expect_status 2 busrig bisect hidden/speed --good c99
expect_status 2 busrig bisect plain/speed

# Old commits are no part of the history, and make no changes.
expect_status 0 busrig history speed --json
expect_json . '{"results":[]}'
expect_status 0 busrig changes --json
expect_json . '{"changes":[]}'

# The regression is on a side branch, in a submodule.
git init -q -b main library
snippet library/code.s inx
commit library first >out
git init -q -b main game
git -C game -c protocol.file.allow=always submodule -q add "$PWD/library" library
printf 'machines = {nes}\nset = {"x=0"}\nexpect = {"x=1"}\nvariant v { }\n' >game/experiment.conf
snippet game/v.s '.include "library/code.s"'
base=$(commit game base)
git -C game checkout -q -b side
snippet game/library/code.s inx nop
commit game/library slower >out
culprit=$(commit game 'Update the library')
commit game 'More on the side' >out
git -C game checkout -q main
git -C game commit -q --allow-empty -m Meanwhile
git -C game merge -q --no-ff side -m Merge
expect_status 0 busrig bisect game --good "$base" --markdown
expect_text "^\| $culprit \| first bad \|"

# A commit with no results is measured, once, and a bad name queues nothing.
jobs=$(job_count)
expect_status 2 busrig run game --against nowhere
expect_status 2 busrig run game --threshold 2
expect_status 1 busrig run game --against HEAD^1 --json
expect_json '[.jobs[].id, .against.regressions]' "[$((jobs + 1)),1]"
expect_json '.against.pairs[] | [.status, .before.cycles.max, .after.cycles.max]' '["regressed",2,4]'
expect_status 0 busrig run game --against HEAD^1 --threshold 2
expect_text '^No regression. Of 1 series: 1 worse'
[ "$(job_count)" = $((jobs + 3)) ] || fail "the commit was not measured exactly once"
expect_status 0 busrig run game --against side
expect_status 0 busrig run game --against $((jobs + 1))

# Local changes are held against the commit, and never stand for it.
printf '\tnop\n' >>game/v.s
expect_status 1 busrig run game --against HEAD
expect_status 1 busrig run game --against HEAD
expect_text '4 -> 6 \(\+2\) .* REGRESSED'

# A wrong answer is sought before a slowdown, which then does not count.
commit game slower >out
printf '\tinx\n' >>game/v.s
culprit=$(commit game wrong)
commit game later >out
expect_status 0 busrig bisect game --good "$base" --json
expect_json '[.commit, .regression.measure]' "[\"$culprit\",\"verdict\"]"

mkdir game/fresh
cp game/experiment.conf game/fresh
snippet game/fresh/v.s inx
expect_status 0 busrig run game/fresh --against HEAD --json
expect_json '[.against.pairs[].status]' '["new"]'
