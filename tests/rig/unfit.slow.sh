#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Hosts that cannot run our jobs are told so, and come to no harm.
. tests/lib/verdicts.sh

rig --sim cus=4 --sim vgpr_rows=448 -- '
	step verify amdclean --verify --json --cleaner driver
	step clean amdclean --clean --json
	step bench amdclean --bench --json
	step report amdclean --report
	step load modprobe amdclean
	step log dmesg'
for command in verify clean bench report; do
	step $command
	answers "too few VGPRs: --$command says so" 2 '.reason == "capacity" and (.message | test("VGPRs"))'
done
step load
check_eq "the module does not load" "$status" 1
step log
check_match "and says why" "$stdout" 'no CU showed room'
check_eq "no job hung" "$(grep -cE 'ring .* timeout|GPU reset' <<< "$stdout")" 0

rig --kernel backports --sim cus=4 --param user_queue=2 -- '
	step clean amdclean --clean --json
	step load sh -c "modprobe amdclean || dmesg"'
step clean
answers "a driver with no kernel queues is named" 2 '.reason == "unsupported" and (.message | test("user_queue"))'
step load
check_match "by the module too" "$stdout" 'no compute rings'
tap_done
