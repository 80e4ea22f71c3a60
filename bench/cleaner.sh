#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Modelled cycles of AMD's cleaner, as the stock amdgpu uploads and triggers it, and of ours.
# All come from the simulator's log of one boot. The chart goes to $O/cycles.svg.
# shellcheck disable=SC2016
. tests/lib/verdicts.sh

rig_with_drop_in -- 'set -e
	cd /sys/class/drm/renderD128/device
	for timing in default low high; do
		simctl set defaults
		simctl set timing=$timing
		step amd-$timing sh -c "echo 0 > run_cleaner_shader"
		step ours-$timing amdclean --clean --json
		simctl set cleaner=/job/files/drop-in
		step drop-in-$timing sh -c "echo 0 > run_cleaner_shader"
	done
	simctl set defaults
	modprobe amdclean
	step module amdclean --clean --json
	rmmod amdclean
	echo CPX > current_compute_partition
	step one amdclean --clean --device renderD128
	step eight amdclean --clean'

# Sets $cycles and $instructions, for a CU of the slowest XCC. The gauge is no part of a clean's
# price: it runs once for an opened partition, and alone has groups of four waves or fewer.
measure() {
	step "$1"
	[ "$status" = 0 ] || { echo "$1 failed: $stdout$stderr" >&2; exit 1; }
	read -r cycles instructions jobs < <(awk '
		{ for (i = 3; i <= NF; i++) { split($i, pair, "="); is[pair[1]] = pair[2] } }
		$2 == "dispatch" { gauge[is["xcc"]] = is["waves"] <= 4 }
		$2 == "job" && is["waves"] && !gauge[is["xcc"]] {
			spent[is["xcc"]] += is["cycles"]; issued += is["instructions"]; jobs++ }
		END { for (xcc in spent) { xccs++; if (spent[xcc] > most) most = spent[xcc] }
			printf "%d %d %d\n", most, issued / xccs / 38, jobs }' <<< "$audit")
}

# ratio NAME A B LEAST [MOST]
ratio() {
	awk -v name="$1" -v a="$2" -v b="$3" -v least="$4" -v most="${5:-1000}" 'BEGIN {
		printf "%s: %.2f (%d / %d)\n", name, a / b, a, b; exit a / b < least || a / b > most }' || failed=1
}

declare -A took
failed=0
printf '%-30s %8s %8s %8s %13s\n' 'modelled cycles a CU' default low high instructions
for who in "amd:AMD's cleaner" 'ours:ours, with receipts' 'drop-in:our drop-in'; do
	printf '%-30s' "${who#*:}"
	for timing in default low high; do
		measure "${who%:*}-$timing"
		took[${who%:*}-$timing]=$cycles
		printf ' %8d' "$cycles"
		echo "${who#*:}|$timing|$cycles" >> "$tmp/bars"
		[ $timing != default ] || issued=$instructions
	done
	printf ' %13d\n' "$issued"
done

# A SIMD's 400 SGPR pairs at 4 cycles each, beside its 256 VGPR pairs; and 64 LDS stores a CU.
printf '%-30s' 'floor for plain moves'
for timing in default low high; do
	move=$("$O/mi300x" --help 2>&1 | sed -n "s/^ *mov_b64_cycles=.*[( ]$timing \([0-9]*\).*/\1/p")
	cycles=$((256 * move > 1600 ? 256 * move : 1600))
	printf ' %8d' $cycles
	echo "floor for plain moves|$timing|$cycles" >> "$tmp/bars"
done
printf ' %13d\n\n' $((4 * (400 + 256) + 64))
awk -f bench/chart.awk "$tmp/bars" > "$O/cycles.svg"

ratio 'dispatch ratio' "${took[amd-default]}" "${took[ours-default]}" 2.2
ratio 'firmware ratio' "${took[amd-default]}" "${took[drop-in-default]}" 3
for timing in low high; do
	ratio "at the $timing setting, dispatch" "${took[amd-$timing]}" "${took[ours-$timing]}" 1.5
	ratio "at the $timing setting, firmware" "${took[amd-$timing]}" "${took[drop-in-$timing]}" 1.5
done

measure amd-default
echo "an SPX GPU, amdgpu: $jobs jobs, one after another"
for who in 'ours-default:the command' 'module:the module'; do
	step "${who%:*}"
	jq -er --arg who "${who#*:}" '.partitions[0] | select(.rounds == 1) |
		"an SPX GPU, \($who): \(.rounds) round, \(.jobs) jobs"' <<< "$stdout" || failed=1
done
measure one
one=$cycles
measure eight
ratio '8 partitions against 1, modelled' "$cycles" "$one" 0 1.2
exit $failed
