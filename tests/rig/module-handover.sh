#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The module's hand-overs and the tool's verdicts on it, against the simulator's audit.
. tests/rig/module.bash

pairings() {
	printf -- "-v $1_%s " rocr_rocr rocr_drm drm_rocr drm_drm rocr_killed drm_killed
}

for kernel in $KERNELS; do
	rig --kernel "$kernel" --sim cus=4 -- "$PRELUDE
	for mode in SPX CPX; do
		switch_to \$mode
		step unguarded-\$mode handover $(pairings unguarded)
		modprobe amdclean
		step guarded-\$mode handover $(pairings guarded)
		step verify-\$mode amdclean --verify --json
		step clean-\$mode amdclean --clean --json
		step shape-\$mode sh -c \"echo \\\$(cat \$FIRST/clean_jobs \$FIRST/clean_rounds)\"
		rmmod amdclean
		step unloaded-\$mode amdclean --verify --device renderD128
	done"

	for mode in SPX CPX; do
		on="$kernel, $mode"
		check_step "$on: without the module, the next user reads all four files" unguarded-$mode
		check_match "$on: in six pairings" "$stdout" 'pass:6 fail:0'
		audit_tenants
		check "$on: and the audit agrees" test "$leaked" -gt 0

		check_step "$on: with it, nothing" guarded-$mode
		check_match "$on: in six pairings" "$stdout" 'pass:6 fail:0'
		check_no_leak "$on" 12

		for command in verify clean; do
			check_step "$on: --$command exits 0" $command-$mode
			check_match "$on: --$command credits the module" "$stdout" '"cleaner": ?"module"'
		done
		step shape-$mode
		check_eq "$on: a clean is one round of one job an XCC" "$stdout" \
			"$([ $mode = SPX ] && echo 8 || echo 1) 1"
		check_step "$on: after rmmod, --verify exits 1" unloaded-$mode 1
	done
done
tap_done
