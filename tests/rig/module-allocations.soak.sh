#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The module's next allocations fail, at each step of a hand-over.
kernel=${DEBUG_KERNEL:-$(make -s debug-kernel)} || exit
FAULTS=allocation PLAYS=$kernel:SPX:drm exec tests/rig/module-steps.slow.sh
