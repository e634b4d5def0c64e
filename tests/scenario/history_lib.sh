# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# For the scenarios that need a git history.
# shellcheck source=tests/scenario/lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid

# commit FOLDER MESSAGE: commits everything, and prints the hash.
commit() {
	git -C "$1" add -A
	git -C "$1" commit -q --allow-empty -m "$2"
	git -C "$1" rev-parse HEAD
}

# fingerprint FOLDER: changes if any file in it does, .git included.
fingerprint() {
	find "$1" -type f -printf '%p %s %T@\n' | sort | sha256sum
}

job_count() {
	busrig jobs --json | jq '.jobs | length'
}
