#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Fails if the includes of two folders lead back to each other, or join the client and the daemon.
set -euo pipefail

# Prints "USER USED" for each include. A machine's files count as the part that they plug into.
# Everything may name the machines, and the queue and the server share struct daemon.
uses() {
	grep -r --include='*.[ch]' '^#include "' client daemon lib machines |
		grep -Ev '"(machines/list|daemon/daemon)\.h"' |
		sed -E 's/:#include "/ /; s/".*//
			s#machines/[a-z]+/model#daemon/virtual/#g
			s#machines/[a-z]+/target#client/build/#g
			s#machines/[a-z]+/decoder#lib/bus/#g
			s#machines/[a-z]+/rom#lib/rom/#g
			s#machines/[a-z]+/facts#lib/machine/#g
			s#([a-z]+(/[a-z]+)?)/[^ ]*#\1#g' | sort -u
}

if uses | grep -E '^(lib|daemon).* client|^(lib|client).* daemon'; then
	echo 'these folders must not use each other' >&2
	exit 1
fi
uses | tsort >/dev/null
