#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each fault at each step of a hand-over. Nobody reads residue, the partition ends proved clean or
# shut, it comes back without a boot, and no task is stuck.
. tests/rig/module.bash
PLAYS=${PLAYS:-stable:SPX:drm backports:CPX:rocr}
FAULTS=${FAULTS:-interrupt signal full_log unload sigkill switch hang reset unbind}
STEPS='held draining opening cleaning proved admitted'

# A fault, and how the newcomer may fare.
declare -A fates=(
	[interrupt]=clean
	[signal]=clean
	[full_log]=clean
	[unload]=clean
	[sigkill]=died
	[switch]='clean|refused'
	[hang]='clean|refused|died'
	[reset]='clean|refused|died'
	[unbind]='refused|died'
	[allocation]='clean|refused'
)

# check_scene LABEL STEP FAULT
check_scene() {
	check_step "$1: is played" "$2"
	if [ "$2 $3" = 'held unload' ]; then
		check_eq "$1: with the gate gone, the newcomer does read residue" "$stdout" residue
	else
		check_match "$1: the newcomer ends ${fates[$3]}" "$stdout" "^(${fates[$3]})\$"
		check_no_leak "$1" 1
	fi
	# A libdrm holder's jobs allocate nothing.
	if [[ $3 = allocation && "$client $2" != 'drm admitted' ]]; then
		step "$2-failed"
		check_match "$1: one did fail" "$stdout" '^[12]$'
	fi
	step "$2-end"
	check_match "$1: the partition ends clean or shut" "$stdout" '^(clean|shut): '
	note "$1: $stdout"
	check_step "$1: it recovers" "$2-next"
	check_no_leak "$1, afterwards" 2
	step "$2-stuck"
	check_eq "$1: no task is stuck" "$stdout" ''
}

for play in $PLAYS; do
	IFS=: read -r kernel mode api <<< "$play"
	for fault in $FAULTS; do
		# With or without the module, an unbind can crash amdgpu: under any KFD process in
		# Linux 6.12, and under one that has buffers in 7.3.
		case $kernel:$api:$fault in
		stable:rocr:unbind) continue ;;
		*:rocr:unbind) client=kfd ;;
		*) client=$api ;;
		esac

		rig --kernel "$kernel" --sim cus=4 --sim dummy_page=1 \
			--param lockup_timeout=4000,4000,4000,4000 -- "export MODE=$mode
			. /src/tests/rig/module-steps.bash
			switch_to $mode && modprobe amdclean
			for at in $STEPS; do scene $client \$at $fault; done"
		for at in $STEPS; do
			check_scene "$kernel, $mode, $client: $fault when $at" "$at" "$fault"
		done
	done
done
tap_done
