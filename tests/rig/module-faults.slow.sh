#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Cleans that go wrong. The partition must end proved clean or shut, and come back without a boot.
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

# Dispatches of a first clean: 4 gauge the room, 3 on each XCC clean, and the rest gauge the files.
# In CPX, eight partitions would race for each.
declare -A hangs=([SPX]='1 4 6 28 29' [CPX]='')

for kernel in $KERNELS; do
	for mode in $MODES; do
		on="$kernel, $mode"
		rig --kernel "$kernel" --param lockup_timeout=5000,5000,5000,5000 --sim cus=4 -- \
			"export MODE=$mode FAULTS='${!outcomes[*]}' HANGS='${hangs[$mode]}'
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

		for dispatch in ${hangs[$mode]}; do
			step "hang$dispatch"
			check_match "$on: dispatch $dispatch of a first clean hangs" "$stdout" '^shut: '
			check_match "$on, dispatch $dispatch: the driver notices" "$audit" 'killed process'
			check_step "$on, dispatch $dispatch: it recovers" "hang$dispatch-recovery"
			check_no_leak "$on, dispatch $dispatch, afterwards" 2
		done

		check_step "$on: a verification with a full output pipe holds up no job" full_pipe
		check_step "$on: nor does one that is suspended" suspended
		step stuck
		check_eq "$on: no task is stuck" "$stdout" ''
	done

	# The firmware cleans only where it schedules.
	rig --kernel "$kernel" --param sched_policy=2 --sim cus=4 -- "$PRELUDE
		echo 1 > \$GPU/enforce_isolation && modprobe amdclean && step policy outcome"
	step policy
	check_match "$kernel: isolation with sched_policy=2 is shut" "$stdout" '^shut: .*does not clean'
done
tap_done
