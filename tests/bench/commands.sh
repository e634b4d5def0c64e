#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Every command, as text and as JSON, against a floor: a peer or a tool that does the core of the
# same work. PARTS chooses among the part_* functions. The routines that are timed are drawn from
# BUSRIG_SEED. MEGADRIVE_ROM, NES_ROM, BBC_DISC and AMIGA_PROGRAM add real programs to the examples.
# Other scripts have submit, capture files and the decoding of a 6502's bus.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"

export TS_SOCKET=$scratch/spooler
trap 'tsp -K; busrig stop >/dev/null 2>&1; rm -rf "$scratch"' EXIT

# floor NAME TARGET MS: what the next commands are held against.
floor() {
	floor_name=$1 floor_target=$2 floor_ms=$3
}

# timed WHAT ARGUMENTS [HYPERFINE-OPTION...]: once in each of `forms`.
timed() {
	local form
	for form in ${forms-text --json}; do
		report_ratio "$1, ${form#--} / $floor_name" \
			"$(median_ms "${@:3}" "busrig $2 ${form#text}")" "$floor_ms" 'at most' "$floor_target"
	done
}

last_job() {
	busrig jobs -n 1 --json | jq '.jobs[-1].id'
}

# random_experiment MACHINE FOLDER VARIANTS CASES LINES: sets `assemble`, the floor of building it.
random_experiment() {
	local lines="lda \$70|adc \$400,x|sta \$500,y|inx|eor #\$5A|rol a|ldy \$71|inc \$72" register=x
	local assembler='ca65 -o /dev/null'
	if [[ $1 =~ megadrive|amiga ]]; then
		lines='move.w (a0),d1|add.l d1,d2|lsl.w d0,d3|mulu d0,d4|move.b d2,4(a1)|swap d2|tst.w d3'
		register=d0 assembler='m68k-linux-gnu-as --register-prefix-optional -o object'
	fi
	mkdir -p "$2"
	awk -v seed="${BUSRIG_SEED-1}" -v choices="$lines" -v folder="$2" -v files="$3" -v count="$5" 'BEGIN {
		srand(seed)
		kinds = split(choices, choice, "|")
		for (i = 0; i < files * count; i++)
			print "\t" choice[1 + int(rand() * kinds)] >(folder "/v" (1 + int(i / count)) ".s")
	}'
	{
		echo "machines = {$1}"
		seq -f 'variant v%g { }' "$3"
		seq "$4" | sed "s/.*/case c& { set = {\"$register=&\"} }/"
	} >"$2/experiment.conf"
	assemble="sh -c 'for file in $2/*.s; do $assembler \$file || exit; done'"
}

# console_ms: how long the last job kept its console running, over all its ROMs.
console_ms() {
	local run job
	job=$(last_job)
	expect_status 0 busrig capture export "$job" -o job.sr --json
	for run in $(seq "$(jq .runs out)"); do
		busrig capture export "$job" --run "$run" -o job.sr --json
	done | jq -s 'map(1000 * .samples / .rate_hz) | add'
}

# rows_ms FORMAT SQL: sqlite3 printing the same rows.
rows_ms() {
	median_ms "sqlite3 -readonly -$1 $BUSRIG_STATE/busrig.db \"$2\""
}

part_small() {
	random_experiment nes small 2 2 10
	expect_status 0 busrig run small
	expect_status 0 busrig hold virtual-nes --for 1h --reason timing
	expect_status 0 busrig submit small
	expect_status 0 tsp -n true

	local runs=100 command
	floor task-spooler 5 "$(median_ms 'tsp -l')"
	for command in status benches jobs 'show 1' 'wait 1' 'history small' 'compare 1 1' changes \
		'cancel 2' doctor 'hold virtual-nes --for 1h --reason timing' 'release virtual-nes'; do
		timed "${command%% *}" "$command"
	done
	timed new 'new fresh' --prepare 'rm -rf fresh'
	runs=20
	floor 'new sqlite3 file' 5 "$(median_ms --prepare 'rm -f one.db' "sqlite3 one.db 'CREATE TABLE t AS SELECT 1'")"
	timed 'status, starting a daemon' status --prepare 'busrig stop'
	timed stop stop --prepare 'busrig status'
	for command in report export backup; do
		timed "$command" "$command -o $command.out"
	done
}

# time_jobs KIND SHARE RUNS: a virtual bench may take 1/20 of the console's time, and a USB one all.
time_jobs() {
	local bench=$1 share=$2 machine size runs assembler_ms
	for machine in $machines; do
		for size in 'small 2 1 10' 'large 12 20 100'; do
			# shellcheck disable=SC2086 # The size is several arguments.
			random_experiment "$machine" "$machine-"$size
			size=${size%% *} runs=$3
			assembler_ms=$(median_ms "$assemble")
			floor as 5 "$assembler_ms"
			[ "$bench" = lab ] || timed "$machine: build, $size" "build $machine-$size -o roms"
			expect_status 0 busrig run "$machine-$size" --bench "$bench-$machine"
			floor "as+console/$share" 5 "$(jq -n "$assembler_ms + $(console_ms) / $share")"
			timed "$bench-$machine: run, $size" "run $machine-$size --bench $bench-$machine"
			[ "$size" = large ] ||
				timed "$bench-$machine: time" "time -m $machine $(echo "$machine-small"/*.s) -b $bench-$machine"
		done
		floor 'a small run' 20 "$(median_ms "busrig run $machine-small --bench $bench-$machine")"
		timed "$bench-$machine: doctor" "doctor $bench-$machine"
	done
}

part_jobs() {
	time_jobs virtual 20 7
}

# in_lab 'LAB-OPTIONS' COMMAND...: starts this part again inside the emulated lab, to run that.
in_lab() {
	if [ -n "${LAB_CONFIG-}" ]; then
		export BUSRIG_CONFIG=$LAB_CONFIG
		"${@:2}"
	elif [ -x "$BUSRIG_BUILD/tests/lab" ]; then
		# shellcheck disable=SC2016,SC2086 # The lab sets the variable.
		PARTS=$part "$BUSRIG_BUILD/tests/lab" $1 sh -c 'LAB_CONFIG=$BUSRIG_CONFIG exec "$0"' \
			"$BUSRIG_SOURCE/tests/bench/commands.sh"
	fi
}

part_usb() {
	in_lab '' time_jobs lab 1 3
}

# example MACHINE: builds that machine's game, and says what there is to know of it.
example() {
	local folder=profile/$1
	[ -d profile ] || cp -r "$BUSRIG_SOURCE/examples/profile" .
	make -s -C "$folder"
	case $1 in
	megadrive) set -- table.md table.elf ntsc 60 move_object read_pad "${MEGADRIVE_ROM-}" ;;
	nes) set -- before.nes before.dbg ntsc 60 move_flake read_pad "${NES_ROM-}" ;;
	bbc) set -- game.rom game.rom.sym pal 50 flip_drop read_keys "${BBC_DISC-}" ;;
	amiga) set -- game.rom game.elf pal 50 plot read_joystick "${AMIGA_PROGRAM-}" ;;
	esac
	rom=$folder/$1 region=$3 frame_hz=$4 routine=$5 pad=$6 real_program=$7
	program="$rom --symbols $folder/$2" movie="--input $folder/play.txt"
}

# model_floor TARGET PROGRAM FRAMES: the model by itself, with nothing watching.
model_floor() {
	floor model "$1" "$(median_ms "$BUSRIG_BUILD/tests/play/play $machine $region '$2' $3 last.png")"
}

part_profiles() {
	local runs=3 profile option job
	for machine in $machines; do
		example "$machine"
		model_floor 5 "$rom" 60
		timed "$machine: profile, 60 frames" "profile -m $machine $program --frames 60"
		if [ -n "$real_program" ]; then
			model_floor 3 "$real_program" 1000
			timed "$machine: profile, a real program" "profile -m $machine '$real_program' --frames 1000"
		fi
		profile="profile -m $machine $program $movie --frames 1000"
		model_floor 3 "$rom" 1000
		timed "$machine: profile, 1,000 frames" "$profile"
		job=$(last_job)
		# A page has pictures of the frames that lag, for which the program is played again.
		floor 'a profile' 2.5 "$(median_ms "busrig $profile")"
		forms=text timed "$machine: --html" "$profile --html page.html"
		forms=text timed "$machine: two builds" "$profile $program"
		floor_target=1.5
		for option in '--chrome trace' '--callgrind calls' '--picture 900=screen.png' "--against $job" \
			"--symbol $routine"; do
			forms=text timed "$machine: ${option% *}" "$profile $option"
		done
		floor_target=0.25
		timed "$machine: show" "show $job"
		timed "$machine: compare" "compare $job $job"
	done
}

part_scenes() {
	local runs=3 builds frames
	for machine in $machines; do
		example "$machine"
		mkdir "$machine"
		cp "profile/$machine"/* "$machine"
		sed -i "s/^scene play {/& max-routine = {\"$routine=1000000\"}/" "$machine/experiment.conf"
		git init -q "$machine"
		git -C "$machine" add .
		git -C "$machine" -c user.name=t -c user.email=t@example.org commit -qm first
		expect_status 0 busrig run "$machine" --json
		read -r builds frames < <(jq -r '.jobs[0].profiles | "\(length) \(.[0].frames[-1].frame)"' out)
		rom=$machine/$(sed -n 's/.* rom = "\([^"]*\)".*/\1/p' "$machine/experiment.conf" | head -n 1)
		model_floor 3 "$rom" "$frames"
		floor_ms=$(jq -n "$builds * $floor_ms")
		timed "$machine: run, a scene with budgets" "run $machine"
		floor 'that run' 2.5 "$(median_ms "busrig run $machine")"
		timed "$machine: run --against a commit" "run $machine --against HEAD"
	done
}

time_usb_profiles() {
	local runs=3 profile
	for machine in $machines; do
		example "$machine"
		profile="profile -m $machine $program --bench lab-$machine --frames 200"
		floor console 1 $((200 * 1000 / frame_hz))
		forms=--json timed "lab-$machine: profile" "$profile"
		forms=text timed "lab-$machine: profile with input" "$profile $movie --pad $pad"
	done
}

part_usb_profiles() {
	in_lab --wide time_usb_profiles
}

part_games() {
	local runs=3
	for machine in megadrive nes; do
		example $machine
		model_floor 10 "$rom" 100
		timed "$machine: --game, 100 frames' calls" \
			"time -m $machine --game $program --entry $routine $movie --frames 100"
	done
}

part_c() {
	local runs=7 compile command
	echo 'struct thing { short x, speed; char is_alive; } things[64];
		void move(int count) { int i; for (i = 0; i < count; i++)
			if (things[i].is_alive) things[i].x += things[i].speed; }' >up.c
	sed 's/i = 0; i < count; i++/i = count; i--;/' up.c >down.c
	for machine in $machines; do
		compile='cl65 -t none -Oirs'
		[[ ! $machine =~ megadrive|amiga ]] || compile='m68k-linux-gnu-gcc -m68000 -O2 -nostdlib -e move'
		compile="sh -c '$compile up.c -o linked && $compile down.c -o linked'"
		command=(time -m "$machine" up.c down.c --set count=40 --set 'things[0..39].is_alive=1')
		expect_status 0 busrig "${command[@]}"
		floor cc+console/20 5 "$(jq -n "$(median_ms "$compile") + $(console_ms) / 20")"
		timed "$machine: time, two C files" "${command[*]}"
	done
}

part_decode() {
	local runs=3 decode
	for machine in megadrive amiga; do
		example $machine
		expect_status 0 "$BUSRIG_BUILD/tests/play/follow" "$rom" 200 1 --capture bus.bin
		decode="decode bus.bin --format raw16 -m $machine --program $program"
		floor console 0.2 $(($(stat -c %s bus.bin) / 24000))
		timed "$machine: decode" "$decode"
		forms=text timed "$machine: decode, with exports" "$decode --chrome trace --callgrind calls"
	done
}

part_sweep() {
	local runs=3 forms='text --json --csv' job columns
	snippet shift.s 'lsl.w d0,d1'
	snippet multiply.s 'mulu d0,d1'
	expect_status 0 busrig time -m megadrive shift.s multiply.s --sweep d0=0..65535 --name sweep
	job=$(last_job)
	columns="value$(printf ", value %% %d, 'virtual-megadrive'" {2..14})"
	floor sqlite3 5 "$(rows_ms csv "SELECT $columns FROM generate_series(1, 131072)")"
	timed 'show, 131,072 inputs' "show $job"
	timed 'history, 131,072 inputs' 'history sweep'
	timed 'compare, 131,072 inputs' "compare $job $job"
}

part_years() {
	local runs=3 forms='text --json --csv --markdown' commits month
	fill_nights 365
	floor sqlite3 3 "$(rows_ms csv "SELECT * FROM history WHERE experiment GLOB 'e4/*'")"
	timed 'history, 36,500 results' 'history e4 -n all'
	commits=$(printf "'%08x%032d'," 1 0 2 0)
	floor sqlite3 3 "$(rows_ms csv "SELECT * FROM history WHERE git_commit IN (${commits%,})")"
	timed 'compare, two commits of 1,000 series' 'compare commit:00000002 commit:00000001'
	floor sqlite3 3 "$(rows_ms csv 'SELECT * FROM change_list')"
	timed 'changes, 1,800' changes
	floor sqlite3 3 "$(rows_ms csv 'SELECT * FROM job_list')"
	timed 'jobs, 18,000' 'jobs -n 20000'
	forms=text
	floor sqlite3 3 "$(rows_ms csv 'SELECT job, started, cycles_mean, elapsed_mean FROM history')"
	timed 'report, 365,000 points' 'report -o report.html'
	floor sqlite3 3 "$(median_ms "sqlite3 -readonly $BUSRIG_STATE/busrig.db '.backup copy.db'")"
	timed 'backup, 365,000 results' 'backup -o copy.db'
	month="SELECT * FROM history WHERE started >= date('now', '-30 days')"
	floor sqlite3 3 "$(rows_ms json "$month")"
	timed 'export, 30,000 results' 'export --last 30d -o month'
	sqlite3 -readonly -cmd '.mode insert copy' "$BUSRIG_STATE/busrig.db" "$month" >month.sql
	sqlite3 empty.db "ATTACH '$BUSRIG_STATE/busrig.db' AS lab; CREATE TABLE copy AS SELECT * FROM lab.history LIMIT 0"
	floor sqlite3 3 "$(median_ms --prepare 'cp empty.db copy.db' "sqlite3 copy.db BEGIN '.read month.sql' COMMIT")"
	timed 'import, 30,000 results' 'import month' --prepare "sh -c 'busrig stop; rm -r $BUSRIG_STATE'"
}

part_chores() {
	local runs=3 step
	thousand_series suite
	echo 'suite all { folder = suite }' >nightly.conf
	floor run 2 "$(median_ms 'busrig run suite')"
	timed 'nightly, 50 experiments' 'nightly nightly.conf'
	random_experiment megadrive game 2 2 10
	git init -q game
	for step in {1..64}; do
		[ "$step" != 40 ] || printf '\tnop\n' >>game/v1.s
		git -C game add .
		git -C game -c user.name=t -c user.email=t@example.org commit -qm "$step" --allow-empty
	done
	# Both ends, and six halvings.
	floor '8 runs' 2 "$(jq -n "8 * $(median_ms 'busrig run game')")"
	timed 'bisect, 64 commits' 'bisect game --good HEAD~63'
}

for part in ${PARTS-small jobs usb profiles scenes usb_profiles games c decode sweep years chores}; do
	"part_$part"
	expect_status 0 busrig stop
	rm -rf "$BUSRIG_STATE"
done
