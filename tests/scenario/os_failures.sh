#!/bin/bash
# An executable that crashes, hangs or keeps the OS off gets its verdict, and the rest still run.
# shellcheck source=tests/scenario/os_lib.sh
. "$BUSRIG_SOURCE/tests/scenario/os_lib.sh"

snippet failing.s 'subq.w #1,d0' 'bne.s two' 'move.w 1(a0),d1' \
	'two:' 'subq.w #2,d0' 'bne.s four' "move.w #\$4000,\$dff09a" 'stuck:' 'bra.s stuck' \
	'four:' 'subq.w #1,d0' 'bne.s fine' 'move.l 4.w,a6' 'jsr -132(a6)' 'fine:' nop
time_os 1 failing.s --sweep d0=0..5 --timeout 0.05
expect_json '.jobs[0].attempts' 1
expect_results .verdict '["ok","crash","ok","hang","crash","ok"]'
expect_text 'address error on an access to .*failing.s:3'
expect_text 'task switching off'

emulator=$(emulator_pid)
expect_status 0 busrig stop
eventually is_gone "$emulator"
