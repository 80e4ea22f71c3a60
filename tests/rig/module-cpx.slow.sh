#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The module's selftests once more, on eight partitions, with the audit looking on; and
# each kind of tenant on two GPUs.
. tests/rig/module.bash

for kernel in $KERNELS; do
	rig --kernel "$kernel" --sim cus=4 -- "$PRELUDE
	switch_to CPX
	for test in ownership gate restore tenants lifecycle; do
		step \$test \$test
	done"
	for test in ownership gate restore tenants lifecycle; do
		check_step "$kernel, CPX: $test" $test
		check_match "$kernel, CPX: $test skips nothing" "$stdout" ' skip:0 '
	done
	step ownership
	check_no_leak "$kernel, CPX: ownership" 4

	rig --kernel "$kernel" --gpus 2 --sim cus=4 -- "$PRELUDE; step tenants tenants"
	check_step "$kernel, two GPUs: tenants" tenants
done
tap_done
