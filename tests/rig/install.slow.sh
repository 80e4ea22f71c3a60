#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016 # variables are for the shell in the root
# The packages, and a plain build, each from a clone of the last commit and into a fresh guest.
. tests/rig/cluster/lib.bash

mkdir "$tmp/work"
for directory in deb plain rpm; do
	git clone -q "file://$PWD" "$tmp/work/$directory"
done

install_from() {
	local way=$1

	rig "${with_packages[@]}" --sim cus=4 --timeout 1200 "${@:2}" \
		-- "/src/tests/rig/cluster/install $way"
	shows "$way: it installs" install '0 '
	shows "$way: which loads nothing" installed '1 unprotected.*not loaded'
	shows "$way: one command enables it" enable '0 protected'
	shows "$way: the host verifies" verify '0 clean.*cleaner module'
	shows "$way: amdgpu can be reloaded" reload '0 '
	shows "$way: and the host still verifies" verify-again '0 clean.*cleaner module'
}

passes_in_root 'the Debian packages build' "$tmp/work" \
	'cd deb; dpkg-buildpackage --ignore-builtin-builddeps -us -uc'
passes_in_root 'lintian finds nothing' "$tmp/work" 'lintian --fail-on error,warning ./*.changes'
passes_in_root 'the RPM packages build' "$tmp/work" '
	name=$(rpmspec -q --srpm --qf %{name}-%{version} rpm/tools/host/rpm/amdclean.spec)
	tar -czf "$name.tar.gz" --transform "s/^rpm/$name/" rpm
	rpmbuild --quiet --nodeps --nodebuginfo -D "_topdir /tmp/rpm" -tb "$name.tar.gz"
	rpm -qlp /tmp/rpm/RPMS/*/amdclean-dkms-* | grep /dkms.conf'
passes_in_root 'a clone builds and installs' "$tmp/work" '
	export KVER=$(cat /boot/rig-stable)
	make -C plain -j $(nproc)
	make -C plain DESTDIR=/tmp/stage install
	cd /tmp/stage
	tar -cf /job/clone.tar --exclude="modules.*" *'
passes_in_root "systemd's checker passes the units" "$tmp/work" '
	make -s -C plain PREFIX=/tmp/prefix install-tool install-host
	MANPATH=/tmp/prefix/share/man systemd-analyze verify /tmp/prefix/lib/systemd/system/* > /tmp/said 2>&1 ||
		echo failed >> /tmp/said
	! grep . /tmp/said'

install_from clone --file "$tmp/work/clone.tar"
install_from packages --file "$tmp"/work/amdclean_*.deb --file "$tmp"/work/amdclean-dkms_*.deb
shows 'parameters take effect' audit '1 unprotected.*mode=audit tenant=process'
shows 'an unknown one is refused' bad-name '2 .*bad parameter'
shows 'so is a bad value' bad-value '2 .*did not load'
shows 'and the module is back as it was' unchanged '1 unprotected.*mode=audit tenant=process'
shows 'one parameter changes, and the others stay' enforce '0 protected.*mode=enforce tenant=process'
check_eq 'at boot the module is there before slurmd' "$(cat "$logs/at-slurmd-start")" enforce
check 'and the timer writes metrics' grep -q '^amdclean_protected{.*} 1$' "$logs/status.prom"
shows 'one command disables it' disable '0 +$'
step disabled
check_eq 'which leaves no trace' "$(grep amdclean <<< "$stdout")" ''
shows 'the packages are purged' purge '0 '
shows 'which leaves no file' purged '0 +$'

tap_done
