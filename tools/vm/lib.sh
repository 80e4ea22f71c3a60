# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034 # the variables are for those who source this
# What the rig's scripts on the host share: the cache, the Debian root and the sandbox.
vm=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
top=${vm%/tools/vm}
cache=$(realpath -m "${RIG_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/amdclean}")
# make's dependency files name their targets, so spell the directory as make does.
out=$(cd "$top" && realpath -m --relative-base=. "${O:-build}")

die() {
	echo "rig: $*" >&2
	exit 125
}

# Names a cache entry after what it is made from, which comes on stdin.
digest() {
	sha256sum | cut -c 1-12
}

# cached DIR WHAT COMMAND...
# Unless DIR exists, has COMMAND fill the directory $new, which then becomes DIR.
# DIR's time is that of its last use.
cached() {
	local dir=$1 what=$2 new=$1.new lock
	shift 2

	if [ ! -d "$dir" ]; then
		mkdir -p "${dir%/*}"
		exec {lock}> "$dir.lock"
		flock "$lock"
		if [ ! -d "$dir" ]; then
			echo "rig: making $what" >&2
			rm -rf "$new"
			mkdir "$new"
			"$@"
			mv "$new" "$dir"
		fi
		exec {lock}>&-
	fi
	touch -c "$dir" 2> /dev/null || true
}

# Sets $sandbox to a command that runs its arguments in the Debian root TREE, without
# privilege or network. All that it starts dies with the caller. More of bwrap's options may follow.
use_tree() {
	local mount=(--ro-bind "$1" /)

	[ -z "${writable-}" ] || mount=(--overlay-src "$1" --tmp-overlay /)
	sandbox=(bwrap --die-with-parent --unshare-pid --unshare-net "${mount[@]}"
		--dev /dev --proc /proc --tmpfs /tmp --ro-bind "$top" /src --chdir /src
		--clearenv --setenv PATH /usr/sbin:/usr/bin --setenv HOME /tmp)
	[ "$EUID" != 0 ] || sandbox+=(--cap-add ALL)
}

# Prints the address of apt's Debian mirror, if it knows one.
debian_mirror() {
	local uri

	uri=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages' | sed -n 1p)
	case $uri in
	mirror+file:*) awk '/^[a-z]/ { print $1; exit }' "${uri#mirror+file:}" ;;
	*) echo "$uri" ;;
	esac
}

make_root() {
	# mmdebstrap does not read the host's apt.conf.
	eval "$(apt-config shell http_proxy Acquire::http::Proxy https_proxy Acquire::https::Proxy)"
	export http_proxy https_proxy
	"$vm/root/bootstrap" "$new/root.tar" "$(debian_mirror)" "$@" 2> "$new/log" || {
		tail -n 20 "$new/log" >&2
		die "cannot make the Debian root; see $new/log"
	}
	mkdir "$new/tree"
	tar -xf "$new/root.tar" -C "$new/tree" --no-same-owner --no-same-permissions --exclude='./dev/*'
	use_tree "$new/tree"
	"${sandbox[@]}" --bind "$new" /cache mkfs.erofs --quiet --tar=f /cache/disk /cache/root.tar
	rm "$new/root.tar"
}

# need_root [PACKAGE]...
# Sets $root, which holds the Debian root as a directory (tree) and as the guest's disk.
need_root() {
	root=$cache/root-$({ cat "$vm"/root/*; echo "$@"; } | digest)
	cached "$root" "the Debian root (a few minutes, once) in $root" make_root "$@"
	use_tree "$root/tree"
}
