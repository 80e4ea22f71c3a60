#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The main job, on all 304 CUs.
. tests/lib/verdicts.sh

for kernel in $KERNELS; do
	check_verdicts "$kernel" 38
done
check_verdicts stable 20
tap_done
