#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# 2,000 hand-overs among 8 users over 8 partitions, ROCr and libdrm mixed, with random kills.
. tests/rig/module.bash
JOBS=${SOAK_JOBS:-275} # a user; some are killed before they reach the gate

for kernel in $KERNELS; do
	rig --kernel "$kernel" --sim cus=4 --timeout 7200 -- "$PRELUDE
	switch_to CPX
	modprobe amdclean
	traffic 8 4 8 50 0 1
	step before memory_in_use
	step soak traffic 8 $JOBS 8 10 15 2
	step after memory_in_use
	step states sh -c 'cat /sys/kernel/amdclean/*/state /sys/kernel/amdclean/*/failures | sort -u'"

	check_step "$kernel: the traffic ends" soak
	note "$stdout"
	check_match "$kernel: no job reads another's data or is lost" "$stdout" ' leaks=0 lost=0 '
	check "$kernel: nobody waits a minute" test "${stdout##*longest_wait=}" -lt 60
	check_no_leak "$kernel" $((8 * JOBS * 10 / 11))
	note "$starts hand-overs"
	check_memory "$kernel" before after 1024
	step states
	check_eq "$kernel: every partition ends clean, and no clean failed" "$stdout" $'0\nclean'
done
tap_done
