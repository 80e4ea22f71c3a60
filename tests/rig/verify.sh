#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# --verify through the driver, on a small GPU: each verdict, and each reason for having none.
# shellcheck disable=SC2016
. tests/lib/verdicts.sh

check_verdicts stable 4

for kernel in $KERNELS; do
	rig --kernel "$kernel" --sim cus=4 -- '
		step busy hold-queue amdclean --verify --json --cleaner direct
		step after env AMD_PRIORITY=512 amdclean --clean --json
		step outsider setpriv --reuid=outsider --regid=outsider --clear-groups amdclean --verify --json
		step user setpriv --reuid=alice --regid=alice --init-groups amdclean --verify --json --cleaner direct
		step user-driver setpriv --reuid=alice --regid=alice --init-groups amdclean --verify --json --cleaner driver
		step device amdclean --verify --json --device renderD999
		step bench amdclean --bench --json
		step report amdclean --report
		step terminal script -qec "amdclean --verify --cleaner direct" /dev/null

		simctl set power_down=idle
		step idle amdclean --verify --json
		step idle-direct amdclean --verify --json --cleaner direct
		simctl set defaults
		simctl set base_units=doubled
		step strange-report amdclean --report
		simctl set defaults
		simctl set hang=1
		step hang timeout 20 amdclean --verify --json --timeout 1
		simctl set defaults'

	step busy
	check_eq "$kernel: beside a KFD queue, nothing is submitted" \
		"$status $(jq -r .reason <<< "$stdout") $(grep -c source=pm4 <<< "$audit")" "2 busy 0"
	step after
	answers "$kernel: a holder that has just left is waited for, and AMD_PRIORITY ignored" 0 "$ALL_COVERED"
	step outsider
	refuses "$kernel: no permission" permission
	step user
	answers "$kernel: a member of the render group can verify" 0 "$PROVED_CLEAN"
	step user-driver
	refuses "$kernel: but cannot run amdgpu's cleaner" permission
	step device
	refuses "$kernel: an unknown device" device

	step bench
	answers "$kernel: --bench times both cleaners and a hand-over" 0 \
		'.jobs == 8 and .rounds == 1 and all(.times.clean, .times.driver, .times.hand_over; .median_ns > 0)'
	step report
	answers "$kernel: --report finds the simulator's default rules" 0 \
		'(.rules | length > 10) and all(.rules[]; .holds) and (has("uuid") | not)'
	step strange-report
	answers "$kernel: and describes a chip that breaks one" 0 \
		'.rules | .cus.holds and (.allocation_order.holds or .first_round.holds | not)'
	step terminal
	check_match "$kernel: a terminal shows progress" "$stdout" '0 of 1 partitions done'

	for name in idle idle-direct; do
		step $name
		answers "$kernel, $name: a power-down is no proof" 2 '.verdict == "unknown" and .reason == "control"'
	done
	step hang
	answers "$kernel: a job that never ends is given up" 2 '.reason == "timeout"'
done
tap_done
