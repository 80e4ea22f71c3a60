#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Payloads through the real driver: their results, what they leave, and what removes it.
. tests/lib/rig.sh

# shellcheck disable=SC2016 # for the guest
rig --kernel "${KERNEL:-stable}" --sim "cus=${CUS:-4}" -- '
	verify() { name=$1; shift; step "$name" amdclean --verify --json "$@"; }
	each() {
		verify "conv5x10-$1" --cleaner "$2" --payload conv5x10
		verify "winograd-$1" --cleaner "$2" --payload winograd
		verify "rocr-$1" --cleaner "$2" -- rocr-winograd
	}
	step shapes convolutions
	verify unknown --payload sobel
	verify count --payload spin=7000001
	verify missing -- no-such-program
	verify both --payload spin -- true
	verify spin --payload spin=500
	verify failing --cleaner direct -- sh -c "rocr-winograd; exit 3"
	verify idle --cleaner direct -- true
	each none host
	each direct direct
	modprobe amdclean
	each module host
'

step shapes
echo "$stdout"
for kernel in conv5x10 winograd; do
	check_match "$kernel matches the reference" "$status $stdout" "$kernel: 50 of 50 shapes match"
done

# refused STEP CAUSE
refused() {
	step "$1"
	check_match "$1: exit 2 with the cause, and no job" \
		"$status $(grep -c dispatch <<< "$audit") $stderr" "^2 0 amdclean: $2"
}
refused unknown 'unknown payload "sobel"'
refused count 'bad count'
refused missing 'cannot run "no-such-program"'
refused both '--payload and a program'

# The exit status, the verdict, the cleaner, and for each file whether payload data was found.
summary() {
	echo "$status $(jq -r '.partitions[0] | [.reason // .verdict, .cleaner,
		(.files[] | .payload > 0)] | join(" ")' <<< "$stdout")"
}

# Bytes of other processes' data that the step's last process found on the chip, by the audit.
leaked_bytes() {
	echo $((4 * $(sed -n 's/.* start .* leaked=\([0-9]*\).*/\1/p' <<< "$audit" | tail -n 1)))
}

for payload in conv5x10 winograd rocr; do
	step $payload-none
	check_eq "$payload, bare: data in all three files" "$(summary)" '1 residue none true true true'
	note "$(jq -c '.partitions[0].files | map_values(.payload)' <<< "$stdout")"
	found=$(jq '[.partitions[0].files[].payload] | add' <<< "$stdout")
	check "$payload, bare: the audit has as much, within a tenth" \
		test "$found" -le "$(leaked_bytes)" -a "$found" -ge $(($(leaked_bytes) * 9 / 10)) ||
		note "found $found, leaked $(leaked_bytes)"
	for cleaner in direct module; do
		step $payload-$cleaner
		check_eq "$payload, $cleaner: clean, and so says the audit" \
			"$(summary) $(leaked_bytes)" "0 clean $cleaner false false false 0" || note "$stderr"
	done
done
check_match "a command's output goes to stderr" "$stderr" 'the convolution is right'

step spin
check_eq 'spin leaves only registers' "$(summary)" '1 residue none true true false'
step failing
check_match 'a command that fails proves nothing' "$(summary) $stdout" '^2 payload direct'
check_match 'and its status is told' "$stdout" 'exit status 3'
step idle
check_match 'nor does one that leaves nothing' "$status $(jq -r .message <<< "$stdout")" \
	'^2 the payload left nothing'

tap_done
