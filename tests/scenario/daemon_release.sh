#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# A reset that a dead worker held is let go. The analyzer is the emulated lab's.
if [ -z "${IN_LAB:-}" ]; then
	[ -x "$BUSRIG_BUILD/tests/lab" ] || exit 77
	IN_LAB=1 exec "$BUSRIG_BUILD/tests/lab" "$0"
fi
# shellcheck source=tests/scenario/daemon_lib.sh
. "$BUSRIG_SOURCE/tests/scenario/daemon_lib.sh"

cat >device <<END
#!/bin/sh
case \$1 in
on | off) echo "\$1" >"$scratch/relay" ;;
state) cat "$scratch/relay" ;;
load) echo \$\$ >"$scratch/loading" && exec sleep 60 ;;
esac
END
chmod +x device
export BUSRIG_CONFIG=rig.conf
cat >rig.conf <<END
$(virtual_bench stand-in)
bench stuck {
	machine = megadrive source = simulated wait-scale = 0.01
	loader { driver = command command = {"$scratch/device"} }
	reset { driver = command command = {"$scratch/device"} }
	analyzer { driver = fx2lafw port = "1-2" }
}
END

await_load() {
	eventually test -s loading
	loader=$(cat loading)
	rm loading
	grep -qx on relay || fail "reset is not held during a load"
}

# The bench is chosen before the virtual one that precedes it.
expect_status 0 busrig submit quick --json
expect_json '.jobs[0].bench' '"stuck"'
for attempt in 1 2 3; do
	await_load
	# The hold keeps away the next attempt or health check, which would work the relay too.
	expect_status 0 busrig hold stuck --for 1h --reason test
	kill -KILL "$(await_worker 1 "$attempt")"
	eventually is_gone "$loader"
	eventually grep -qx off relay
	expect_status 0 busrig release stuck
done
expect_status 3 busrig wait 1

expect_status 0 busrig submit quick
await_load
expect_status 0 busrig stop
grep -qx off relay || fail "stop left reset held"

# With nothing to run, only the start itself can release it.
expect_status 0 busrig cancel 2
expect_status 0 busrig stop
echo on >relay
expect_status 0 busrig status
eventually grep -qx off relay
