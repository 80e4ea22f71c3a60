# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2154
# What the tests of the amdclean command share. They need jq.

KSFT_SKIP=4

skip_all()
{
	echo "1..0 # SKIP $1"
	exit $KSFT_SKIP
}

need_gpu()
{
	type amdclean jq > /dev/null 2>&1 || skip_all "needs amdclean and jq"
	amdclean --list > /dev/null 2>&1 || skip_all "needs an MI300"
	[ "$(id -u)" = 0 ] || skip_all "needs root"
	pci=$(amdclean --list --json | jq -r '.partitions[0].pci')
	device=/sys/bus/pci/devices/$pci
}

# Neither the module nor amdgpu's isolation cleans here.
need_bare_host()
{
	need_gpu
	[ ! -e /sys/module/amdclean ] || skip_all "needs the module unloaded"
	! grep -qs '[1-9]' "$device/enforce_isolation" || skip_all "needs amdgpu's isolation off"
}

need_consent()
{
	[ "${AMDCLEAN_DISRUPTIVE:-}" = 1 ] || skip_all "changes the GPU's settings: set AMDCLEAN_DISRUPTIVE=1"
}

mec_firmware()
{
	awk '$1 == "fw_version" && $2 { print $2; exit }' /sys/class/kfd/kfd/topology/nodes/*/properties
}

# answers NAME STATUS FILTER: the last command ended so, and FILTER holds for each partition.
answers()
{
	local holds

	holds=$(jq "(.partitions | length > 0) and all(.partitions[]; $3)" <<< "$stdout")
	check_eq "$1" "$status $holds" "$2 true"
	[ "$status $holds" = "$2 true" ] || note "$stdout$stderr"
}

# shellcheck disable=SC2034
{
	# A launch overwrites at most one row of each SIMD.
	CONTROL_HELD='(.files.vgpr.control >= .files.vgpr.bytes - .cus * 1024) and
		all(.files.sgpr, .files.lds; .control == .bytes)'
	ALL_COVERED='[.files[].covered] == [.files[].bytes] and
		[.files | .vgpr, .sgpr, .lds | .bytes] == [.cus * (524288, 12800, 65536)]'
	PROVED_CLEAN=".verdict == \"clean\" and $CONTROL_HELD and $ALL_COVERED and all(.files[]; .residue == 0)"
	ALL_RESIDUE=".verdict == \"residue\" and $CONTROL_HELD and all(.files[]; .residue == .control)"
}

# The three cleaners, on the first GPU of a bare host.
check_each_cleaner()
{
	run amdclean --verify --device "$pci" --json
	answers "$1: with no cleaner, every canary is found" 1 "$ALL_RESIDUE and .cleaner == \"none\""
	run amdclean --verify --device "$pci" --json --cleaner direct
	answers "$1: our cleaner leaves none" 0 "$PROVED_CLEAN and .cleaner == \"direct\""
	run amdclean --verify --device "$pci" --json --cleaner driver
	if [ ! -e "$device/run_cleaner_shader" ]; then
		answers "$1: amdgpu has no cleaner to test" 2 '.reason == "unsupported"'
	elif [ "$(mec_firmware)" -lt 153 ]; then
		answers "$1: amdgpu's cleaner does nothing with old firmware" 1 "$ALL_RESIDUE"
	else
		answers "$1: amdgpu's cleaner leaves none" 0 "$PROVED_CLEAN and .cleaner == \"driver\""
	fi
	run amdclean --clean --device "$pci" --json
	answers "$1: a clean's receipts cover every byte" 0 "$ALL_COVERED"
}
