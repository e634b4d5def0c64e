#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Night after night, the daemon's memory and descriptors stay flat. Any BUSRIG_SOAK gives a year.
# shellcheck source=tests/scenario/daemon_lib.sh
. "$BUSRIG_SOURCE/tests/scenario/daemon_lib.sh"

nights=$((${BUSRIG_SOAK:-1} > 1 ? 365 : 12))
# SQLite's page caches fill as the database grows, up to 2 MB for each of three connections.
allowed_kib=1024

export BUSRIG_CONFIG=rig.conf
{ echo "socket = \"$scratch/socket\"" && virtual_bench one; } >rig.conf
printf '%s\n' 'report = "report.html"' 'alert = {tee, "-a", alerts}' 'suite s { folder = "quick" }' >nightly.conf
expect_status 0 busrigd --detach
daemon=$(daemon_pid)

descriptors() {
	find "/proc/$daemon/fd" -mindepth 1 ! -lname 'socket:*' | wc -l
}
sockets() {
	find "/proc/$daemon/fd" -lname 'socket:*' | wc -l
}
has_only_its_listener() {
	[ "$(sockets)" = 1 ]
}
memory_kib() {
	awk '/^RssAnon/ { print $2 }' "/proc/$daemon/status"
}

# The code steps on every fourth night.
for ((night = 1; night <= nights; night++)); do
	if ((night / 4 % 2)); then snippet quick/v.s nop nop; else snippet quick/v.s nop; fi
	expect_status 0 busrig nightly nightly.conf
	if ((night == nights / 3)); then
		early_descriptors=$(descriptors) early_kib=$(memory_kib)
	fi
done

echo "night $((nights / 3)): $early_descriptors descriptors, $early_kib KiB;" \
	"night $nights: $(descriptors) descriptors, $(memory_kib) KiB"
eventually has_only_its_listener
[ "$(descriptors)" = "$early_descriptors" ] || fail "descriptors leak"
# AddressSanitizer holds on to freed memory, and finds leaks by itself.
grep -q libasan "/proc/$daemon/maps" || (($(memory_kib) <= early_kib + allowed_kib)) || fail "memory grows"
[ "$(grep -c '^busrig night' alerts)" = $((nights / 4)) ] || fail "there is not one alert for each step"
expect_sql "SELECT count(*), sum(changes) FROM nights WHERE failures = '[]'" "$nights|$((nights / 4))"
expect_status 0 busrig stop
! grep -A 30 Sanitizer "$BUSRIG_STATE/busrigd.log" || fail "the daemon has leaks"
