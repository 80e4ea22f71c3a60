#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Builds the module on old and new kernels, and the tool on old libraries. Nothing is loaded.
. tests/lib/tap.sh
. tools/vm/lib.sh

packages='dkms linux-headers-amd64 make gcc libc6-dev pkgconf libdrm-dev libjson-c-dev libelf-dev
	libmsgpack-dev libzstd-dev zlib1g-dev libyaml-dev'

make_old_root() {
	local mirror

	mirror=$(debian_mirror)
	mmdebstrap --quiet --variant=essential --format=tar --include="$(xargs <<< "$packages")" \
		"$1" "$new/root.tar" ${mirror:+"deb $mirror $1 main"} 2> "$new/log" ||
		die "cannot make a root of Debian $1; see $new/log"
	mkdir -p "$new/tree/src"
	tar -xf "$new/root.tar" -C "$new/tree" --no-same-owner --exclude='./dev/*'
	rm "$new/root.tar"
}

# Usage: builds NAME COMMAND
# Runs it in the root, with a /usr/src/amdclean-VERSION as the packages install it.
builds() {
	run "${sandbox[@]}" --ro-bind "$tmp/usr/src" /mnt --setenv PATH /usr/sbin:/usr/bin:/sbin:/bin \
		sh -ec "$2"
	check "$1" test "$status $(grep -iE 'warning|error' <<< "$stdout$stderr")" = '0 ' ||
		note "$stdout" "$stderr"
}

make -s O="$O" DESTDIR="$tmp" install-dkms
version=$(basename "$tmp"/usr/src/* | cut -d - -f 2)

for suite in bullseye bookworm; do
	old=$cache/$suite-$(digest <<< "$packages")
	cached "$old" "a root of Debian $suite (a minute, once)" make_old_root $suite
	use_tree "$old/tree"
	release=$(basename "$old"/tree/lib/modules/*)
	builds "$suite: DKMS builds the module for Linux $release" "
		mkdir /tmp/dkms
		dkms build amdclean/$version -k $release --sourcetree /mnt --dkmstree /tmp/dkms ||
			cat /tmp/dkms/amdclean/$version/build/make.log
		cat /tmp/dkms/amdclean/$version/$release/*/log/make.log
		modinfo /tmp/dkms/amdclean/$version/$release/*/module/amdclean.ko > /dev/null"
done
builds "the tool builds with Debian 12's libraries" \
	"make -s -j $(nproc) O=/tmp/build tool; /tmp/build/amdclean --version"

need_root
for kernel in stable backports; do
	release=$(cat "$root/tree/boot/rig-$kernel")
	builds "the installed source builds for Linux $release" "
		cp -r /mnt/amdclean-$version /tmp/module
		make -s -j $(nproc) -C /usr/src/linux-headers-$release M=/tmp/module
		test -s /tmp/module/amdclean.ko"
done

tap_done
