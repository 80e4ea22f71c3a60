#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# 100 hand-overs among four competing users, then 20 loads and unloads under that traffic.
. tests/rig/module.bash
LOADS=20

for kernel in $KERNELS; do
	for mode in $MODES; do
		on="$kernel, $mode"
		# A load counts from its first clean: jobs that were there before it never met the gate.
		rig --kernel "$kernel" --sim cus=4 -- "$PRELUDE
		switch_to $mode
		modprobe amdclean && traffic 2 1 1 50 0 1 && rmmod amdclean
		step before memory_in_use
		modprobe amdclean
		step handovers traffic 4 25 1 10 0 2
		await_state clean
		step cleans cat \$FIRST/cleans
		rmmod amdclean

		traffic 4 0 1 10 0 3 > traffic.out & traffic=\$!
		for load in \$(seq $LOADS); do
			modprobe amdclean
			await_count cleans 1
			step load\$load await_count cleans \$((\$(cat \$FIRST/cleans) + 2))
			rmmod amdclean
		done
		kill \$traffic
		wait
		step traffic cat traffic.out
		step after memory_in_use"

		check_step "$on: 100 jobs" handovers
		check_match "$on: all finish and read nothing" "$stdout" '^finished=100 .* leaks=0 lost=0'
		note "$stdout"
		check_no_leak "$on: 100 jobs" 100
		step cleans
		check_eq "$on: one clean at the load and one after each job" "$stdout" 101

		loaded='' ended=0
		for ((load = 1; load <= LOADS; load++)); do
			step load$load
			ended=$((ended + (status == 0)))
			loaded+=$audit$'\n'
		done
		check_eq "$on: jobs are handed over during each load" $ended $LOADS
		audit=$loaded
		check_no_leak "$on: $LOADS loads" $LOADS
		step traffic
		check_match "$on: no job is lost to a load or unload" "$stdout" ' lost=0 '
		note "$stdout"
		# Idle workers and half-empty slabs take a MiB. kmemleak finds small leaks, in the soak.
		check_memory "$on" before after 2048
	done
done
tap_done
