#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Scenes in a manifest: budgets, history, changes, gates, bisection, export and the report.
# shellcheck source=scenes_lib.sh
. "$BUSRIG_SOURCE/tests/scenario/scenes_lib.sh"

export GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@example.org GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@example.org
mkdir game
mv game.s game.cfg build game
git -C game init -q
printf '%s\n' '*.nes' '*.o' '*.dbg' >game/.gitignore
echo 'a@5-9' >game/walk.txt

# manifest OPTIONS [LINE...]
manifest() {
	printf '%s\n' 'machines = {nes}' "command = './build game $1'" 'rom = game.nes' \
		'symbols = {game.dbg}' 'frames = 20' "${@:2}" >game/experiment.conf
}

# commit OPTIONS [LINE...]
commit() {
	manifest "$1" 'scene walk { input = walk.txt }' "${@:2}"
	git -C game add -A
	git -C game commit -qm "$1"
}

manifest SPIKE=30 \
	'scene fits { max-lag-frames = 2  max-routine = {"think=107"}  max-elapsed = 41000 }' \
	'scene lags { max-lag-frames = 1 }' \
	'scene slow { max-routine = {"think=106"} }' \
	'scene full { max-elapsed = 29780 }' \
	'scene calm { frames = 6  skip-frames = 9  max-lag-frames = 0 }' \
	'scene typo { max-routine = {"thunk=999"} }'
expect_status 1 busrig run game --json
expect_results .verdict '["ok","over-budget","over-budget","over-budget","ok","skipped"]'
expect_json '[.jobs[0].profiles[] | [.scene, .lag_frames]] | .[0, 4]' $'["fits",[8,17]]\n["calm",[]]'
expect_status 0 busrig delete 1

manifest '' 'scene a { }' 'case b { }'
expect_status 2 busrig run game
expect_error 'an experiment each'
manifest '' 'max-lag-frames = 0'
sed -i /symbols/d game/experiment.conf
expect_status 2 busrig run game
expect_error 'belongs in a .scene.'

commit THINK=20
expect_status 0 busrig run game
commit 'THINK=20 PADDING=1'
commit 'THINK=40 PADDING=1'
slower=$(git -C game rev-parse HEAD)
# A new scene leaves the history of the others alone.
commit 'THINK=40 PADDING=2' 'scene title { frames = 5 }'
expect_status 0 busrig run game
expect_status 0 busrig changes --json
expect_json '[.changes[] | [.case, .worse, .routines]]' '[["walk",true,[{"name":"think","before":107,"after":207}]]]'
expect_status 0 busrig changes
expect_text 'the code changed [(]think [+]100[)]'
expect_status 0 busrig history game --case walk --json
expect_json '[.results[].cycles.max] | .[1] - .[0]' 100

expect_status 0 busrig run game --against HEAD~1
expect_status 1 busrig run game --against HEAD~2
expect_text 'REGRESSED +think [+]100'
expect_status 0 busrig bisect game --good HEAD~3 --bad HEAD --json
expect_json .commit "\"$slower\""

commit 'THINK=40 SPIKE=30'
expect_status 0 busrig run game
expect_status 0 busrig changes --limit 1
expect_text 'lag_frames 0 -> 2'
expect_status 0 busrig report -o report.html
grep -q 'think +100' report.html || fail 'the report names no routine'

echo 'suite game { folder = game }' >nightly.conf
expect_status 0 busrig nightly nightly.conf
commit 'THINK=60 SPIKE=30'
expect_status 0 busrig nightly nightly.conf
expect_text 'think [+]100'
if grep -qi 'different play' out; then
	fail 'the same game is taken for another'
fi

# Doing less, in a game that goes another way, is no gain anywhere.
commit 'THINK=10 SPEED=2'
expect_status 0 busrig run game --against HEAD~1
expect_text 'different play'
expect_status 0 busrig changes --limit 1 --json
expect_json '.changes[] | [.worse, .different_play]' '[false,true]'
expect_status 0 busrig changes --limit 1
expect_text '  different play$'
[ "$(wc -L <out)" -le 120 ] || fail 'a change does not fit a screen'
expect_status 0 busrig report -o report.html
grep -q 'class="warn">◆.*different play' report.html || fail 'the report lists it as a gain'
grep -q 'class="mark warn"' report.html || fail 'the chart marks it as a gain'
expect_status 0 busrig nightly nightly.conf --json
expect_json '[.night.news[].kind]' '["different play"]'
commit 'THINK=5 SPEED=2'
expect_status 0 busrig nightly nightly.conf --json
expect_json '[.night.news[].kind]' '["faster"]'

expect_status 0 busrig run game --json
jq -c '.jobs[0].profiles' out >profiles

expect_status 0 busrig export -o lab.export
busrig stop >/dev/null
export BUSRIG_STATE=$scratch/other
expect_status 0 busrig import lab.export
expect_status 0 busrig jobs --json
expect_status 0 busrig show "$(jq '[.jobs[].id] | max' out)" --json
expect_json '.jobs[0].profiles' "$(cat profiles)"
