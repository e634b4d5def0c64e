#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# The shipped 6502 experiments. Each figure is added up from the 6502's timing table, in the order
# of the instructions in the source.
# shellcheck source=tests/scenario/lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

experiments=$BUSRIG_SOURCE/experiments
rts=6

# run_experiment NAME COUNT: it gives that many results, all of them right and confirmed.
run_experiment() {
	expect_status 0 busrig run --json "$experiments/$1"
	expect_json '[.jobs[].results[]] | length' "$2"
	expect_json '[.jobs[].results[] | [.verdict, .confirmed]] | unique' '[["ok",true]]'
}

# expect_cycles VARIANT CONDITION CYCLES: in the first job, for the one result that meets it.
expect_cycles() {
	expect_json "[.jobs[0].results[] | select(.variant == \"$1\" and $2) | .cycles | .min, .max]" \
		"[$3,$3]"
}

# expect_sizes MEMBER OBJECT: that size of each variant in the first job.
expect_sizes() {
	expect_json "[.jobs[0].results[] | {(.variant): .$1}] | add" "$2"
}

check_dot_plotter() {
	run_experiment dot-plotter $((2 * 2 * 256))
	expect_json '[.jobs[].results[] | [.variant, .cycles.min, .cycles.max, .bytes]] | unique' \
		"[[\"rotate\",$((4 + 4 * 2)),$((4 + 4 * 2)),8],[\"shift\",$((4 + 6 * 2)),$((4 + 6 * 2)),9]]"
}

check_map_render() {
	local clear=$((2 + 2 + 256 * (16 * 5 + 2 + 3) - 1))
	local start=$((2 + 3 + 2 + 3 + 2)) patch=$((8 * 4))
	local next_row=$((2 + 3 + 2 + 3 + 3 + 2 + 3 + 4 + 2 + 2))
	local crossings=16 # Row 5 of the map is bytes 240 to 271.
	# A row that ends on sky leaves by BMI, and one that ends on a tile falls through.
	local skipped_row=$((32 * (5 + 2 + 2 + 3) - 1 + 3))
	local sky_row=$((32 * (4 + 5 + 2 + 2 + 8 * 5 + 2 + 3) - 1 + 3))
	local solid_row=$((32 * (5 + 3 + 4 + 3 + 2 + 8 * (4 + 5) + 3 + 2 + 3) - 1))
	local twice=$((clear + start + 16 * (patch + 2 + next_row + 3) - 1 + crossings + rts))
	local once=$((start + 16 * (2 * patch + 2 + next_row + 2 + 3) - 2 + crossings + rts))

	run_experiment map-render $((2 * (5 + 1)))
	expect_cycles clear-then-draw '.input.density == 0' $((twice + 16 * skipped_row))
	expect_cycles clear-then-draw '.input.density == 32' $((twice + 16 * solid_row))
	expect_cycles write-once '.input.density == 0' $((once + 16 * sky_row))
	expect_cycles write-once '.input.density == 32' $((once + 16 * solid_row))
}

check_collision() {
	local bullets
	local square=$((4 + 4 + 2 + 4 + 3 + 4 + 2 + 3 + 2 + 9 * (2 + 6)))
	local erase=$((2 + 16 * (4 + 4 + 2 + 4 + 4 + 2 + square + 2 + 3) - 1))
	local draw=$((16 * (2 + square + 2 + 3) - 1))
	local look_up=$((4 + 4 + 3 + 4 + 3 + 4 + 6 + 5 + 2 + 3)) # That cell is across a page.
	local pair=$((2 + 4 + 2 + 3 + 3 + 2 + 4 + 2 + 2 + 2 + 3))
	local pairs=$((3 + 4 + 3 + 4 + 2 + 2 + 16 * pair - 1 + 3 + 2 + 3 + 5 + 2 + 3))
	local move_bits=$((2 + 8 * (4 + 4 + 2 + 2 + 4 + 6 * (4 + 4 + 5) + 2 + 3) - 1))
	local search=$((4 + 4 + 2 + 2 + 8 * (2 + 2 + 2 + 3 + 4 + 4 + 2 + 2 + 3 + 3) - 1))
	local loop=$((3 + 2 - 1 + rts))

	run_experiment collision $((3 * 5))
	expect_sizes ram '{"map":2304,"all-pairs":0,"row-masks":96}'
	for bullets in 16 32; do
		local worst=".case == \"worst-$bullets\""

		expect_cycles map "$worst" $((erase + draw + bullets * look_up + loop))
		expect_cycles all-pairs "$worst" $((bullets * pairs + loop))
		expect_cycles row-masks "$worst" \
			$((2 * move_bits + bullets * (2 * search + 5 + 2 + 3) + loop))
	done
}

# Prints a case in which everything is crowded into one corner, with the victims worked out here.
random_scene() {
	local name=$1 corner=$2 IFS=, monster bullet x y
	local monster_x=() monster_y=() old_x=() old_y=() bullet_x=() bullet_y=() victim=()

	for monster in {0..15}; do
		monster_x[monster]=$((corner + RANDOM % 12)) monster_y[monster]=$((corner + RANDOM % 12))
		old_x[monster]=$((RANDOM % 2 ? monster_x[monster] : corner + RANDOM % 12))
		old_y[monster]=$((RANDOM % 2 ? monster_y[monster] : corner + RANDOM % 12))
	done
	for bullet in {0..31}; do
		x=$((corner + RANDOM % 14)) y=$((corner + RANDOM % 14))
		bullet_x[bullet]=$x bullet_y[bullet]=$y victim[bullet]=0
		for monster in {0..15}; do
			if ((x >= monster_x[monster] && x < monster_x[monster] + 3 &&
				y >= monster_y[monster] && y < monster_y[monster] + 3)); then
				victim[bullet]=$((monster + 1))
			fi
		done
	done
	echo "case $name { expect = 'victim=${victim[*]}'  set = { 'bullet_count=32',
		'monster_x=${monster_x[*]}', 'monster_y=${monster_y[*]}', 'old_x=${old_x[*]}',
		'old_y=${old_y[*]}', 'bullet_x=${bullet_x[*]}', 'bullet_y=${bullet_y[*]}' } }"
}

check_collision_on_random_scenes() {
	local seed=${BUSRIG_SEED:-1} count=$((8 * ${BUSRIG_SOAK:-1})) scene variant

	echo "Random scenes from seed $seed"
	RANDOM=$seed
	{
		echo "machines = bbc  passes = 2  setup = '$experiments/collision/previous-frame.s'"
		for variant in map all-pairs row-masks; do
			echo "variant $variant { file = '$experiments/collision/$variant.s' }"
		done
		for ((scene = 0; scene < count; scene++)); do
			random_scene "scene-$scene" $((scene % 3 * 17))
		done
	} >scenes.conf
	expect_status 0 busrig run --json scenes.conf
	expect_json '[.jobs[].results[] | select(.verdict == "ok")] | length' $((3 * count))
}

check_zero_page() {
	local tempo=$((3 + 2 + 2 + 6 * 3 + 3)) tempo_in_ram=2 no_attack=$((4 + 3))
	local fade=$((4 + 2 + 4 + 3 + 5 + 4 * 2 + 4 + 4))
	local channel=$((fade + 3 + 4 + 3 + 3 + 5 + 2 + 4 * 2 + 3))
	local pitched=$((3 + 4 + 5 + 4 + 4 + 3)) noise=$((2 + 4 + 3))
	local frame=$((tempo + 2 + 4 * channel + 3 * pitched + noise - 1 + rts))
	local quiet='.case == "between-rows"'

	run_experiment zero-page $((3 * (48 + 1) + 2 * 24))
	expect_sizes zero_page '{"layout-36":36,"layout-32":32,"layout-21":21}'
	expect_cycles layout-36 "$quiet" $((frame + 4 * no_attack))
	expect_cycles layout-32 "$quiet" $((frame + 4 * no_attack + tempo_in_ram))
	expect_cycles layout-21 "$quiet" $((frame + tempo_in_ram))

	# The writes tell the layouts apart as soon as the tune needs what 21 bytes leave out.
	expect_status 1 busrig time --json -m nes -D frame=0 -D TUNE_HAS_ATTACKS=1 --same writes \
		--setup "$experiments/zero-page/play-up-to-frame.s" \
		"$experiments"/zero-page/layout-{36,32,21}.s
	expect_json '[.jobs[].results[].verdict]' '["ok","ok","wrong"]'
}

check_dot_plotter
check_map_render
check_collision
check_collision_on_random_scenes
check_zero_page
