#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The selftests under lockdep, KASAN and kmemleak. DEBUG_KERNEL may name a build to use.
. tests/lib/rig.sh

kernel=${DEBUG_KERNEL:-$(tools/vm/debug-kernel)}
# kmemleak reports an object only once it is 5 s old and two scans have missed it.
rig --kernel "$kernel" --timeout 7200 -- '
	step selftests /opt/selftests/run_kselftest.sh --override-timeout 1800
	step lockdep grep debug_locks: /proc/lockdep_stats
	modprobe -r amdclean
	for scan in 1 2; do
		sleep 6
		echo scan > /sys/kernel/debug/kmemleak
	done
	step leaks cat /sys/kernel/debug/kmemleak'
step selftests
check_selftests debug "$stdout"
step lockdep
check_match "lockdep watched to the end" "$stdout" 'debug_locks: +1$'
step leaks
# Frames of an unloaded module have no names, so every leak counts.
check_eq "kmemleak finds nothing" "$status $stdout" "0 "
tap_done
