# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034 # the variables are for the tests
# For a test that boots guests.
# shellcheck source=tests/lib/tap.sh
. tests/lib/tap.sh
KERNELS=${KERNELS:-stable backports}
logs=$tmp/logs audit=''

# rig [OPTION]... -- COMMAND
# As run, in a guest, whose logs are left in $logs. Trouble of the rig or the kernel fails the test.
rig() {
	rm -rf "$logs"
	run tools/vm/run --logs "$logs" --timeout 900 "$@"
	if [[ $status = 12[345] ]]; then
		check "the guest runs to its end" false || note "status $status" "$stderr"
	fi
}

# step NAME [GPU]
# Recalls the guest's `step NAME COMMAND...`: as run, and $audit is the GPU's log of that time.
step() {
	if [ -s "$logs/$1.status" ]; then
		status=$(< "$logs/$1.status")
		stdout=$(< "$logs/$1.stdout")
		stderr=$(< "$logs/$1.stderr")
		audit=$(awk -v mark="mi300x: mark" -v name="$1" '
			$0 == mark " end " name { inside = 0 }
			inside
			$0 == mark " begin " name { inside = 1 }' "$logs/device${2:-0}.log" 2> /dev/null)
	else
		status=none stdout='' stderr='' audit=''
		check "step $1 ends" false
	fi
}

# check_selftests LABEL TEXT
# Turns what run_kselftest.sh printed into checks: one for each program, and each of its cases.
check_selftests() {
	local line failures=$tap_failures

	while read -r line; do
		[[ $line =~ ^(# )?(not )?ok\ [0-9]+\ (.*) ]] || continue
		check "$1: ${BASH_REMATCH[3]}" test -z "${BASH_REMATCH[2]}"
	done <<< "$2"
	check_eq "$1: every selftest ends" "1..$(grep -cE '^(not )?ok ' <<< "$2")" "$(grep '^1\.\.' <<< "$2")"
	[ "$failures" = "$tap_failures" ] || note "$2"
}
