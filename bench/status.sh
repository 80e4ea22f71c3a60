#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# --status and --list against a stand-in sysfs: time, and system calls, which no load disturbs.
. tests/host/fake-host.bash
set -euo pipefail
RUNS=200

# Usage: measure COMMAND PARTITIONS
measure() {
	local start=${EPOCHREALTIME//[.,]/} run took

	for ((run = 0; run < RUNS; run++)); do
		amdclean "$1" > /dev/null
	done
	took=$(((${EPOCHREALTIME//[.,]/} - start) / RUNS))
	strace -o /sys/calls amdclean "$1" > /dev/null
	calls[$2]=$(wc -l < /sys/calls)
	echo "$1, $2 partitions: $took us, ${calls[$2]} system calls"
	if grep -E '^open.*"/dev/' /sys/calls; then
		echo "$1 opened a device" >&2
		exit 1
	fi
}

for command in --status --list; do
	calls=()
	new_host
	for gpus in {1..8}; do
		add_gpu "${gpus}0" 8
		load_module enforce
		((gpus & (gpus - 1))) || measure $command $((8 * gpus))
	done
	early=$(((calls[16] - calls[8]) / 8)) late=$(((calls[64] - calls[32]) / 32))
	echo "$command: $early system calls for the 16th partition, $late for the 64th; no device opened"
	((late <= early + 1))
done
