#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Daemon and workers are killed at random. No job is lost or recorded twice, and no kill costs more
# than the attempt that it struck. The lab fails the run if a relay is left holding reset, or a cart
# in the middle of a command.
seed=${BUSRIG_SEED:-1}
if [ -z "${LAB_CONFIG-}" ]; then
	others=()
	((seed % 2)) || others=(--loader megadrive=mega-everdrive-x7 --loader nes=everdrive-n8
		--reset nes=none --power nes=ftdi-relay --loader bbc=one-rom --reset amiga=hid-relay)
	LAB_TRACE=$(mktemp)
	export LAB_TRACE
	trap 'grep -v "^lab: [^ ]*: [^V]" "$LAB_TRACE" >&2; rm "$LAB_TRACE"' EXIT
	# shellcheck disable=SC2016
	"$BUSRIG_BUILD/tests/lab" --trace "${others[@]}" sh -c 'LAB_CONFIG=$BUSRIG_CONFIG exec "$0"' "$0" 2>"$LAB_TRACE"
	exit
fi
# shellcheck source=tests/scenario/daemon_lib.sh
. "$BUSRIG_SOURCE/tests/scenario/daemon_lib.sh"

export BUSRIG_CONFIG=$LAB_CONFIG
echo "BUSRIG_SEED=$seed"
RANDOM=$seed
kills=$((20 * ${BUSRIG_SOAK:-1}))
benches=(lab-{megadrive,nes,bbc,amiga} virtual-{megadrive,nes})
declare -A buses=([lab-megadrive]=1 [lab-nes]=2 [lab-bbc]=3 [lab-amiga]=5)
# How the trace shows a bench being opened, an upload (unless the loader has the ROM), and a capture.
stages=(endpoint 'stores|samples' 'stores|samples' samples)
exec {trace}<"$LAB_TRACE"

# Two, so that a loader often has something to upload.
for count in 1 2; do
	mkdir "load$count"
	snippet "load$count/v.s" nop
	[ $count = 1 ] || snippet "load$count/v.s" nop nop
	echo 'machines = {megadrive, nes, bbc, amiga} variant v { }' >"load$count/experiment.conf"
done

# await_stage DAEMON BENCH: by the lab's trace, so that kills reach every stage on any host.
await_stage() {
	local line pattern="^lab: ${buses[$2]}-.: (${stages[RANDOM % ${#stages[@]}]})"
	cat <&"$trace" >/dev/null
	while [ -n "$(jobs -pr)" ] || ! has_children "$1" 0; do
		while read -r line <&"$trace"; do
			[[ ! $line =~ $pattern ]] || return 0
		done
		sleep 0.02
	done
}

# kill_busy_process BENCH: only a worker, or a daemon that has one, counts as busy.
kill_busy_process() {
	local daemon workers victim
	daemon=$(daemon_pid)
	if [[ $1 = lab-* ]]; then
		await_stage "$daemon" "$1"
	fi
	sleep "0.0$((RANDOM % 3))$((RANDOM % 10))"
	read -ra workers <"/proc/$daemon/task/$daemon/children" || true
	((${#workers[@]})) || return 1
	victim=${workers[RANDOM % ${#workers[@]}]}
	((RANDOM % 2)) || victim=$daemon
	kill -KILL "$victim" 2>/dev/null
}

struck_attempts() {
	sql "SELECT count(*) FROM attempts WHERE outcome IN ('fault', 'interrupted')"
}

# The other kills find a bench being released or checked. A slow host has more of those.
landed=0
until ((landed >= kills)) && (($(struck_attempts) >= kills / 2)); do
	((landed < 10 * kills)) || fail "$landed kills struck only $(struck_attempts) attempts"
	experiment=load$((RANDOM % 2 + 1)) bench=${benches[RANDOM % ${#benches[@]}]}
	busrig submit "$experiment" --bench "$bench" >>acknowledged 2>>complaints &
	! kill_busy_process "$bench" || landed=$((landed + 1))
	wait $! || fail "a submit failed: $(tail -n 1 complaints)"
done

# A job whose worker was killed on every attempt ends as a fault, which is not a loss.
mapfile -t jobs < <(sort -n acknowledged)
busrig wait "${jobs[@]}" >out 2>err || [ $? = 3 ] || fail 'the jobs did not end'

expect_sql 'SELECT job FROM job_list ORDER BY job' "${jobs[*]}"
expect_sql 'PRAGMA integrity_check; PRAGMA foreign_key_check' ok
expect_sql "SELECT job FROM job_list j WHERE finished IS NULL OR
	(SELECT count(*) FROM history h WHERE h.job = j.job) != (state = 'done')" ''
expect_sql "SELECT DISTINCT error_message FROM attempts WHERE outcome = 'fault'
	AND error_message != 'the worker died: Killed'" ''
# A NOP takes 4 clocks on a 68000, and 2 on a 6502.
expect_sql "SELECT job FROM history WHERE cycles_min IS NOT cycles_max OR cycles_max IS NOT
	iif(machine IN ('nes', 'bbc'), 2, 4) * substr(experiment, -1)" ''

echo "$landed kills struck $(struck_attempts) attempts"
sql 'SELECT j.bench, outcome, count(*) FROM attempts a JOIN jobs j ON j.id = job_id GROUP BY 1, 2'
sql 'SELECT state, count(*) FROM job_list GROUP BY 1'
