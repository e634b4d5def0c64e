# shellcheck shell=bash
# A fresh Debian 12 in the scratch folder, booted as a container, with users of its own. Its packages
# come from the mirror that this host's apt uses. TMPDIR needs 3 GB.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

((${BUSRIG_SOAK:-1} > 1)) || skip 'it installs a whole Debian, so only make soak runs it'
[ "$(id -u)" = 0 ] || skip 'booting a container needs root'
needs debootstrap
command -v systemd-nspawn >/dev/null || skip 'systemd-container is not installed'
git -C "$BUSRIG_SOURCE" rev-parse HEAD >/dev/null 2>&1 || skip 'the source is not a git checkout'

root=$scratch/root container='' init=''
trap 'halt_debian; rm -rf --one-file-system "$scratch"' EXIT

# On a host without systemd, all containers get the same control group, so they take turns.
exec {turn}<"$BUSRIG_SOURCE/tests/scenario/fresh_lib.sh"
flock "$turn"

# shellcheck disable=SC2016 # apt fills this in.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | sed -n 1p || true)
expect_status 0 unshare --mount debootstrap --variant=minbase --include=systemd-sysv,sudo \
	bookworm pristine ${mirror:+"$mirror"}

as_root() {
	nsenter --target "$init" --all env -i LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin:/usr/local/bin sh -ec "$1"
}

# as USER SCRIPT: in a login shell, which stops at the first failure.
as() {
	nsenter --target "$init" --all env -i /sbin/runuser --login "$1" --command "set -e; $2"
}

# eventually COMMAND...
eventually() {
	local deadline=$((SECONDS + 120))

	until "$@" >out 2>err; do
		((SECONDS < deadline)) || fail "it never succeeded: $*"
		sleep 0.5
	done
}

is_booted() {
	init=$(pgrep --parent "$container") && as_root 'systemctl is-active --quiet multi-user.target'
}

halt_debian() {
	[ -n "$container" ] || return 0
	kill "$container"
	wait "$container" || true
	container=''
}

# Throws away any earlier system. In the new one, alice may use sudo, and bob and carol may not.
boot_fresh_debian() {
	local placement=(--keep-unit)

	halt_debian
	rm -rf --one-file-system "$root"
	cp -a pristine "$root"
	[ ! -d /run/systemd/system ] || placement=()
	systemd-nspawn --quiet --register=no "${placement[@]}" --machine="busrig-$$" --directory="$root" \
		--resolv-conf=copy-host --link-journal=no --console=passive --boot >boot.log 2>&1 &
	container=$!
	eventually is_booted
	# shellcheck disable=SC2016 # The container's shell expands it.
	expect_status 0 as_root 'for user in alice bob carol; do useradd --create-home --shell /bin/bash $user; done
		echo "alice ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/alice
		echo "APT::Get::Assume-Yes true;" >/etc/apt/apt.conf.d/90yes
		echo debconf debconf/frontend select Noninteractive | debconf-set-selections
		apt-get update'
}

# Gives alice ~/busrig, cloned from the URL of a repository that holds the source's last commit.
clone_source() {
	git clone --quiet --bare --no-local "$BUSRIG_SOURCE" "$root/srv/busrig.git"
	expect_status 0 as_root 'chown -R alice /srv/busrig.git; apt-get install --no-install-recommends git'
	expect_status 0 as alice 'git clone file:///srv/busrig.git'
}

# The last command printed, as JSON, a finished job for every shipped experiment but those named.
# shellcheck disable=SC2120 # Most callers name none.
expect_shipped_experiments() {
	local shipped

	shipped=$(cd "$BUSRIG_SOURCE/experiments" && find . -name experiment.conf -printf '%h\n' | cut -c3- |
		jq -Rnc '[inputs] - $ARGS.positional | sort' --args "$@")
	expect_json '[.jobs[] | select(.state == "done").experiment] | unique' "$shipped"
}
