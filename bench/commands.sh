#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each command as a user meets it on the rig: time, memory and system calls, on 1 partition of
# 304 CUs and on 16 of 38. The times are mostly those of the emulated CPU and of the simulator.
# shellcheck disable=SC2016
. tests/lib/rig.sh

measure='
	measure() {
		/usr/bin/time -o /tmp/time -f "%x %e %M" amdclean "$@" > /dev/null
		strace -f -c -o /tmp/calls amdclean "$@" > /dev/null
		echo "$(tail -n 1 /tmp/time) $(awk "/ total$/ { print \$4 }" /tmp/calls) $* $with"
	}
	each() {
		for command in --list --status --clean --verify; do measure $command; done
	}
	both() {
		each
		measure --verify --cleaner direct
		modprobe amdclean
		with="(module)"
		each
	}'

# show TITLE MOST_SECONDS
show() {
	printf '%-34s %8s %8s %8s\n' "$1" seconds MiB calls
	awk -v most="$2" '{ name = $5; for (i = 6; i <= NF; i++) name = name " " $i
		printf "  %-32s %8.2f %8.1f %8d\n", name, $2, $3 / 1024, $4
		failed += $1 > 1 || $2 >= most || $3 >= 64 * 1024 }
		END { exit failed || NR != 9 }' <<< "$stdout" || failed=1
}

failed=0
rig -- "$measure; both"
show '1 partition' 20
rig --gpus 2 -- "$measure"'
	for mode in /sys/bus/pci/drivers/amdgpu/*/current_compute_partition; do echo CPX > $mode; done
	both'
show '16 partitions' 60
exit $failed
