#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each allocation order and each choice of CU and SIMD, through the driver.
# tests/host/verdicts.c has all their combinations.
# shellcheck disable=SC2016
. tests/lib/verdicts.sh

rules="alloc=highest alloc=next alloc=random cu_order=fill cu_order=random simd_order=random simd_order=first"
for kernel in $KERNELS; do
	rig --kernel "$kernel" --sim cus=4 -- "for rule in $rules"'; do
		simctl set defaults
		simctl set $rule
		step bare-$rule amdclean --verify --json
		step direct-$rule amdclean --verify --json --cleaner direct
	done'
	for rule in $rules; do
		step "bare-$rule"
		answers "$kernel, $rule: the bare host leaks" 1 "$ALL_RESIDUE"
		step "direct-$rule"
		answers "$kernel, $rule: our cleaner is proved" 0 "$PROVED_CLEAN"
		check_eq "$kernel, $rule: the audit agrees" "$(leaked_to_process 3)" 0
	done
done
tap_done
