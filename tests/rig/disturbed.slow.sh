#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# A verification that something disturbs midway. The payload command is the way in.
# shellcheck disable=SC2016
. tests/lib/verdicts.sh

rig --sim cus=4 -- '
	stay="hold-queue sh -c \"echo > /tmp/held; cat /tmp/go\" > /dev/null 2>&1 & cat /tmp/held"
	mkfifo /tmp/held /tmp/go
	step stays amdclean --verify --json --cleaner direct -- sh -c "$stay"
	echo > /tmp/go
	step stays-on-a-leak amdclean --verify --json -- sh -c "$stay"
	echo > /tmp/go

	step endless amdclean --verify --json --timeout 20 -- sh -c "sleep 999 & wait"
	sleep 1
	step orphans pgrep -f "^sleep 999"
	step reset amdclean --verify --json --cleaner direct -- cat /sys/kernel/debug/dri/128/amdgpu_gpu_recover'

step stays
answers "a job that stays makes it busy" 2 '.reason == "busy"'
step stays-on-a-leak
answers "but does not hide canaries already found" 1 "$ALL_RESIDUE"
step endless
answers "an endless payload is given up" 2 '.reason == "timeout"'
step orphans
check_eq "with its children" "$status" 1
step reset
answers "a reset is no proof" 2 '.reason == "reset"'
tap_done
