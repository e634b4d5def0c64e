#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# The manual's links lead somewhere, the README reaches every page, and no command is left out.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

# The anchors that GitHub gives a page's headings.
anchors() {
	sed -En '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p}' "$1"
}

for page in "$BUSRIG_SOURCE"/README.md "$BUSRIG_SOURCE"/docs/*.md; do
	while IFS='#' read -r file anchor; do
		target=${file:+${page%/*}/$file}
		[ -e "${target:=$page}" ] || fail "${page##*/} links to the missing $file"
		[ -z "$anchor" ] || grep -qx -- "$anchor" <<<"$(anchors "$target")" ||
			fail "${page##*/} links to the missing $file#$anchor"
	done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
done

for page in "$BUSRIG_SOURCE"/docs/*.md; do
	grep -qF "(docs/${page##*/})" "$BUSRIG_SOURCE/README.md" || fail "the README does not list ${page##*/}"
done

commands=$(busrig --help | sed -n 's/^  \([a-z]\+\)   *[A-Z].*/\1/p' | grep .)
for command in $commands; do
	grep -qE "^\|[^|]*\`${command}[ \`]" "$BUSRIG_SOURCE/docs/commands.md" || fail "commands.md lacks $command"
done
