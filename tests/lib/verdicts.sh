# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2154
# Holds the tool's verdicts on the rig against the simulator's audit.
. tests/lib/rig.sh
. selftests/lib/verify.sh

# The cells of other processes that the Nth process of the last step found at its start.
leaked_to_process()
{
	sed -n 's/^mi300x: start .* leaked=\([0-9]*\).*/\1/p' <<< "$audit" | sed -n "$1p"
}

dispatches()
{
	grep -c '^mi300x: dispatch' <<< "$audit"
}

# rig_with_drop_in [OPTION]... -- COMMAND: as rig. In COMMAND, the firmware runs our drop-in after
# `simctl set cleaner=drop-in`.
rig_with_drop_in()
{
	perl -ne 'print pack "V", hex for /0x(\w{8})/g' include/gfx_v9_4_3_cleaner_shader.h > "$tmp/drop-in"
	rig --file "$tmp/drop-in" "$@"
}

# refuses NAME REASON: the last step gave up for REASON, and put no wave on the GPU.
refuses()
{
	check_eq "$1" "$status $(jq -r '.verdict + " " + .reason' <<< "$stdout") $(dispatches)" "2 unknown $2 0"
}

# check_verdicts KERNEL CUS: the leak, each cleaner and each sticky file, with CUS in each XCC.
check_verdicts()
{
	local name="$1, $2 CUs an XCC" file

	# shellcheck disable=SC2016
	rig --kernel "$1" --sim "cus=$2" -- '
		step bare amdclean --verify --json
		step direct amdclean --verify --json --cleaner direct
		step driver amdclean --verify --json --cleaner driver
		for file in vgpr sgpr lds; do
			simctl set sticky=$file seed=$(uname -r | cksum | cut -c1-6)
			step $file amdclean --verify --json --cleaner direct
		done'

	step bare
	answers "$name: the bare host leaks" 1 "$ALL_RESIDUE and .cus == 8 * $2"
	check "$name: the audit agrees" test "$(leaked_to_process 2)" -ge "$(jq '[.partitions[0].files[].residue / 4] | add' <<< "$stdout")"
	step direct
	answers "$name: our cleaner is proved" 0 "$PROVED_CLEAN and .cus == 8 * $2"
	check_eq "$name: the audit counts nothing after it" "$(leaked_to_process 3)" 0
	step driver
	answers "$name: amdgpu's cleaner is proved" 0 "$PROVED_CLEAN"
	check_eq "$name: the audit counts nothing after that" "$(leaked_to_process 2)" 0
	for file in vgpr sgpr lds; do
		step $file
		answers "$name: one sticky $file cell is found" 1 ".files.$file.residue == 4 and ([.files[].residue] | add) == 4"
	done
}
