#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Every kselftest, as installed for a real host, on each kernel and a small GPU.
. tests/lib/rig.sh

for kernel in $KERNELS; do
	rig --kernel "$kernel" --sim cus=4 -- /opt/selftests/run_kselftest.sh
	check_selftests "$kernel" "$stdout"
done
tap_done
