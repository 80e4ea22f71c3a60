#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The same in CPX mode, where each XCC is a partition.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/lib/tap.sh"
# shellcheck source=selftests/lib/verify.sh
. "$(dirname "$0")/lib/verify.sh"

need_bare_host
need_consent
[ -w "$device/current_compute_partition" ] || skip_all "this GPU cannot be partitioned"

# amdgpu refuses until a moment after the last KFD process has gone.
set_mode()
{
	for _ in {1..50}; do
		echo "$1" 2> /dev/null > "$device/current_compute_partition" && return
		sleep 0.2
	done
	return 1
}

mode=$(< "$device/current_compute_partition")
xccs=$(amdclean --list --device "$pci" --json | jq '[.partitions[].xccs] | add')
check "switch to CPX" set_mode CPX
run amdclean --list --device "$pci" --json
check_eq "each XCC is listed" "$(jq '[.partitions[].node] | unique | length' <<< "$stdout")" "$xccs"
check_each_cleaner CPX
check "switch back" set_mode "$mode"
tap_done
