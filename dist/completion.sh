# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Bash completion for busrig. Commands and options come from its own --help.

_busrig() {
	local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=

	if [ "$COMP_CWORD" = 1 ]; then
		choices=$("$1" --help | sed -n 's/^  \([a-z]\+\)   *[A-Z].*/\1/p')
	elif [[ $before == -m || $before == --machine ]]; then
		choices='megadrive nes amiga bbc'
	elif [[ $word == -* ]]; then
		choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE '^ +(-., )?--[a-z-]+' |
			grep -o -- '--.*')
	fi
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _busrig busrig
