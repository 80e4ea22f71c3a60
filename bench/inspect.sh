#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Time and memory of --inspect. The goals: 5,000 kernels in under a second, and linear growth.
set -eu
. tests/objects/objects.bash
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# measure FILE [OPTION]: the best of five, as milliseconds and KiB.
measure() {
	for _ in 1 2 3 4 5; do
		start=${EPOCHREALTIME/[.,]/}
		/usr/bin/time -f %M -o "$tmp/memory" "${O:-build}/amdclean" --inspect "$@" > /dev/null
		echo "$(((${EPOCHREALTIME/[.,]/} - start) / 1000)) $(< "$tmp/memory")"
	done | sort -n | sed -n 1p
}

many_kernels "$tmp/5000" 5000
many_kernels "$tmp/50000" 50000
status=0
for option in '' --json; do
	read -r small small_memory < <(measure "$tmp/5000" $option)
	read -r large large_memory < <(measure "$tmp/50000" $option)
	echo "--inspect${option:+ $option}: 5,000 kernels in $small ms and $((small_memory / 1024)) MiB," \
		"50,000 in $large ms and $((large_memory / 1024)) MiB"
	if ((small >= 1000 || large > 20 * small)); then
		echo 'goal missed'
		status=1
	fi
done
exit $status
