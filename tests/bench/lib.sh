# shellcheck shell=bash
# Sourced by every benchmark: a scenario's scratch folder, and figures printed beside their targets.

# shellcheck source=../scenario/lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

# A file in place of the cache's folder, so that a command that is timed again also builds again.
mkdir -p "$XDG_CACHE_HOME"
touch "$XDG_CACHE_HOME/busrig"

# median_ms [HYPERFINE-OPTION...] COMMAND: the median wall time of a command, run without a shell.
# The variable `runs` says how often, but three runs that fill hyperfine's three seconds are enough.
# A median is not moved by a cold first run.
median_ms() {
	hyperfine --shell=none --min-runs 3 --max-runs "${runs-20}" --export-json timing.json "$@" \
		>out 2>err || fail "cannot time $*"
	jq '.results[0].median * 1000' timing.json
}

# report WHAT VALUE UNIT 'at most'|'at least' TARGET [DETAIL]
report() {
	[[ $2 =~ ^[0-9.e+-]+$ ]] || fail "$1 was not measured"
	awk -v what="$1" -v value="$2" -v unit="$3" -v sense="$4" -v target="$5" -v detail="${6-}" 'BEGIN {
		met = sense == "at most" ? value <= target : value >= target
		printf "%-58s %8.4g%-3s %-6s %s %g%s  %s\n", what, value, unit, met ? "met" : "MISSED",
			sense, target, unit, detail
	}'
}

# report_ratio WHAT A B 'at most'|'at least' TARGET [UNIT]: A over B, measured side by side.
report_ratio() {
	report "$1" "$(jq -n "$2 / $3")" x "$4" "$5" "$(printf '(%.1f / %.1f %s)' "$2" "$3" "${6-ms}")"
}

# mame_ms FOLDER: MAME's time for all the ROMs that `busrig build` wrote there.
mame_ms() {
	runs=7 median_ms "$BUSRIG_SOURCE/emulators/mame/run.sh $(echo "$1"/*.marks)"
}

# busy_experiment MACHINE FOLDER INPUTS: a sweep of a loop that keeps the bus full, 10 ms or so a pass.
busy_experiment() {
	mkdir -p "$2"
	case $1 in
	megadrive | amiga)
		snippet "$2/busy.s" 'move.w #1999,d1' 'again:' 'move.w (a0),d2' 'add.w d0,d2' \
			'move.w d2,(a1)' 'lsl.w #2,d2' 'dbra d1,again'
		echo "sweep = {\"d0=1..$3\"}" >"$2/experiment.conf"
		;;
	*)
		snippet "$2/busy.s" 'ldy #5' 'again:' "lda \$400,x" "adc \$70" "sta \$500,x" inx 'bne again' \
			dey 'bne again'
		echo "sweep = {\"\$70.w=1..$3\"}" >"$2/experiment.conf"
		;;
	esac
	printf 'machines = {%s}\nvariant busy { }\n' "$1" >>"$2/experiment.conf"
}

# thousand_series FOLDER: 50 experiments of 4 variants and 5 cases, named in groups of five.
thousand_series() {
	local number
	for number in {10..59}; do
		mkdir -p "$1/e$number"
		snippet "$1/e$number/v.s" 'move.w (a0),d1' 'lsl.w d0,d1' "rept $number" nop endr
		{
			echo "name = \"e$((number / 5))/$number\"  machines = {megadrive}"
			printf 'case c%d { set = {"d0=%d"} }\n' 1 1 2 2 3 3 4 4 5 5
			printf 'variant %s { file = "v.s" }\n' a b c d
		} >"$1/e$number/experiment.conf"
	done
}

# fill_nights NIGHTS: runs the folder `suite`, and copies that night into the past to make so many.
fill_nights() {
	thousand_series suite
	expect_status 0 busrig run suite
	expect_status 0 busrig stop
	sqlite3 -bail -cmd ".parameter set :nights $1" "$BUSRIG_STATE/busrig.db" \
		<"$BUSRIG_SOURCE/tests/bench/nights.sql" >out
}

# shellcheck disable=SC2034 # The scripts that source this file use it.
machines=$(busrig benches --json | jq -r '.benches[] | select(.name | startswith("virtual-")).machine')
