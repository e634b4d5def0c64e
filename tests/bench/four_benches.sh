#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# The user CPU time of the daemon and its workers while four USB benches capture at once. The lab's
# models are another process. System time is left out, as it is nearly all the emulated USB's sockets.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"

# Short enough that no capture reaches its size limit, after which keeping it would cost nothing.
for machine in $machines; do
	busy_experiment "$machine" "busy/$machine" 150
done

# measure WHAT CONFIGURATION
measure() {
	local user_s system_s captured_s

	# shellcheck disable=SC2016
	expect_status 0 "$BUSRIG_BUILD/tests/lab" --trace bash -ec '
		echo "$0" >>"$BUSRIG_CONFIG"
		busrig run busy --json
		daemon=$(busrig status --json | jq .pid)
		# A worker is counted once it has been reaped.
		while pgrep -P "$daemon" >/dev/null; do sleep 0.05; done
		cat "/proc/$daemon/stat" >daemon-stat' "$2"
	expect_json '[.jobs[] | select(.attempts == 1).bench] | sort' \
		'["lab-amiga","lab-bbc","lab-megadrive","lab-nes"]'
	expect_json '([.jobs[].started] | max) < ([.jobs[].finished] | min)' true

	read -r user_s system_s < <(awk -v hz="$(getconf CLK_TCK)" \
		'{ print ($14 + $16) / hz, ($15 + $17) / hz }' daemon-stat)
	# The shortest of the four captures, so that the figure errs on the high side.
	captured_s=$(awk '
		$3 == "samples" { bytes_per_s[$2] = $4 / 8 * $7 }
		$2 in bytes_per_s && $4 == "82:" && $5 + 0 > 0 { seconds[$2] += $5 / bytes_per_s[$2] }
		END { for (port in seconds) print seconds[port] }' err | sort -g | head -n 1)
	report "four benches, $1: CPU s a captured s" "$(jq -n "$user_s / $captured_s")" '' 'at most' 0.25 \
		"$(printf '(%.2f / %.2f s; system time %.2f s)' "$user_s" "$captured_s" "$system_s")"
}

measure 'keeping no capture' 'captures { job-size = 0 }'
measure 'keeping them (default)' ''
