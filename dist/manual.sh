#!/bin/sh
# SPDX-License-Identifier: MIT
# manual.sh PROGRAM SECTION SUMMARY: writes a man page from the program's own --help, and ends it with
# the sections on standard input.
set -eu
name=$(basename "$1")
# man indents the text, which must still fit 80 columns.
export ARGP_HELP_FMT=rmargin=72

verbatim() {
	echo .nf
	sed "s/\\\\/\\\\e/g; s/-/\\\\-/g; s/'/\\\\(aq/g; s/\`/\\\\(ga/g; s/^\\./\\\\\\&./"
	echo .fi
}

help=$("$1" --help)
printf '.TH %s %s "" "%s"\n' "$(echo "$name" | tr '[:lower:]' '[:upper:]')" "$2" "$("$1" --version)"
printf '.SH NAME\n%s \\- %s\n.SH DESCRIPTION\n' "$name" "$3"
printf '%s\n' "$help" | verbatim
for command in $(printf '%s\n' "$help" | sed -n 's/^  \([a-z]\+\)   *[A-Z].*/\1/p'); do
	printf '.SS %s %s\n' "$name" "$command"
	"$1" "$command" --help | verbatim
done
cat
