#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The main job, on all 304 CUs and on 160.
. tests/lib/verdicts.sh

for kernel in $KERNELS; do
	check_verdicts "$kernel" 38
	check_verdicts "$kernel" 20
done
tap_done
