#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# A second process recovers a convolution's actual weights without the module, and none with it.
cd "$(dirname "$0")" || exit
# shellcheck source=selftests/lib/tap.sh
. lib/tap.sh

PARAMETERS=/sys/module/amdclean/parameters
found_with=$(cd $PARAMETERS 2> /dev/null && grep -H '' -- * | tr : =)

# set_module [PARAMETER]...: with none, it is unloaded.
set_module() {
	[ ! -d $PARAMETERS ] || rmmod amdclean
	[ $# = 0 ] || modprobe amdclean "$@"
}

hand_over() {
	run ./recover-weights
	read -r filters control recovered registers <<< "$stdout"
	check "$1: the victim finds its own filters" test "${control:-0}" -gt 0 || note "$stderr"
	note "$1: $recovered of $filters filters recovered whole; weights in $registers registers"
}

without_module() {
	hand_over 'no module'
	check 'no module: the next process recovers them' test "${recovered:-0}" -gt 0
}

with_module() {
	hand_over module
	check_eq 'module: the next process finds no weight' "$recovered $registers" '0 0'
}

if ! grep -qsx 'gfx_target_version 90402' /sys/class/kfd/kfd/topology/nodes/*/properties; then
	skip weights 'needs an MI300'
elif [ "${AMDCLEAN_DISRUPTIVE:-}" = 1 ]; then
	set_module
	without_module
	set_module mode=enforce
	with_module
	# shellcheck disable=SC2086 # a list
	set_module $found_with
elif [[ $found_with = *mode=enforce* ]]; then
	with_module
	skip 'no module' 'would disturb the host: set AMDCLEAN_DISRUPTIVE=1'
elif [ -z "$found_with" ]; then
	without_module
	skip module 'would disturb the host: set AMDCLEAN_DISRUPTIVE=1'
else
	skip weights 'the module only audits: set AMDCLEAN_DISRUPTIVE=1'
fi
tap_done
