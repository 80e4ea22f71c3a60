#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The scheduler goes on counting the jobs that a killed process had queued, and shuns their XCC.
. tests/lib/verdicts.sh

for kernel in $KERNELS; do
	# The driver gives a dying process's jobs a second, and then drops them.
	rig --kernel "$kernel" --param lockup_timeout=30000,30000,30000,30000 --sim cus=4 -- '
		modprobe amdclean
		simctl set hang=1
		leave-backlog &
		sleep 3
		simctl set hang=0
		wait
		step first amdclean --clean --json
		step next amdclean --clean --json
		step verify amdclean --verify --json
		rmmod amdclean
		step direct amdclean --clean --json'

	step first
	answers "$kernel: the module reaches every XCC after the kill" 0 "$ALL_COVERED"
	step next
	answers "$kernel: and is back to one job an XCC" 0 '.jobs == 8'
	step verify
	answers "$kernel: which is verified" 0 "$PROVED_CLEAN"
	step direct
	answers "$kernel: the command makes up for the same load by itself" 0 ".jobs > 1000 and ($ALL_COVERED)"
done
tap_done
