#!/bin/sh
# SPDX-License-Identifier: MIT
# manual.sh PROGRAM SECTION SUMMARY DOCDIR: writes a man page from the program's own --help.
set -eu
name=$(basename "$1")

verbatim() {
	echo .nf
	sed "s/\\\\/\\\\e/g; s/-/\\\\-/g; s/'/\\\\(aq/g; s/^\\./\\\\\\&./"
	echo .fi
}

help=$("$1" --help)
printf '.TH %s %s\n.SH NAME\n%s \\- %s\n.SH DESCRIPTION\n' "$name" "$2" "$name" "$3"
printf '%s\n' "$help" | verbatim
for command in $(printf '%s\n' "$help" | sed -n 's/^  \([a-z]\+\)   *[A-Z].*/\1/p'); do
	printf '.SS %s %s\n' "$name" "$command"
	"$1" "$command" --help | verbatim
done
printf '.SH SEE ALSO\nThe manual is in %s.\n' "$4"
