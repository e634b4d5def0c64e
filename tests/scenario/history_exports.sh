#!/bin/bash
# SPDX-License-Identifier: MIT
# CSV, Markdown and JUnit, read back by other people's parsers, with names that look like markup.
# shellcheck source=tests/scenario/history_lib.sh
. "$BUSRIG_SOURCE/tests/scenario/history_lib.sh"

# shellcheck disable=SC2016
name='=HYPERLINK("http://example.invalid"),<b>&amp;|*x* [a](b) `c` www.example.invalid ]]>é'
variant=$'@SUM(1)\e[0m'

expect_csv() {
	local found
	found=$(sqlite3 :memory: '.import --csv out sheet' "$1" 2>&1)
	[ "$found" = "$2" ] || fail "$1 gives $found, not $2"
}

expect_xml() {
	local found
	found=$(xmllint --xpath "string($1)" "${3-out}")
	[ "$found" = "$2" ] || fail "$1 is $found, not $2"
}

# expect_cell TITLE TEXT: rendered, the last row has just that text under that title.
expect_cell() {
	{ echo '<body>' && cmark-gfm --unsafe -e table -e autolink -e strikethrough out && echo '</body>'; } >page
	expect_xml "//tbody/tr[last()]/td[count(//th[. = '$1']/preceding-sibling::th) + 1]" "$2" page
	expect_xml 'count(//td/*)' 0 page
}

time_both() {
	expect_status "$1" busrig time -m nes good.s "$variant.s" --name "$name" --sweep a=1..3 --same a "$2"
}

snippet good.s asl
snippet "$variant.s" asl nop
time_both 0 --csv
expect_csv 'SELECT DISTINCT experiment FROM sheet' "'$name"
expect_csv 'SELECT variant, input, cycles_max, ram FROM sheet LIMIT 1 OFFSET 5' \
	"'@SUM(1)\\x1b[0m|a=3|4|0"

snippet "$variant.s" 'lda #2'
time_both 1 --junit
expect_xml 'concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)' 210
expect_xml '//testsuite/@name' "$name on virtual-nes (simulated)"
expect_xml '//testcase[failure]/@name' '@SUM(1)\x1b[0m on default'
expect_text 'WRONG at a=2'

expect_status 1 busrig show 2 --markdown
expect_cell experiment "$name"
expect_cell verdict WRONG
expect_status 1 busrig wait 1 2 --junit
expect_xml 'count(//testcase)' 4

for command in history changes; do
	expect_status 0 busrig $command "$name" --csv
	expect_csv 'SELECT DISTINCT experiment FROM sheet' "'$name"
	expect_status 0 busrig $command "$name" --markdown
	expect_cell variant '@SUM(1)\x1b[0m'
done
expect_status 0 busrig history "$name" --json
expect_json '[.results[].experiment] | unique[0] == "'"${name//\"/\\\"}"'"' true
expect_status 0 busrig history nothing --csv
expect_csv 'SELECT count(*) FROM sheet' 0
expect_status 0 busrig jobs --markdown
expect_cell experiment "$name"
expect_status 0 busrig benches --csv
expect_csv "SELECT machine FROM sheet WHERE name = 'virtual-nes'" nes

expect_status 0 busrig compare 1 2 --csv
expect_csv 'SELECT input, status, before_cycles_mean, after_cycles_mean FROM sheet LIMIT 1 OFFSET 3' \
	'a=1|better|4|2'
expect_status 0 busrig compare 1 2 --markdown
expect_cell experiment "$name"
expect_status 1 busrig compare 1 2 --threshold 0 --junit
expect_xml '//failure/@message' 'verdict ok -> wrong at a=2'

mkdir e
printf 'machines = {nes}\nvariant v { }\n' >e/experiment.conf
snippet e/v.s nop
expect_status 0 busrig run e
snippet e/v.s nop nop
expect_status 1 busrig run e --against 3 --junit
expect_xml 'concat(count(//testsuite), " ", //failure/@message)' '2 cycles 2 -> 4 (+2)'
expect_status 1 busrig run e --against 3 --markdown
expect_cell cycles '2 -> 4 (+2)'
expect_status 1 busrig run e --against 3 --csv
expect_csv 'SELECT status FROM sheet' regressed

expect_status 2 busrig jobs --csv --json
expect_status 2 busrig show 1 --csv --junit
expect_status 2 busrig history e --junit

# A rig fault is an error, and never a failure of the code.
lab=$BUSRIG_BUILD/tests/lab
[ -x "$lab" ] || skip "the emulated lab is not built"
expect_status 3 "$lab" --fault dead-console:always busrig run e --bench lab-nes --junit
expect_xml 'concat(count(//error), count(//failure))' 10
