#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# The memory of an idle daemon and of a worker, and what a large sweep costs.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"

status_field() {
	awk -v field="$2:" '$1 == field { total += $2 } END { print total }' "/proc/$1/status"
}

wakeups() {
	cat "/proc/$1"/task/*/status | awk '/ctxt_switches/ { total += $2 } END { print total }'
}

# worker_peak_mb COMMAND...: runs a job, and gives the most that its worker was seen to hold.
worker_peak_mb() {
	local client peak=0 now
	"$@" >out 2>err &
	client=$!
	while kill -0 $client 2>/dev/null; do
		now=$(status_field "$(pgrep -P "$daemon" | head -n 1)" VmHWM 2>/dev/null) || now=0
		peak=$((now > peak ? now : peak))
		sleep 0.02
	done
	wait $client || fail "$* failed"
	jq -n "$peak / 1024"
}

expect_status 0 busrig run "$BUSRIG_SOURCE/experiments/dispatch"
daemon=$(busrig status --json | jq .pid)
sleep 1
before=$(wakeups "$daemon")
sleep 5
report 'idle daemon: wake-ups in 5 s' $(($(wakeups "$daemon") - before)) '' 'at most' 0
report 'idle daemon: memory' "$(jq -n "$(status_field "$daemon" VmRSS) / 1024")" MB 'at most' 20

# Over 2^32 samples.
busy_experiment megadrive long 9000
report 'worker: memory, in a capture of over 3 minutes' "$(worker_peak_mb busrig run long)" MB 'at most' 64

snippet shift.s 'lsl.w #2,d0'
snippet add.s 'add.w d0,d0' 'add.w d0,d0'
sweep='busrig time -m megadrive shift.s add.s --same d0 --json --sweep d0=0..'
# shellcheck disable=SC2086
report 'worker: memory, in a sweep of 65,536' "$(worker_peak_mb ${sweep}65535)" MB 'at most' 64
# shellcheck disable=SC2086
env time -f %M -o peak ${sweep}65535 >/dev/null
report 'client: memory, in a sweep of 65,536' "$(jq -n "$(cat peak) / 1024")" MB 'at most' 256
report_ratio 'time of a sweep of 65,536 / of 8,192' "$(runs=3 median_ms "${sweep}65535")" \
	"$(runs=3 median_ms "${sweep}8191")" 'at most' 8.8
