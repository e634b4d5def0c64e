#!/bin/bash
# SPDX-License-Identifier: MIT
# The report, export, import and backup, with three years of 1,000 series. It needs 2 GB of disk.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/bench/lib.sh"

trap 'BUSRIG_STATE=other busrig stop >/dev/null; busrig stop >/dev/null; rm -rf "$scratch"' EXIT

fill_nights 1095
expect_status 0 busrig run suite

# seconds COMMAND...
seconds() {
	expect_status 0 command time -f %e -o seconds "$@"
	cat seconds
}

for runs in 365 1096; do
	report "report: $runs runs of 1,000 series" "$(seconds busrig report -n $runs -o report.html)" s 'at most' 30
	report 'report: its size' "$(stat -c %se-6 report.html)" MB 'at most' 10
done
[ "$(grep -c 'class="series" id=' report.html)" = 1000 ] || fail 'the report lacks some series'

report 'backup: 1.1 million results' "$(seconds busrig backup -o copy.db)" s 'at most' 30
report 'export: 30,000 results' "$(seconds busrig export --last 30d -o month)" s 'at most' 30
report 'import: 30,000 results' "$(BUSRIG_STATE=other seconds busrig import month --json)" s 'at most' 30
expect_json .added 1500
