#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Faults during a clean. The partition must end proved clean or shut, and come back without a boot.
. tests/rig/module.bash

# A fault, and what the partition then says.
declare -A outcomes=(
	[skip_cu=1]='shut: the receipts leave a gap'
	[skip_xcc=0]='shut: the receipts leave a gap'
	[base_units=doubled]='shut: the receipts (do not fit|leave a gap)'
	[skip_dispatch=1]='clean: '
	[lose_interrupts=8]='clean: '
	[hang_after=1]='shut: (a job of the clean hung|the GPU was reset)'
)

for kernel in $KERNELS; do
	for mode in $MODES; do
		on="$kernel, $mode"
		rig --kernel "$kernel" --param lockup_timeout=5000,5000,5000,5000 --sim cus=4 -- \
			"export MODE=$mode FAULTS='${!outcomes[*]}'
			. /src/tests/rig/module-faults.bash && every_fault"

		check_step "$on: the module does not load if it can clean nothing" load 1
		check_match "$on: and says so" "$stdout" 'no partition can be cleaned'

		for fault in "${!outcomes[@]}"; do
			step "$fault"
			check_match "$on, $fault: ${outcomes[$fault]}" "$stdout" "^${outcomes[$fault]}"
			if [[ ${outcomes[$fault]} = shut* ]]; then
				check_match "$on, $fault: the log says why" "$stdout" 'renderD128 is shut: '
				check_match "$on, $fault: a job gets EIO" "$stdout" 'failed with error -5'
				check_match "$on, $fault: --verify cannot tell" "$stdout" '^verify: 2$'
			fi
			check_no_leak "$on, $fault" 0
			check_step "$on, $fault: --clean recovers" "$fault-recovery"
			check_no_leak "$on, $fault, afterwards" 2
		done

		for event in kill_waiter switch reset unload unbind; do
			check_step "$on: $event during a clean" $event
			check_step "$on: a hand-over after $event" $event-after
			check_no_leak "$on: after $event" 2
		done

		step stuck
		check_eq "$on: no task is stuck" "$stdout" ''
	done
done
tap_done
