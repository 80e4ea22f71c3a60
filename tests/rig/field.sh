#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Discovery, selectors and --status against the real driver.
. tests/rig/cluster/lib.bash

# Usage: names NAME STEP MINORS
names() {
	step "$2"
	check_eq "$1" "$status $(minors <<< "$stdout")" "0 $3"
}

minors() {
	grep -oE 'renderD[0-9]+' | cut -c 8- | sort -u | xargs
}

rig --gpus 2 --sim cus=4 -- /src/tests/rig/cluster/field

shows 'any user can see that a bare host is unprotected' bare '1 unprotected.*amdclean-setup enable'
check_eq 'which submits nothing' "$(grep -c dispatch <<< "$audit")" 0
shows 'a module that was not built is named' not-built '1 unprotected.*dkms autoinstall'
step isolated
check_eq "amdgpu's isolation alone leaves libdrm jobs a way in" \
	"$status $(jq -r '[.partitions[].reason] | join(" ")' <<< "$stdout")" '1 libdrm not-loaded'
step isolated-and-gated
check_eq 'which the module closes' \
	"$status $(jq -r '[.partitions[].cleaner] | join(" ")' <<< "$stdout")" '0 isolation module'
names 'a UUID selects its GPU' by-uuid 136
names 'so does a link to its node' by-path 136
names "a node that the cgroup denies is someone else's" confined 136
shows 'naming it blames the cgroup' denied '2 .*device cgroup'
names 'a container verifies the nodes that it has' contained 136

step cpx
check_eq 'two GPUs in CPX are 16 clean partitions' \
	"$status $(jq '[.partitions[] | select(.verdict == "clean" and .xccs == 1)] | length' <<< "$stdout")" '0 16'
step outsider
check_eq 'any user can see that they are protected' \
	"$status $(jq '[.partitions[] | select(.cleaner == "module" and .cleans > 1)] | length' <<< "$stdout")" '0 16'
names "ROCm's invented address is one partition" invented 139
names 'QPX beside SPX' mixed '128 129 130 131 136'
check_eq 'no unused render node is opened' "$(grep /dev/dri/ "$logs/opened-mixed" | minors)" \
	'128 129 130 131 136'
shows 'the kernel logs no error' errors '0 +$'
shows 'a monitor is in nobody'\''s way' monitored '0 clean'
shows 'a holder is shown' held '.* held .* uid 0, pid [1-9]'

step hung
check_eq "a hung GPU is a time-out, beside the others' results" \
	"$status $(jq -r '[.partitions[] | .reason // .verdict] | join(" ")' <<< "$stdout")" \
	'2 clean clean clean clean timeout'
shows 'and stays in doubt' hung-again '2 .*"reason": "(busy|timeout)"'

rig --kernel backports --sim cus=4 --sim mec=152 -- '
	echo 1 > /sys/bus/pci/devices/0000:01:00.0/enforce_isolation
	step old-firmware amdclean
	echo 2 > /sys/bus/pci/devices/0000:01:00.0/enforce_isolation
	step taking-turns amdclean
	modprobe amdclean
	step refused amdclean'
shows 'isolation on old firmware is no protection' old-firmware '1 unprotected.*firmware 152'
shows 'nor is a mode that skips the cleaner' taking-turns '1 unprotected.*mode 2'
shows 'which the module shuts' refused '1 shut.*mode 2'

tap_done
