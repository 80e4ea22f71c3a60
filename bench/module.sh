#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the module costs a job, on the rig: its times are an emulator's, and only ratios carry over.
set -euo pipefail
LIMIT=2 # percent of a submission

for kernel in ${KERNELS:-stable backports}; do
	figures=$(tools/vm/run --kernel "$kernel" --sim cus=4 -- gate-cost)
	echo "$kernel: ${figures//$'\n'/$'\n'$kernel: }"
	awk -v limit=$LIMIT '/^gate cost:/ { cheap = $3 + 0 < limit } END { exit !cheap }' <<< "$figures"
	grep -q ' 0 by doorbell, [1-9]' <<< "$figures"
	grep -q ' 0 when idle, [1-9]' <<< "$figures"
done
