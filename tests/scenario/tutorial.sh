#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# The tutorial's commands run as they stand, and give what its text says.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

export GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.invalid
mkdir work
# shellcheck disable=SC2016 # The backquotes are Markdown fences.
sed -n '/^```sh$/,/^```$/{/^```/!p}' "$BUSRIG_SOURCE/docs/tutorial.md" >commands
expect_status 0 env -C work bash -e ../commands

expect_text '^mulu \(ref\) +46 '
expect_text '^shifts +30 '
expect_text 'first d0=1639'
expect_text '^shifts .* 1,?280 '
expect_text 'lsl.w +#3,d0'
expect_text '30.*34'
[ "$(grep -c '^status 1$' out)" = 2 ] || fail 'the wrong variant and the regression did not both fail'
grep -q row-address work/report.html || fail 'the report lacks the experiment'
