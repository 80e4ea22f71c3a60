#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The module under lockdep, KASAN and kmemleak, and with allocations that fail.
. tests/rig/module.bash
kernel=${DEBUG_KERNEL:-$(make -s debug-kernel)}

rig --kernel "$kernel" --sim cus=4 --timeout 3600 -- "$PRELUDE
for test in ownership lifecycle gate restore; do
	step \$test \$test
done
modprobe amdclean
step starved starve
step recovery sh -c 'amdclean --clean && traffic 2 2 1 0 0 1'
rmmod amdclean
step lockdep grep debug_locks: /proc/lockdep_stats
step leaks kmemleak_report"

for test in ownership lifecycle gate restore; do
	check_step "$test" $test
done
step starved
note "$stdout"
check_match "allocations fail, and some job with them" "$stdout" ' lost=[1-9]'
check_no_leak "with failing allocations" 1
check_step "it recovers" recovery
step lockdep
check_match "lockdep watched to the end" "$stdout" 'debug_locks: +1$'
step leaks
# Frames of an unloaded module have no names, so every leak counts but a known one of amdgpu's:
# KFD loses parts of its topology when that is rebuilt.
leaks=$(awk -v RS='unreferenced object' 'NF && !/kfd_parse_crat_table/' <<< "$stdout")
check_eq "kmemleak finds nothing else" "$status $leaks" "0 "
tap_done
